"""Fills the page cache on every core. Sphinx alone would execute one page at a time."""

import os
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from jupyter_cache import get_cache
from jupyter_cache.base import CacheBundleIn
from jupyter_cache.executors.utils import single_nb_execution
from myst_nb.core.read import is_myst_markdown_notebook, read_myst_markdown_notebook
from sphinx.util.logging import getLogger
from traitlets.config import Config

from ebmt import lemmas
from ebmt.sources import digest

_EVERY_RESULT = re.compile(r"report\.(overview|graph)|import .*\b(overview|graph|lemmas)\b")
_SOME_RESULT = re.compile(r"\b(check|check_all|verify|best_constants)\(|ebmt\.lemmas ")


def _declarations(page: Path, notebook: Any) -> str:
    """Return a digest of the declarations that a page's cells may reach."""
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    modules = set(re.findall(r"ebmt\.lemmas\.[\w.]+", code))
    results = lemmas.results().values()
    named = [r for r in results if re.search(rf"[\"'](\w+ )?{r.id}[\"']", code)]
    is_own = any(page.as_posix().endswith(f"/{result.page}.md") for result in named)
    if _EVERY_RESULT.search(code) or (not is_own and _SOME_RESULT.search(code)):
        named = list(results)
    return digest(frozenset(modules.union(*map(lemmas.modules, named))))


def _turn(page: Path) -> int:
    """The longest pages start first. The overview reuses the others' verdicts, so it is last."""
    return {"experiments": 0, "start": 2}.get(page.parent.name, 1)


def execute_pages(app: Any) -> None:
    config, root = app.config, Path(app.srcdir)
    cache = get_cache(config.nb_execution_cache_path)
    waiting, keys = {}, {}
    for page in sorted(
        sorted([*root.glob("book/*.md"), *root.glob("book/[a-z]*/*.md")]), key=_turn
    ):
        text = page.read_text("utf-8")
        left_out = str(page) in config.nb_execution_excludepatterns
        if not left_out and is_myst_markdown_notebook(text):
            notebook = read_myst_markdown_notebook(text, path=page)
            keys[page] = _declarations(page, notebook)
            try:
                record = cache.match_cache_notebook(notebook)
            except KeyError:
                waiting[page] = notebook
                continue
            if record.data.get("declarations") != keys[page]:
                cache.remove_cache(record.pk)
                waiting[page] = notebook

    def execute(page: Path) -> Any:
        # In an empty folder, as a reader runs a downloaded notebook.
        with TemporaryDirectory() as folder:
            # Sockets in that folder, since kernels that start together can pick the same port.
            private = Config(KernelManager={"transport": "ipc", "ip": f"{folder}/kernel"})
            limit = config.nb_execution_timeout
            done = single_nb_execution(waiting[page], folder, limit, False, config=private)
        getLogger(__name__).info(f"{page.relative_to(root)}: {done.time:.1f} s")
        return done

    with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
        for page, done in zip(waiting, pool.map(execute, waiting), strict=True):
            # A page that failed stays out of the cache: Sphinx runs it again and reports it.
            if not done.err:
                data = {"execution_seconds": done.time, "declarations": keys[page]}
                bundle = CacheBundleIn(done.nb, str(page), data=data)
                cache.cache_notebook_bundle(bundle, check_validity=False, overwrite=True)


def setup(app: Any) -> dict[str, bool]:
    app.connect("builder-inited", execute_pages)
    return {"parallel_read_safe": True}
