// Keeps the current page in view in the side bar, and closes a drawer once a link is chosen.
{
  const showCurrentPage = () => {
    const link = document.querySelector(".bd-docs-nav a.current");
    const bar = link?.closest(".bd-sidebar-primary");
    if (!bar) return;
    const { top, bottom } = link.getBoundingClientRect();
    const frame = bar.getBoundingClientRect();
    const spare = 2 * link.offsetHeight; // the neighbours show too
    if (top < frame.top + spare || bottom > Math.min(frame.bottom, innerHeight) - spare)
      bar.scrollTop += top - frame.top - bar.clientHeight / 3;
  };
  // After the theme has restored the place of the page before, and again once titles are typeset.
  addEventListener("DOMContentLoaded", showCurrentPage);
  addEventListener("load", () => MathJax.startup.promise.then(showCurrentPage));
  // The theme moves the side bar into a dialog, which loses its place.
  const menuButton = document.querySelector(".primary-toggle");
  menuButton?.addEventListener("click", () => requestAnimationFrame(showCurrentPage));

  for (const drawer of document.querySelectorAll("dialog[id$='sidebar-modal']"))
    drawer.addEventListener("click", ({ target }) => target.closest("a[href]") && drawer.close());
}
