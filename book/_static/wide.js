// Nothing is cut off in silence. On a phone a table that is too wide shows each row as a card.
// Whatever is still too wide scrolls, and fades at the edge that hides more.
{
  const PHONE = matchMedia("screen and (max-width: 540px)");
  const LONG = 22; // characters: a column with a longer entry gets the card's whole width
  const LONG_WORD = /\S{12}/; // likewise, as it cannot wrap
  const SHORT_FORMULA = 80; // px: likewise

  const tooWide = (frame) => frame.scrollWidth > frame.clientWidth + 1;
  const create = (tag, className) => Object.assign(document.createElement(tag), { className });

  // A cell that spans rows, as under a pandas MultiIndex, would belong to several cards.
  const canStack = (table) => table.tHead && !table.querySelector("[rowspan], table");

  // It fits only by squeezing a sentence into a column that is taller than it is wide.
  const isCramped = (table) =>
    [...table.querySelectorAll("td")].some(
      (cell) => cell.textContent.length > 3 * LONG && cell.offsetHeight > cell.offsetWidth,
    );

  function headings(table) {
    const columns = [];
    for (const row of table.tHead.rows)
      [...row.cells]
        .flatMap((cell) => Array(cell.colSpan).fill(cell))
        .forEach((cell, i) => (columns[i] ??= []).push(cell));
    // pandas puts the name of the columns above that of the index. Only the latter names a row.
    if (table.matches(".dataframe")) columns[0] = columns[0].slice(-1);
    return columns.map((cells) => cells.filter((cell) => cell.textContent.trim()));
  }

  function label(table) {
    const columns = headings(table);
    const rows = [...table.querySelectorAll("tbody > tr")];
    const full = rows.filter((row) => row.cells.length === columns.length);
    const isLong = (cell) =>
      cell.innerText.length > LONG ||
      LONG_WORD.test(cell.innerText) ||
      cell.querySelector(".math")?.offsetWidth > SHORT_FORMULA;
    const isShort = columns.map((_, i) => !full.some((row) => isLong(row.cells[i])));
    columns.forEach((heads, i) => {
      const cells = full.map((row) => row.cells[i]);
      const long = !(isShort[i] && (isShort[i - 1] || isShort[i + 1])); // or alone on its line
      const name = create("div", "ebmt-label");
      for (const head of heads) name.append(...head.cloneNode(true).childNodes, " ");
      for (const cell of cells) {
        cell.classList.toggle("ebmt-long", long);
        cell.classList.toggle("ebmt-empty", !cell.textContent.trim());
        if (heads.length) cell.prepend(name.cloneNode(true));
      }
    });
    table.classList.add("ebmt-labelled");
  }

  function fit(frame, table) {
    table.classList.remove("ebmt-stacked");
    if (!PHONE.matches || !canStack(table) || !(tooWide(frame) || isCramped(table))) return;
    if (!table.matches(".ebmt-labelled")) label(table);
    table.classList.add("ebmt-stacked");
  }

  function markEdges(frame) {
    const hiddenRight = frame.scrollWidth - frame.clientWidth - frame.scrollLeft;
    frame.classList.toggle("ebmt-more-left", frame.scrollLeft > 1);
    frame.classList.toggle("ebmt-more-right", hiddenRight > 1);
  }

  // A fade can fall between two columns, or two terms of a formula, so words say it as well.
  function markWide(frame) {
    const hinted = frame.previousElementSibling?.matches(".ebmt-hint");
    const wanted = tooWide(frame) && !frame.matches("pre");
    if (hinted && !wanted) frame.previousElementSibling.remove();
    if (wanted && !hinted) frame.before(create("div", "ebmt-hint"));
    markEdges(frame);
  }

  const widths = new WeakMap();
  function update(frame) {
    if (widths.get(frame) === frame.clientWidth) return;
    widths.set(frame, frame.clientWidth);
    const table = frame.querySelector(":scope > table");
    if (table) fit(frame, table);
    markWide(frame);
  }

  addEventListener("load", async () => {
    await MathJax.startup.promise;
    await document.fonts.ready;
    const article = document.querySelector("article");
    if (!article) return; // the search page
    for (const table of article.querySelectorAll("table")) {
      const frame = create("div", "ebmt-frame");
      table.replaceWith(frame);
      frame.append(table);
    }
    const exceedsLine = (formula) => formula.firstElementChild?.offsetWidth > formula.offsetWidth + 1;
    for (const formula of [...article.querySelectorAll("span.math")].filter(exceedsLine))
      formula.classList.add("ebmt-frame");
    // It also reports a fold that opens. The change waits a frame, since it resizes what is watched.
    const watcher = new ResizeObserver((changes) =>
      requestAnimationFrame(() => changes.forEach(({ target }) => update(target))),
    );
    for (const frame of article.querySelectorAll(".ebmt-frame, .ebmt-graph, div.math, pre")) {
      update(frame);
      watcher.observe(frame);
      frame.addEventListener("scroll", () => markEdges(frame), { passive: true });
    }
    article.dataset.fitted = "";
  });
}
