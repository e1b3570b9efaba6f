// Copies code, and moves what a cell shows. As with a plot, every setting was computed when the notes were built.

/**
 * @typedef {{parts: number[], refused: string | null, command: string, readouts: string[]}} CellFrame
 * @typedef {{frames: CellFrame[], fragments: string[]}} CellFilm
 */

function setUpCopyButtons() {
  for (const listing of all(".listing")) {
    const code = all("code", listing)[0];
    const button = Object.assign(element("button", words.copy), { type: "button", className: "copy-code" });
    button.addEventListener("click", async () => {
      try {
        await navigator.clipboard.writeText(code.textContent ?? "");
        button.textContent = words.copied;
        setTimeout(() => (button.textContent = words.copy), 1500);
      } catch {
        // A page that is served without TLS has no clipboard, so the reader is left one key to press.
        getSelection()?.selectAllChildren(code);
      }
    });
    listing.append(button);
  }
}

/** A cell's outputs, and the frames that they can show. */
class CellExhibit {
  /** @type {CellFilm | undefined} */
  film;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    this.outputs = all(".cell-frame", root)[0];
    this.stage = /** @type {HTMLElement} */ (this.outputs.parentElement);
    this.readouts = all(".readouts dd", root);
    this.slots = [this.outputs, ...this.readouts];
    // The printed setting keeps its own markup, which knows its references.
    this.printed = this.slots.map((slot) => slot.innerHTML);
  }

  async load() {
    const film = /** @type {CellFilm} */ (/** @type {unknown} */ (await loadFilm(this.root.dataset.cellFrames ?? "")));
    this.readouts.forEach((slot, position) => reserveRoom(slot, film.frames.map(({ readouts }) => readouts[position])));
    this.film = film;
  }

  /** @param {number} index The frame that the page came with. */
  startAt(index) {
    this.root.dataset.command = this.film?.frames[index].command;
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
    const { parts, refused, command, readouts } = frames[index];
    this.root.dataset.command = command;
    all(".command", this.root)[0]?.replaceChildren(command);
    this.stage.classList.toggle("refused", refused !== null);
    all(":scope > .refusal", this.stage)[0].textContent = refused;
    this.readouts.forEach((slot, position) => (slot.innerHTML = isPrinted ? this.printed[position + 1] : readouts[position]));
    if (refused === null) this.swap(isPrinted ? this.printed[0] : parts.map((part) => fragments[part]).join(""));
  }

  /**
   * A picture's element is kept, since it shows the old picture until the new one is drawn.
   * @param {string} markup
   */
  swap(markup) {
    const next = Object.assign(document.createElement("template"), { innerHTML: markup }).content;
    const pictures = all("img", this.outputs);
    all("img", next).forEach((picture, position) => {
      const kept = pictures[position];
      if (!kept) return;
      for (const name of ["src", "alt", "style"]) kept.setAttribute(name, picture.getAttribute(name) ?? "");
      picture.replaceWith(kept);
    });
    this.outputs.replaceChildren(next);
  }
}

setUpCopyButtons();
all(".exhibit[data-cell-frames]").forEach((root) => connect([new CellExhibit(root)]));
