// Moves figures and tables. Every setting was computed when the notes were built; this only swaps pieces of markup.

/**
 * @typedef {{command: string, refused?: string, panels?: number[][], readouts?: number[], table?: number}} Frame
 * @typedef {{frames: Frame[], fragments: string[], csv: string | null}} Film
 */

/** @type {(id: string) => Promise<Film>} */
const loadFilm = unpackData;

/**
 * Makes an element wide enough for any of the contents that it may come to show.
 * @param {HTMLElement} slot
 * @param {string[]} contents As markup.
 */
function reserveRoom(slot, contents) {
  const longestUnbroken = 14;
  const length = contents.reduce((most, markup) => Math.max(most, markup.replace(/<[^>]*>/g, "").replace(/&\w+;/g, "&").length), 1);
  slot.style.setProperty("--length", String(length));
  slot.classList.toggle("short", length <= longestUnbroken);
}

/**
 * @param {HTMLInputElement} slider
 * @param {number} value
 */
function setSlider(slider, value) {
  slider.value = String(value);
  slider.style.setProperty("--share", String(value / (Number(slider.max) || 1)));
}

/** Plays the paths of one figure. */
class Player {
  /** @type {number | null} The step shown, or null for the whole path. */
  step = null;
  last = 0;
  animation = 0;

  /**
   * @param {HTMLElement} bar
   * @param {SVGSVGElement[]} panels
   */
  constructor(bar, panels) {
    this.bar = bar;
    this.panels = panels;
    this.button = all("button", bar)[0];
    this.output = all("output", bar)[0];
    this.slider = /** @type {HTMLInputElement} */ (bar.querySelector("input"));
    this.button.addEventListener("click", () => (this.animation ? this.pause() : this.play()));
    this.slider.addEventListener("input", () => {
      this.pause();
      this.show(this.slider.valueAsNumber);
    });
  }

  /** Shows whole paths again, as the figure must before it changes. */
  rewind() {
    this.pause();
    this.show(this.last);
  }

  /** @param {number} last The step at which the figure's paths now end. */
  reload(last) {
    this.last = last;
    this.bar.hidden &&= last === 0;
    this.button.toggleAttribute("disabled", last === 0);
    this.slider.disabled = last === 0;
    this.slider.max = String(last);
    this.rewind();
  }

  /** @param {number} step */
  show(step) {
    const shown = step < this.last ? step : null;
    if (shown !== this.step) this.panels.forEach((panel) => showUpTo(panel, shown));
    this.step = shown;
    this.output.textContent = `${words.step} ${step}`;
    setSlider(this.slider, step);
  }

  /** @param {number} longest The last step of the longest path that the figure may come to show. */
  expect(longest) {
    this.bar.hidden &&= longest === 0;
    reserveRoom(this.output, [`${words.step} ${longest}`]);
  }

  /** The first steps, where most happens, go slowly; the pace then grows so that any path ends within seconds. */
  play() {
    const firstStepsPerSecond = 5;
    const growth = Math.max(0.1, Math.log(1 + this.last / firstStepsPerSecond) / 7);
    let [position, before] = [this.step ?? 0, performance.now()];
    const advance = () => {
      const now = performance.now();
      position += ((firstStepsPerSecond + growth * position) * (now - before)) / 1000;
      before = now;
      this.show(Math.min(Math.floor(position), this.last));
      if (position < this.last) this.animation = requestAnimationFrame(advance);
      else this.pause();
    };
    this.button.textContent = words.pause;
    advance();
  }

  pause() {
    cancelAnimationFrame(this.animation);
    this.animation = 0;
    this.button.textContent = words.play;
  }
}

