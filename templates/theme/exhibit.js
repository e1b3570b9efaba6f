// A figure, a table or a cell at any setting. Each was computed when the notes were built; this only swaps pieces.

/**
 * A frame has the `panels` of a plot, a `table`, or `parts` that join into a cell's outputs or an image's address.
 * @typedef {{command: string, refused?: string | null, panels?: number[][], table?: number, parts?: number[], readouts?: (number | string)[], guide?: number}} Frame
 * @typedef {{frames: Frame[], fragments: string[], csv?: string | null}} Film
 */

/**
 * Gives `parent` the content of `model` by changing only what differs. So a table's cells need no new styles, and a
 * picture's element shows the old picture until the new one is drawn.
 * @param {Node} parent
 * @param {Node} model
 */
function morph(parent, model) {
  const [nodes, wanted] = [[...parent.childNodes], [...model.childNodes]];
  nodes.slice(wanted.length).forEach((node) => node.remove());
  wanted.forEach((next, index) => {
    const node = nodes[index];
    if (!node) parent.appendChild(next);
    else if (node.nodeName !== next.nodeName) node.replaceWith(next);
    else if (node instanceof Element && next instanceof Element) {
      node.getAttributeNames().forEach((name) => next.hasAttribute(name) || node.removeAttribute(name));
      for (const { name, value } of next.attributes) if (node.getAttribute(name) !== value) node.setAttribute(name, value);
      morph(node, next);
    } else if (node.nodeValue !== next.nodeValue) node.nodeValue = next.nodeValue;
  });
}

class MovingExhibit {
  /** @type {Film | undefined} */
  film;
  /** @type {Frame | undefined} The frame shown, unless it is the printed one. */
  moved;
  /** @type {number[][]} The fragment that each part of each panel shows. */
  parts = [];

  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    this.stage = all(".stage", root)[0];
    this.panels = [...root.querySelectorAll(/** @type {"svg"} */ (this.stage ? ".stage svg.plot" : "svg.plot"))];
    this.readouts = all(".readouts dd", root);
    this.content = all(".stage > :is(.scrolls, .cell-frame)", root)[0];
    this.image = root.querySelector(/** @type {"img"} */ (".cell-frame > figure > img"));
    /** What may change in height. */
    this.slots = this.readouts.concat(this.content && !this.image ? [this.content] : []);
    // The printed setting keeps its own markup, which knows its references.
    this.printed = this.slots.map((slot) => slot.innerHTML);
    this.shown = [...this.printed];
    this.printedImage = this.image?.src ?? "";
    // This is for a project's older script, which would not move the image.
    all(".stage > .stays", root)[0]?.remove();
    const bar = all(".player", root)[0];
    this.player = bar && new PathPlayer(bar, this.panels);
    this.player?.reload(this.lastStep());
  }

  lastStep() {
    return Math.max(0, ...this.panels.map(lastStep));
  }

  async load() {
    const film = (this.film = await unpackData(this.root.dataset.frames ?? this.root.dataset.cellFrames ?? ""));
    this.makeRoom(film);
    offerFiles(this);
  }

  /**
   * Sizes whatever changes for the largest frame, so that the page does not jump under the reader's hand.
   * @param {Film} film
   */
  makeRoom({ frames, fragments }) {
    if (frames.length === 0) return this.player?.expect(this.lastStep());
    this.readouts.forEach((slot, position) => reserveRoom(slot, frames.map((frame) => this.readout(frame, position)), 24));
    const ends = fragments.map((fragment) => Number(/^<g [^>]*data-last-step="(\d+)/.exec(fragment)?.[1] ?? 0));
    this.player?.expect(ends.reduce((longest, end) => Math.max(longest, end), 0));
  }

  /** @type {(frame: Frame, position: number) => string} A setting that was refused has none. */
  readout({ refused, readouts }, position) {
    const readout = typeof refused === "string" ? "" : readouts?.[position];
    return (typeof readout === "number" ? this.film?.fragments[readout] : readout) ?? "";
  }

  /** @param {number} index The frame that the page came with. */
  startAt(index) {
    const frame = /** @type {Film} */ (this.film).frames[index];
    this.parts = [...(frame.panels ?? [])];
    this.root.dataset.command = frame.command;
    this.root.classList.add("is-ready");
  }

  /**
   * @param {number} index
   * @param {boolean} isPrinted
   */
  show(index, isPrinted) {
    this.root.classList.toggle("is-moved", !isPrinted);
    if (!this.film) return;
    const { fragments, frames } = this.film;
    const frame = frames[index];
    this.moved = isPrinted ? undefined : frame;
    this.root.dataset.command = frame.command;
    all(".command", this.root)[0]?.replaceChildren(frame.command);
    this.stage.classList.toggle("refused", typeof frame.refused === "string");
    all(":scope > .refusal", this.stage)[0].textContent = frame.refused ?? "";
    this.readouts.forEach((_, slot) => this.swapSlot(slot, isPrinted ? this.printed[slot] : this.readout(frame, slot)));
    this.player?.rewind();
    frame.panels?.forEach((parts, panel) => this.swapPanel(panel, parts, fragments));
    this.player?.reload(frame.panels ? this.lastStep() : 0);
    if (!this.content || typeof frame.refused === "string") return;
    const joined = (frame.parts ?? [frame.table ?? 0]).map((part) => fragments[part]).join("");
    if (this.image) this.swapImage(this.image, joined || this.printedImage);
    else this.swapSlot(this.readouts.length, isPrinted ? this.printed[this.readouts.length] : joined);
  }

  /**
   * Replaces only the parts that differ.
   * @param {number} panel
   * @param {number[]} parts
   * @param {string[]} fragments
   */
  swapPanel(panel, parts, fragments) {
    const [svg, shown] = [this.panels[panel], this.parts[panel]];
    if (shown.length === parts.length) {
      parts.forEach((part, position) => part === shown[position] || (svg.children[position].outerHTML = fragments[part]));
    } else {
      svg.innerHTML = parts.map((part) => fragments[part]).join("");
    }
    this.parts[panel] = parts;
  }

  /**
   * Every frame gets the room of the printed image, since a script may crop each to another size.
   * @param {HTMLImageElement} image
   * @param {string} source
   */
  swapImage(image, source) {
    const { style, width, height, naturalWidth } = image;
    if (!style.aspectRatio && height) {
      style.width ||= `${Math.max(width, naturalWidth)}px`;
      Object.assign(style, { aspectRatio: `${width} / ${height}`, objectFit: "contain" });
    }
    image.src = source;
  }

  /** @type {(slot: number, markup: string) => void} */
  swapSlot(slot, markup) {
    if (markup === this.shown[slot]) return;
    this.shown[slot] = markup;
    morph(this.slots[slot], Object.assign(document.createElement("template"), { innerHTML: markup }).content);
  }
}
