// The Play button of a figure, and the slider that goes through its steps.

class PathPlayer {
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
    if (matchMedia("(any-pointer: coarse)").matches) addStepButtons(this.slider);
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

  /** Shows whole paths, and returns what brings back the step shown now. */
  setAside() {
    const step = this.step ?? this.last;
    this.rewind();
    return () => this.show(step);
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
