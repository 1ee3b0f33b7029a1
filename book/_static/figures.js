// A tap or a click shows a figure at a size at which its text can be read, to pan across.
{
  const viewer = Object.assign(document.createElement("dialog"), { className: "ebmt-viewer" });
  viewer.innerHTML = '<button type="button">Close</button>';
  viewer.addEventListener("click", () => viewer.close());
  document.body.append(viewer);

  for (const image of document.querySelectorAll("article img:not(a img)")) {
    const button = document.createElement("button");
    Object.assign(button, { type: "button", className: "ebmt-figure", title: "Enlarge" });
    image.replaceWith(button);
    button.append(image);
    button.addEventListener("click", () => {
      viewer.querySelector("img")?.remove();
      viewer.append(image.cloneNode());
      viewer.showModal();
      viewer.scrollTo(0, 0);
    });
  }
}
