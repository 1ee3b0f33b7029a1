// Pointing at, or tapping, a link to a result or a symbol in a formula shows its statement.
{
  const ROOT = new URL(document.documentElement.dataset.content_root, location);
  const DELAY = 250; // ms: a pointer that only passes opens nothing, and may cross to the box
  const GAP = 8; // px

  // MathJax draws each character as an empty element that is named after its code point.
  const ACCENTS = { "¯": "\u0304", "~": "\u0303", "^": "\u0302" };
  const character = (glyph) => String.fromCodePoint(parseInt(glyph.classList[0].slice(5), 16));
  const spell = (element) =>
    [...element.querySelectorAll("mjx-c")].map(character).map((c) => ACCENTS[c] ?? c).join("");
  // This drops italics and lowering, and puts an accent, which is drawn first, after its letter.
  const key = (text) => text.replace(/^(\p{Mark})(.)/u, "$2$1").normalize("NFKD");
  const SYMBOLS = new Map(Object.entries(STATEMENTS.symbols).map(([s, v]) => [key(s), v]));

  function symbolAt(target) {
    const letter = target.closest("mjx-mover") ?? target.closest("mjx-mi, mjx-mn, mjx-mo");
    if (!letter) return;
    const scripted = letter.closest("mjx-msub, mjx-msup, mjx-msubsup");
    // ζ² shows ζ. But w² is not w₂, and g with an unknown subscript is not g.
    const isPower = scripted?.matches("mjx-msup") && /\w$/.test(key(spell(scripted)));
    const isOther = scripted?.matches("mjx-msub") && scripted.firstChild.contains(letter);
    for (const element of [!isPower && scripted, !isOther && letter]) {
      const entry = element && SYMBOLS.get(key(spell(element)));
      if (entry) return { element, entry };
    }
  }

  function previewAt(target) {
    if (!target.closest("article")) return;
    const element = target.closest("a[href]");
    if (!element) return symbolAt(target);
    const address = new URL(element.getAttribute("href"), location).href.slice(ROOT.href.length);
    const entry = !element.matches(".headerlink") && STATEMENTS.results[address];
    if (entry) return { element, entry };
  }

  const box = Object.assign(document.createElement("div"), { className: "ebmt-preview" });
  box.setAttribute("role", "tooltip");
  box.hidden = true;
  document.body.append(box);
  let shown, timer, touched;

  function hide() {
    clearTimeout(timer);
    shown?.classList.remove("ebmt-previewed");
    shown = undefined;
    box.hidden = true;
  }

  function place(element) {
    const { left, top, bottom } = element.getBoundingClientRect();
    const room = document.documentElement.clientWidth - box.offsetWidth - GAP;
    const below = bottom + GAP + box.offsetHeight < innerHeight || top < innerHeight / 2;
    box.style.left = `${scrollX + Math.max(GAP, Math.min(left, room))}px`;
    box.style.top = `${scrollY + (below ? bottom + GAP : top - GAP - box.offsetHeight)}px`;
  }

  async function show({ element, entry }) {
    await MathJax.startup.promise;
    hide();
    shown = element;
    element.classList.add("ebmt-previewed");
    const page = new URL(entry.address, ROOT);
    MathJax.typesetClear([box]);
    box.innerHTML = `<a class="ebmt-preview-title" href=""></a>${entry.html}`;
    box.firstChild.textContent = entry.title;
    for (const link of box.querySelectorAll("a[href]"))
      link.href = link === box.firstChild ? page : new URL(link.getAttribute("href"), page);
    // Beside a node of the map, it would cover the nodes that light up.
    box.classList.toggle("ebmt-docked", element.closest("svg") !== null);
    box.hidden = false;
    place(element);
    await MathJax.typesetPromise([box]);
    place(element);
  }

  function later(action) {
    clearTimeout(timer);
    timer = setTimeout(action, DELAY);
  }

  function point(target) {
    if (box.contains(target)) return clearTimeout(timer);
    const found = previewAt(target);
    if (found?.element.matches("svg a")) return later(hide); // it has a title of its own
    found?.element.classList.add("ebmt-explained");
    if (found && found.element === shown) clearTimeout(timer);
    else later(found ? () => show(found) : hide);
  }

  addEventListener("pointerdown", (event) => (touched = event.pointerType !== "mouse"));
  addEventListener("pointerover", (event) => event.pointerType === "mouse" && point(event.target));
  addEventListener("focusin", ({ target }) => target.matches(":focus-visible") && point(target));
  addEventListener("keydown", (event) => {
    touched = false;
    if (event.key === "Escape") hide();
  });
  // A finger's first tap on a link shows the statement, and its second follows the link.
  addEventListener("click", (event) => {
    if (box.contains(event.target) && !event.target.closest("a")) return;
    const found = previewAt(event.target);
    if (!found || (found.element.matches("a") && (!touched || found.element === shown)))
      return hide();
    event.preventDefault();
    show(found);
  });
}
