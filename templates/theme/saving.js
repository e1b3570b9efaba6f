// The files that a figure offers.

/**
 * The panels as they now are, in one SVG file, in rows no wider than the text.
 * @param {SVGSVGElement[]} panels
 */
function panelsAsFile(panels) {
  const columnWidth = 660;
  let [left, top, width, height] = [0, 0, 0, 0];
  const placed = panels.map((panel) => {
    const [across, down] = ["width", "height"].map((name) => Number(panel.getAttribute(name)));
    if (left + across > columnWidth) [left, top] = [0, height];
    const text = `<g transform="translate(${left} ${top})">${new XMLSerializer().serializeToString(panel)}</g>`;
    left += across;
    [width, height] = [Math.max(width, left), Math.max(height, top + down)];
    return text;
  });
  const size = `width="${width}" height="${height}"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size}><rect ${size} fill="#fff"/>${placed.join("")}</svg>\n`;
}

/**
 * Makes a link's file anew as the reader reaches for it, to click, to drag, or for its menu.
 * @param {HTMLAnchorElement} link
 * @param {string} type
 * @param {() => string} make
 */
function offerFile(link, type, make) {
  /** @type {string | undefined} */
  let offered;
  const renew = () => {
    const text = make();
    // A tab may still be reading the file from the last click.
    if (text === offered) return;
    URL.revokeObjectURL(link.href);
    link.href = URL.createObjectURL(new Blob([(offered = text)], { type }));
  };
  for (const event of ["pointerover", "pointerdown", "focus", "contextmenu", "click"]) link.addEventListener(event, renew);
  renew();
}

/** @param {MovingExhibit} exhibit */
function offerFiles(exhibit) {
  const [svg, csv] = /** @type {HTMLAnchorElement[]} */ (all(".downloads a", exhibit.root));
  const film = /** @type {Film} */ (exhibit.film);
  if (!svg) return;
  offerFile(svg, "image/svg+xml", () => panelsAsFile(exhibit.panels));
  offerFile(csv, "text/csv", () => (exhibit.moved?.panels ? csvOfFrame(exhibit.moved, film) : (film.csv ?? "")));
  // A project's older script offers only the printed setting, and so the link says that until now.
  csv.textContent = "CSV";
}
