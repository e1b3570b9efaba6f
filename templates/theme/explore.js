// Ties controls to what they move, to the page's address, and to printing.
//
// A project may hold an older, longer copy of this file or of cells.js. So the files before this one start nothing,
// and none of their classes or constants is called Player, Exhibit, CellExhibit or loadFilm.

/** For an older cells.js. */
const loadFilm = unpackData;

/** @type {(() => () => void)[]} Each makes something as it is in the PDF, and returns what undoes that. */
const forPrint = [];

function setUpPrinting() {
  /** @type {(() => void)[]} */
  const undoings = [];
  const begin = () => undoings.unshift(...forPrint.map((change) => change()).reverse());
  const end = () => undoings.splice(0).forEach((undo) => undo());
  addEventListener("beforeprint", begin);
  addEventListener("afterprint", end);
  matchMedia("print").addEventListener("change", ({ matches }) => (matches ? begin() : end()));
}

/**
 * Keeps an element where it is on the screen, even if `change` makes a table above it grow.
 * @param {Element} anchor
 * @param {() => void} change
 */
function holdStill(anchor, change) {
  const top = anchor.getBoundingClientRect().top;
  change();
  scrollBy(0, anchor.getBoundingClientRect().top - top);
}

/**
 * A setting in the address, as `run.eta=0.5`. Stops go by their values, so a link outlasts a change to the sliders.
 * @param {string} name
 * @param {Widget[]} widgets
 * @param {number[]} printed
 */
function addressOf(name, widgets, printed) {
  const key = (/** @type {Widget} */ widget) => `${name}.${widget.root.dataset.name}`;
  return {
    read: () =>
      widgets.reduce((setting, widget) => {
        const stop = widget.values.indexOf(address.get(key(widget)) ?? "\0");
        return stop < 0 ? setting : widget.after(setting, stop);
      }, printed),
    /** @param {number[]} setting Of which only what does not follow from the keys before is written. */
    write: (setting) =>
      widgets.reduce((implied, widget) => {
        const [exact, nearest] = widget.stopsAt(setting);
        const stop = exact < 0 ? nearest : exact;
        const next = widget.after(implied, stop);
        address.set(key(widget), String(next) === String(implied) ? null : widget.values[stop]);
        return next;
      }, printed),
  };
}

/**
 * A preview shows a page before its frames exist. If any of these lacks them, all are disabled.
 * @param {HTMLElement[]} roots
 * @returns {boolean} Whether they are.
 */
function disableWithoutFrames(roots) {
  if (roots.every(({ dataset }) => document.getElementById(dataset.frames ?? dataset.cellFrames ?? ""))) return false;
  for (const root of roots) {
    root.classList.add("is-waiting");
    all(".controls :is(input, select, button), .reset", root).forEach((control) => control.toggleAttribute("disabled", true));
  }
  return true;
}

/**
 * Ties together all the figures, tables and controls of one run, or of one cell.
 * @param {(Pick<MovingExhibit, "root" | "slots" | "show" | "load" | "startAt"> & {film?: unknown})[]} exhibits
 */
async function connect(exhibits) {
  const roots = exhibits.map(({ root }) => root);
  const forms = roots.flatMap((root) => all(".controls", root));
  const widgets = forms.map((form) => all(".control", form).map((control, position) => new Widget(control, position)));
  const counts = widgets[0].map(({ root }) => Number(root.dataset.stops));
  const printed = widgets[0].map(({ root }) => Number(root.dataset.printed));
  const { run } = roots[0].dataset;
  const name = run ?? (all("figure", roots[0])[0].id || `cell${all("[data-cell-frames]").indexOf(roots[0]) + 1}`);
  // The preview carries the keys of the address from one version of a page to the next.
  roots.forEach((root) => (root.dataset.key = name));
  all(`.stays[data-of="${run}"]`).forEach((note) => (note.hidden = false));
  if (disableWithoutFrames(roots)) return widgets.flat().forEach((widget) => widget.show(printed));
  const kept = addressOf(name, widgets[0], printed);
  let setting = printed;
  /** @param {number[]} places */
  const frameAt = (places) => places.reduce((frame, place, position) => frame * counts[position] + place, 0);
  const isMoved = () => frameAt(setting) !== frameAt(printed);
  /** @param {number[]} next */
  const move = (next) => {
    setting = next;
    widgets.flat().forEach((widget) => widget.show(setting));
    exhibits.forEach((exhibit) => exhibit.show(frameAt(setting), !isMoved()));
  };
  /** @type {(anchor: Element, next: number[]) => void} */
  const moveByHand = (anchor, next) => {
    // Holding still costs a second layout, and only a table or a readout that wraps, further up, can push it away.
    const mayPush = (/** @type {Element} */ slot) =>
      !slot.matches(".short") && anchor.compareDocumentPosition(slot) & Node.DOCUMENT_POSITION_PRECEDING;
    if (exhibits.some(({ slots }) => slots.some(mayPush))) holdStill(anchor, () => move(next));
    else move(next);
    kept.write(next);
  };
  widgets.forEach((own, form) => own.forEach((widget) => widget.listen((stop) => moveByHand(forms[form], widget.after(setting, stop)))));
  for (const reset of roots.flatMap((root) => all(".reset", root))) reset.addEventListener("click", () => moveByHand(reset, printed));
  // On paper there are no controls to explain why a figure differs from its caption.
  forPrint.push(() => {
    const before = setting;
    move(printed);
    return () => move(before);
  });
  const loaded = loadWhenNeeded(roots, async () => {
    await Promise.all(exhibits.map((exhibit) => exhibit.film || exhibit.load().then(() => exhibit.startAt(frameAt(printed)))));
    // The reader or the address may have moved something while the frames were on their way.
    if (isMoved()) move(setting);
  });
  address.watch(() => {
    move(kept.read());
    // A site fetches the frames at the first input.
    if (isMoved()) forms[0].dispatchEvent(new Event("input", { bubbles: true }));
  });
  await loaded;
}

async function setUpExhibits() {
  all(".controls").forEach((form) => form.addEventListener("submit", (event) => event.preventDefault()));
  const exhibits = all(".exhibit[data-frames]").map((root) => new MovingExhibit(root));
  exhibits.forEach(({ player }) => player && forPrint.push(() => player.setAside()));
  const runs = new Set(exhibits.flatMap(({ root }) => root.dataset.run ?? []));
  const following = (/** @type {string | undefined} */ run) => exhibits.filter(({ root }) => root.dataset.run === run);
  const stills = following(undefined).map((exhibit) => disableWithoutFrames([exhibit.root]) || loadWhenNeeded([exhibit.root], () => exhibit.load()));
  await Promise.all([...[...runs].map(following).map(connect), ...stills]);
  document.documentElement.classList.add("ready");
}

setUpPrinting();
setUpExhibits();
