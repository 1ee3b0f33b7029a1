// Sphinx cuts a search result's snippet from the page's raw text, TeX and all, and throws on a hit
// whose anchor is empty. Ours is a whole paragraph, typeset.
if (typeof Search !== "undefined") {
  const PROSE = ":is(p, dd:not(:has(p))):not(.admonition-title, .cell *, details *, :has(.download))";

  function passage(html, words, anchor) {
    const article = new DOMParser().parseFromString(html, "text/html").querySelector("article");
    const start = article.ownerDocument.getElementById(anchor.slice(1)) ?? article;
    const all = [...article.querySelectorAll(PROSE)].filter(
      (p) => start.compareDocumentPosition(p) & Node.DOCUMENT_POSITION_FOLLOWING,
    );
    const hits = (p) => [...words].filter((w) => p.textContent.toLowerCase().includes(w)).length;
    const best = anchor ? all[0] : all.toSorted((a, b) => hits(b) - hits(a))[0];
    if (!best) return [];
    // Their addresses are relative to the other page.
    for (const link of best.querySelectorAll("a")) link.replaceWith(...link.childNodes);
    const display = best.nextElementSibling?.matches("div.math") ? [best.nextElementSibling] : [];
    return [...best.childNodes, ...display];
  }

  const loaded = new Promise((resolve) => addEventListener("load", resolve));
  let queue = loaded.then(() => MathJax.startup.promise);

  Search.makeSearchSummary = (html, words, anchor) => {
    const snippet = Object.assign(document.createElement("div"), { className: "context" });
    async function fill() {
      snippet.append(...passage(html, words, anchor));
      await MathJax.typesetPromise([snippet]);
      for (const word of words) if (word.length > 2) _highlightText(snippet, word, "highlighted");
    }
    // Only once it is scrolled to: typesetting every hit at once would freeze the page for seconds.
    new IntersectionObserver((changes, watcher) => {
      if (!changes.at(-1).isIntersecting) return;
      watcher.disconnect();
      queue = queue.then(fill);
    }).observe(snippet);
    return snippet;
  };
}
