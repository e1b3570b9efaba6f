// The sliders, buttons and menus of a run, each by itself.

/**
 * Makes an element wide enough for any of the contents that it may come to show.
 * @param {HTMLElement} slot
 * @param {string[]} contents As markup.
 * @param {number} longestUnbroken The most characters that a phone has room for on one line.
 */
function reserveRoom(slot, contents, longestUnbroken = 14) {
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

/**
 * Puts a button at each end of a slider, which moves it by one. A keyboard has its arrows for that.
 * @param {HTMLInputElement} slider
 */
function addStepButtons(slider) {
  const disabled = slider.matches(".is-waiting *");
  /** @type {(sign: string, word: string, stride: number) => HTMLElement} */
  const button = (sign, word, stride) => {
    const onclick = () => {
      slider.stepUp(stride);
      slider.dispatchEvent(new Event("input", { bubbles: true }));
    };
    const ariaLabel = `${slider.ariaLabel}: ${word}`;
    return Object.assign(element("button", sign), { type: "button", tabIndex: -1, ariaLabel, disabled, onclick });
  };
  const stepper = Object.assign(element("span"), { className: "stepper" });
  slider.replaceWith(stepper);
  stepper.append(slider, button("−", words.previous, -1), button("+", words.next, 1));
}

/** Gives such buttons to each slider, once its stops lie closer than a finger or a mouse can tell apart. */
const sliderWidths = new ResizeObserver((changes) => {
  const [thumb, closest] = [22, matchMedia("(any-pointer: coarse), (max-width: 520px)").matches ? 14 : 3];
  for (const { target } of changes) {
    const [slider, { width }] = [/** @type {HTMLInputElement} */ (target), target.getBoundingClientRect()];
    if (width === 0 || (width - thumb) / Number(slider.max) >= closest) continue;
    sliderWidths.unobserve(slider);
    requestAnimationFrame(() => {
      slider.parentElement?.classList.add("dense");
      addStepButtons(slider);
    });
  }
});

/**
 * One control. A setting is the place of every control of a run, and a place is a stop's number, except that presets
 * share one if they differ only in where they put the sliders.
 */
class Widget {
  /** @type {number | undefined} The stop that it shows, or -1 for none. */
  shown;

  /**
   * @param {HTMLElement} root
   * @param {number} position Among the controls of its run.
   */
  constructor(root, position) {
    this.root = root;
    this.position = position;
    this.inputs = /** @type {HTMLInputElement[]} */ (all("input, select", root));
    this.output = root.querySelector("output");
    this.captions = all("span[data-text]", root.querySelector("template")?.content ?? root);
    const stops = [...this.captions, ...all('option, [type="radio"]', root)];
    const valueOf = (/** @type {HTMLElement} */ stop) => stop.dataset.exact ?? stop.dataset.text ?? stop.ariaLabel ?? stop.textContent;
    this.values = stops.length ? stops.map(valueOf) : ["false", "true"];
    /** @type {[number, number][][]} For each preset, the controls that it moves, and their places. */
    this.moves = JSON.parse(root.dataset.moves ?? "[]");
    if (this.output) reserveRoom(this.output, this.captions.map((caption) => caption.innerHTML));
    for (const slider of this.inputs.filter(({ type }) => type === "range")) {
      slider.style.setProperty("--home", String(Number(root.dataset.printed) / (Number(slider.max) || 1)));
      // A slider speaks its own value.
      this.output?.setAttribute("aria-hidden", "true");
      sliderWidths.observe(slider);
    }
  }

  /** @param {(stop: number) => void} choose */
  listen(choose) {
    this.root.addEventListener("input", (event) => {
      const { type, value, checked } = /** @type {HTMLInputElement} */ (event.target);
      if (type !== "radio") choose(type === "checkbox" && !checked ? 1 - Number(value) : Number(value));
    });
    // Unlike `input`, this also comes for a button that is lit already. Arrow keys send it too.
    all('[type="radio"]', this.root).forEach((radio, stop) => radio.addEventListener("click", () => choose(stop)));
    this.root.querySelector(".again")?.addEventListener("click", () => choose(((this.shown ?? 0) + 1) % this.values.length));
  }

  /** @type {(setting: number[], stop: number) => number[]} The setting once the reader has chosen this stop. */
  after(setting, stop) {
    const chosen = new Map([[this.position, stop], ...(this.moves[stop] ?? [])]);
    return setting.map((place, position) => chosen.get(position) ?? place);
  }

  /**
   * The stop that describes a setting, or -1 if a slider has left its preset; and the first stop that has its place.
   * @param {number[]} setting
   */
  stopsAt(setting) {
    const own = setting[this.position];
    if (this.moves.length === 0) return [own, own];
    const results = this.moves.map((_, stop) => this.after(setting, stop));
    return [results.findIndex((result) => String(result) === String(setting)), results.findIndex((result) => result[this.position] === own)];
  }

  /** @param {number[]} setting */
  show(setting) {
    const [stop, nearest] = this.stopsAt(setting);
    // What a preset sets besides the sliders is still in force.
    const inPart = stop < 0 && setting[this.position] !== Number(this.root.dataset.printed) ? nearest : -1;
    this.inputs.forEach((input, index) => {
      if (input.type === "radio") input.classList.toggle("in-part", index === inPart);
      if (input.type === "radio") input.checked = index === stop;
      else if (input.type === "checkbox") input.checked = Number(input.value) === stop;
      else if (input.type === "range") setSlider(input, stop);
      else input.value = String(stop);
    });
    const caption = this.captions[stop];
    if (caption && stop !== this.shown) {
      this.output?.replaceChildren(caption.cloneNode(true));
      this.inputs[0]?.setAttribute("aria-valuetext", caption.dataset.text ?? "");
    }
    this.shown = stop;
  }
}
