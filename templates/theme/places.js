// Finding a place, and coming back to it: the boxes that are unfolded, a link to each heading, and the contents' bar.

/** The address lists the folds that differ from the page as it came: `?open=exr-best.1&shut=aside`. */
function keepFoldsInAddress() {
  /** @type {{fold: HTMLDetailsElement, name: string, startsOpen: boolean}[]} */
  const folds = [];
  // A fold with no id is named after the id before it, so that edits elsewhere leave its name alone.
  let [lastId, count] = ["", 0];
  for (const part of all("main :is(:is(h1, h2, h3, h4, h5, h6, .box)[id], details.box, .folded-code)")) {
    [lastId, count] = part.id ? [part.id.replaceAll(",", "_"), 0] : [lastId, count + 1];
    if (part instanceof HTMLDetailsElement) folds.push({ fold: part, name: count ? `${lastId}.${count}` : lastId, startsOpen: part.open });
  }
  const keyOf = (/** @type {boolean} */ startsOpen) => (startsOpen ? "shut" : "open");
  /** @type {(fold: Element) => boolean} */
  const holdsTarget = (fold) => fold.querySelector(":target") !== null;
  address.watch(() => {
    for (const { fold, name, startsOpen } of folds) {
      const isListed = address.get(keyOf(startsOpen))?.split(",").includes(name) ?? false;
      fold.open = startsOpen !== isListed || (fold.open && holdsTarget(fold));
    }
  });
  const record = () => {
    for (const startsOpen of [false, true]) {
      const changed = folds.filter((it) => it.startsOpen === startsOpen && it.fold.open !== startsOpen);
      address.set(keyOf(startsOpen), changed.map(({ name }) => name).join(",") || null);
    }
  };
  folds.forEach(({ fold }) => fold.addEventListener("toggle", () => document.querySelector(".is-printing") || record()));
}

function addHeadingLinks() {
  for (const heading of all("article :is(h1, h2, h3, h4, h5, h6)[id]")) {
    heading.append(Object.assign(element("a"), { className: "link-here", href: `#${heading.id}`, ariaLabel: words.link_here }));
  }
}

/** Opened from their bar, the contents lie over the text until a link is chosen or the reader turns elsewhere. */
function closeContentsAfterUse() {
  for (const contents of all(".contents")) {
    const close = () => getComputedStyle(contents).position === "sticky" && contents.querySelector("details")?.removeAttribute("open");
    document.addEventListener("click", ({ target }) => /** @type {Element} */ (target).closest(".contents summary") || close());
    document.addEventListener("keydown", ({ key }) => key === "Escape" && close());
    document.addEventListener("focusin", ({ target }) => contents.contains(/** @type {Node} */ (target)) || close());
  }
}

closeContentsAfterUse();
keepFoldsInAddress();
addHeadingLinks();
