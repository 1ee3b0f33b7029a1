"""Ties the book's caches to the source of the package, and lets PAGES choose what is executed."""

import hashlib
import os
import shutil
from pathlib import Path
from typing import Any


def configure(app: Any, config: Any) -> None:
    root = Path(app.srcdir)
    # A declaration outdates only the verdicts and the pages that use it: see `preexecute`.
    declarations = set(root.glob("ebmt/lemmas/**/[!_]*.py"))
    package = sorted(set(root.glob("ebmt/**/*.*")) - declarations)
    package = [file for file in package if "__pycache__" not in file.parts]
    files = [*package, root / "requirements.txt", root / "pyproject.toml"]
    key = hashlib.sha256(b"".join(f.read_bytes() for f in files)).hexdigest()[:16]
    cache = Path(app.outdir).parent / "cache" / key
    for old in cache.parent.glob("*"):
        if old != cache:
            shutil.rmtree(old)
    (cache / "verdicts").mkdir(parents=True, exist_ok=True)
    config.nb_execution_cache_path = str(cache / "pages")
    os.environ["EBMT_BUILD_CACHE"] = str(cache / "verdicts")
    os.environ["TQDM_DISABLE"] = "1"
    if wanted := os.environ.get("PAGES"):
        chosen = {page for pattern in wanted.split() for page in root.glob(pattern)}
        others = set(root.glob("book/**/*.md")) - chosen
        config.nb_execution_excludepatterns = [str(page) for page in others]


def setup(app: Any) -> dict[str, bool]:
    app.connect("config-inited", configure)
    return {"parallel_read_safe": True}