/** A figure or a table, and the frames that it can show. */
class Exhibit {
  /** @type {Film | undefined} */
  film;
  /** @type {number[][]} The fragment that each part of each panel shows. */
  parts = [];

  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    this.stage = all(".stage", root)[0];
    this.panels = [...root.querySelectorAll(/** @type {"svg"} */ (this.stage ? ".stage svg.plot" : "svg.plot"))];
    this.slots = all(".readouts dd, .stage > .scrolls", root);
    // The printed setting keeps its own markup, which knows its references.
    this.printed = this.slots.map((slot) => slot.innerHTML);
    const bar = all(".player", root)[0];
    this.player = bar && new Player(bar, this.panels);
    this.player?.reload(this.lastStep());
  }

  lastStep() {
    return Math.max(0, ...this.panels.map(lastStep));
  }

  /**
   * Sizes whatever changes for the largest frame, so that the page does not jump under the reader's hand.
   * @param {Film} film
   */
  makeRoom({ frames, fragments }) {
    if (frames.length === 0) return this.player?.expect(this.lastStep());
    all(".readouts dd", this.root).forEach((slot, position) => {
      reserveRoom(slot, frames.flatMap(({ readouts }) => (readouts ? fragments[readouts[position]] : [])));
    });
    const ends = fragments.map((fragment) => Number(/^<g [^>]*data-last-step="(\d+)/.exec(fragment)?.[1] ?? 0));
    this.player?.expect(ends.reduce((longest, end) => Math.max(longest, end), 0));
  }

  async load() {
    this.film = await loadFilm(this.root.dataset.frames ?? "");
    this.makeRoom(this.film);
    const [svg, csv] = /** @type {HTMLAnchorElement[]} */ (all(".downloads a", this.root));
    if (!svg) return;
    csv.href = URL.createObjectURL(new Blob([this.film.csv ?? ""], { type: "text/csv" }));
    const offer = () => {
      URL.revokeObjectURL(svg.href);
      svg.href = URL.createObjectURL(new Blob([this.asFile()], { type: "image/svg+xml" }));
    };
    svg.addEventListener("click", offer);
    offer();
  }

  /** The panels as they now are, in one SVG file, in rows no wider than the text. */
  asFile() {
    const columnWidth = 660;
    let [left, top, width, height] = [0, 0, 0, 0];
    const panels = this.panels.map((panel) => {
      const [across, down] = ["width", "height"].map((name) => Number(panel.getAttribute(name)));
      if (left + across > columnWidth) [left, top] = [0, height];
      const text = `<g transform="translate(${left} ${top})">${new XMLSerializer().serializeToString(panel)}</g>`;
      left += across;
      [width, height] = [Math.max(width, left), Math.max(height, top + down)];
      return text;
    });
    const size = `width="${width}" height="${height}"`;
    return `<svg xmlns="http://www.w3.org/2000/svg" ${size}><rect ${size} fill="#fff"/>${panels.join("")}</svg>\n`;
  }

  /** @param {number} index The frame that the page came with. */
  startAt(index) {
    const frame = /** @type {Film} */ (this.film).frames[index];
    this.parts = [...(frame.panels ?? [])];
    this.root.dataset.command = frame.command;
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
    this.root.dataset.command = frame.command;
    all(".command", this.root)[0]?.replaceChildren(frame.command);
    this.stage.classList.toggle("refused", frame.refused !== undefined);
    all(".refusal", this.stage)[0].textContent = frame.refused ?? "";
    const contents = frame.readouts ?? (frame.table === undefined ? undefined : [frame.table]);
    this.slots.forEach((slot, position) => {
      if (isPrinted) slot.innerHTML = this.printed[position];
      else if (contents) slot.innerHTML = fragments[contents[position]];
      else if (slot.matches("dd")) slot.textContent = "–";
    });
    this.player?.rewind();
    frame.panels?.forEach((parts, panel) => this.swap(panel, parts, fragments));
    this.player?.reload(frame.panels ? this.lastStep() : 0);
  }

  /**
   * Replaces only the parts that differ.
   * @param {number} panel
   * @param {number[]} parts
   * @param {string[]} fragments
   */
  swap(panel, parts, fragments) {
    const [svg, shown] = [this.panels[panel], this.parts[panel]];
    if (shown.length === parts.length) {
      parts.forEach((part, position) => part === shown[position] || (svg.children[position].outerHTML = fragments[part]));
    } else {
      svg.innerHTML = parts.map((part) => fragments[part]).join("");
    }
    this.parts[panel] = parts;
  }
}

/**
 * Sets one control's widgets to a stop.
 * @param {HTMLElement} control
 * @param {number} stop
 */
function showStop(control, stop) {
  for (const input of /** @type {HTMLInputElement[]} */ (all("input, select", control))) {
    if (input.type === "radio" || input.type === "checkbox") input.checked = Number(input.value) === stop;
    else if (input.type === "range") setSlider(input, stop);
    else input.value = String(stop);
  }
  const caption = control.querySelector("template")?.content.children[stop];
  if (caption) {
    control.querySelector("output")?.replaceChildren(caption.cloneNode(true));
    control.querySelector("input")?.setAttribute("aria-valuetext", caption.getAttribute("data-text") ?? "");
  }
}

/** @param {HTMLElement} control */
function prepareControl(control) {
  const [output, captions] = [control.querySelector("output"), control.querySelector("template")?.content.children];
  if (output && captions) reserveRoom(output, [...captions].map((caption) => caption.innerHTML));
  const slider = /** @type {HTMLInputElement | null} */ (control.querySelector('[type="range"]'));
  slider?.style.setProperty("--home", String(Number(control.dataset.printed) / (Number(slider.max) || 1)));
  // A slider speaks its own value.
  if (slider) output?.setAttribute("aria-hidden", "true");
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
 * Ties together all the figures, tables and controls of one run.
 * @param {(Pick<Exhibit, "root" | "slots" | "show" | "load" | "startAt"> & {film?: unknown})[]} exhibits
 */
async function connect(exhibits) {
  const forms = exhibits.flatMap((exhibit) => all(".controls", exhibit.root)).map((form) => all(".control", form));
  const counts = forms[0].map((control) => Number(control.dataset.stops));
  const printed = forms[0].map((control) => Number(control.dataset.printed));
  let stops = printed;
  /** @param {number[]} setting */
  const frameAt = (setting) => setting.reduce((frame, stop, position) => frame * counts[position] + stop, 0);
  /** @param {number[]} next */
  const move = (next) => {
    stops = next;
    forms.forEach((controls) => controls.forEach((control, position) => showStop(control, stops[position])));
    const isPrinted = stops.every((stop, position) => stop === printed[position]);
    exhibits.forEach((exhibit) => exhibit.show(frameAt(stops), isPrinted));
  };
  /**
   * @param {HTMLElement} control
   * @param {number} position
   */
  const listen = (control, position) => {
    /** @type {[number, number][][]} For each preset, the other controls that it moves, and their stops. */
    const moves = JSON.parse(control.dataset.moves ?? "[]");
    /** @param {number} stop */
    const choose = (stop) => {
      const chosen = new Map([[position, stop], ...(moves[stop] ?? [])]);
      const change = () => move(stops.map((old, other) => chosen.get(other) ?? old));
      // Holding still costs a second layout, and only a table or a readout that wraps can change in height.
      const mayGrow = exhibits.some(({ slots }) => slots.some((slot) => !slot.classList.contains("short")));
      if (mayGrow) holdStill(/** @type {Element} */ (control.parentElement), change);
      else change();
    };
    control.addEventListener("input", (event) => {
      const { type, value, checked } = /** @type {HTMLInputElement} */ (event.target);
      if (type !== "radio") choose(type === "checkbox" && !checked ? 1 - Number(value) : Number(value));
    });
    // Unlike `input`, this also comes when the reader returns to the preset already chosen. Arrow keys send it too.
    all('[type="radio"]', control).forEach((radio, stop) => radio.addEventListener("click", () => choose(stop)));
    control.querySelector(".again")?.addEventListener("click", () => choose((stops[position] + 1) % counts[position]));
  };
  forms.flat().forEach(prepareControl);
  forms.forEach((controls) => controls.forEach(listen));
  for (const { root } of exhibits) {
    all(".reset", root).forEach((reset) => reset.addEventListener("click", () => holdStill(reset, () => move(printed))));
  }
  // On paper there are no controls to explain why a figure differs from its caption.
  addEventListener("beforeprint", () => {
    const before = stops;
    move(printed);
    addEventListener("afterprint", () => move(before), { once: true });
  });
  move(printed);
  await loadWhenNeeded(exhibits.map(({ root }) => root), async () => {
    await Promise.all(exhibits.map((exhibit) => exhibit.film || exhibit.load().then(() => exhibit.startAt(frameAt(printed)))));
    // The reader may have moved something while the frames were on their way.
    if (stops !== printed) move(stops);
  });
}

async function setUpExhibits() {
  all(".controls").forEach((form) => form.addEventListener("submit", (event) => event.preventDefault()));
  const exhibits = all(".exhibit[data-frames]").map((root) => new Exhibit(root));
  const runs = new Set(exhibits.flatMap(({ root }) => root.dataset.run ?? []));
  const following = (/** @type {string | undefined} */ run) => exhibits.filter(({ root }) => root.dataset.run === run);
  const stills = following(undefined).map((exhibit) => loadWhenNeeded([exhibit.root], () => exhibit.load()));
  await Promise.all([...[...runs].map(following).map(connect), ...stills]);
  document.documentElement.classList.add("ready");
}

setUpExhibits();
