// Measures the page as it is shown now. Each entry lists the places that have its fault.
async () => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const brief = (element) => element.textContent.trim().slice(0, 60);
  const article = document.querySelector("article");
  const frame = () => new Promise(requestAnimationFrame);
  for (const fold of all("article details:not(.hide)")) fold.open = true;
  for (let i = 0; i < 3; i++) await frame();

  const texts = [];
  const walker = document.createTreeWalker(article, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const { data, parentElement } = walker.currentNode;
    if (data.trim() && !parentElement.closest("mjx-container") && parentElement.checkVisibility())
      texts.push(walker.currentNode);
  }

  function isCutInSilence(element) {
    for (let box = element; box !== article; box = box.parentElement) {
      const style = getComputedStyle(box);
      if (style.overflowX === "visible" || box.scrollWidth <= box.clientWidth + 1) continue;
      const hint = box.previousElementSibling;
      const said = hint && getComputedStyle(hint, "::after").content.includes("Scroll");
      if (style.maskImage === "none" || !(said || box.matches("pre"))) return true;
    }
    return false;
  }

  function brokenNumbers(text) {
    const isBroken = ({ 0: number, index }) => {
      const range = new Range();
      range.setStart(text, index);
      range.setEnd(text, index + number.length);
      return new Set([...range.getClientRects()].map((line) => Math.round(line.top))).size > 1;
    };
    return [...text.data.matchAll(/\d(?:\.\d+)?e[-+]?\d+/g)].filter(isBroken).map(String);
  }

  // The contrast ratio of WCAG 2. A canvas lays the translucent grounds over each other.
  const paint = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  function luminance(colours) {
    for (paint.fillStyle of colours) paint.fillRect(0, 0, 1, 1);
    const [r, g, b] = [...paint.getImageData(0, 0, 1, 1).data]
      .map((c) => c / 255)
      .map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  }
  function contrast(element) {
    const grounds = [];
    for (let e = element; e; e = e.parentElement) grounds.unshift(getComputedStyle(e).backgroundColor);
    const ground = luminance(["#fff", ...grounds]);
    const ink = luminance([getComputedStyle(element).color]);
    return Math.max(ink / ground, ground / ink);
  }

  // In pixels, for text of 9 points in a figure 7.2 inches wide.
  const textSize = (image) => (9 * image.getBoundingClientRect().width) / (7.2 * 72);
  const smallFigures = [];
  for (const image of all("article img")) {
    image.click();
    const viewer = document.querySelector("dialog[open]:has(img)");
    const shown = viewer?.querySelector("img");
    if (shown?.src !== image.src || textSize(shown) < 12) smallFigures.push(image.alt);
    viewer?.close();
  }

  const inked = new Set(texts.map((text) => text.parentElement));
  const needsContrast = (e) => e.closest("table, summary, a") && !e.closest("svg, .headerlink");
  const touchesNext = (cell) => {
    const [own, next] = [cell, cell.nextElementSibling].map((e) => {
      const range = new Range();
      range.selectNodeContents(e);
      return range.getBoundingClientRect();
    });
    return own.width && next.width && next.top < own.bottom && next.left - own.right < 8;
  };
  const drawn = (selector) => all(selector).filter((e) => e.checkVisibility());
  return {
    pageOverflow: Math.max(0, document.documentElement.scrollWidth - innerWidth),
    cutInSilence: drawn("article :is(table, svg, pre, mjx-container)").filter(isCutInSilence).map(brief),
    brokenNumbers: texts.flatMap(brokenNumbers),
    runTogether: drawn("table.dataframe td:has(+ td)").filter(touchesNext).map(brief),
    lowContrast: [...inked].filter((e) => needsContrast(e) && contrast(e) < 4.5).map(brief),
    smallFigures,
  };
}
