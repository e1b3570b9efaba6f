// Shows one slide at a time, or all of them small, and follows the keys, a clicker, a swipe and the address.

const slides = all(".slide");
let slideIndex = 0;

const isOverview = () => document.body.classList.contains("overview");

/**
 * Shrinks whatever has come out larger than was estimated when the deck was built.
 * @param {HTMLElement} slide
 */
function fitSlide(slide) {
  const [room, matter] = [all(".room", slide)[0], all(".matter", slide)[0]];
  /** @type {(part: HTMLElement, factor: () => number) => void} */
  const shrink = (part, factor) => {
    part.style.zoom = "";
    const needed = factor();
    if (needed < Number(getComputedStyle(part).zoom)) part.style.zoom = String(needed);
  };
  for (const box of all(".scrolls:not(pre)", matter)) {
    const wide = /** @type {HTMLElement} */ (box.firstElementChild);
    shrink(wide, () => box.clientWidth / box.scrollWidth);
  }
  shrink(matter, () => room.clientHeight / matter.offsetHeight);
  all(":scope > header > *", slide).slice(0, 1).forEach((title) => shrink(title, () => Math.min(1152 / title.offsetWidth, 480 / title.offsetHeight)));
}

/** @param {number} index */
function goToSlide(index) {
  slideIndex = Math.max(0, Math.min(index, slides.length - 1));
  const current = slides[slideIndex];
  slides.forEach((slide) => slide.classList.toggle("current", slide === current));
  fitSlide(current);
  if (isOverview()) current.scrollIntoView({ block: "center" });
  if (slideOfAddress() !== slideIndex) history.replaceState(null, "", `#${slideIndex + 1}`);
  tellSpeaker();
}

/** An address ends in a slide's number, or in the id of something on it. */
function slideOfAddress() {
  const name = location.hash.slice(1);
  if (/^\d+$/.test(name)) return Number(name) - 1;
  const target = all(".slide [id]").find(({ id }) => id === name || encodeURI(id) === name);
  return Math.max(0, slides.findIndex((slide) => target && slide.contains(target)));
}

/**
 * The slide after or before the current one. An answer that is still covered counts as one slide.
 * @param {1 | -1} direction
 */
function neighbouringSlide(direction) {
  /** @param {number} index */
  const isPassedOver = (index) =>
    slides[index]?.matches("[data-answer]:not(.revealed)") && slides[index].dataset.answer === slides[index - 1].dataset.answer;
  let index = slideIndex + direction;
  while (!isOverview() && isPassedOver(index)) index += direction;
  return slides[index] ? index : slideIndex;
}

/** Covers or uncovers the current answer. On the slide before an answer, it goes there. */
function toggleAnswer() {
  const index = slides[slideIndex].dataset.answer ? slideIndex : slideIndex + 1;
  const answer = slides[index]?.dataset.answer;
  if (!answer) return;
  const parts = slides.filter((slide) => slide.dataset.answer === answer);
  const reveals = index !== slideIndex || !parts[0].classList.contains("revealed");
  parts.forEach((slide) => slide.classList.toggle("revealed", reveals));
  goToSlide(reveals ? index : slides.indexOf(parts[0]));
}

/** @param {boolean} isOpen */
function showOverview(isOpen) {
  document.body.classList.toggle("overview", isOpen);
  all(".slide > *").forEach((part) => (part.inert = isOpen));
  if (isOpen) slides.forEach(fitSlide);
  goToSlide(slideIndex);
}

/** @param {1 | -1} direction */
function goByRow(direction) {
  const perRow = slides.filter((slide) => slide.offsetTop === slides[0].offsetTop).length;
  goToSlide(isOverview() ? slideIndex + direction * perRow : neighbouringSlide(direction));
}

const nextSlide = () => goToSlide(neighbouringSlide(1));
const previousSlide = () => goToSlide(neighbouringSlide(-1));
const toggleBlank = () => document.body.classList.toggle("blank");

/** @type {Record<string, () => unknown>} A clicker sends the page keys, and a full stop or B to blank the screen. */
const deckKeys = {
  ArrowRight: nextSlide,
  ArrowLeft: previousSlide,
  ArrowDown: () => goByRow(1),
  ArrowUp: () => goByRow(-1),
  PageDown: nextSlide,
  PageUp: previousSlide,
  " ": nextSlide,
  Backspace: previousSlide,
  Enter: () => (isOverview() ? showOverview(false) : nextSlide()),
  Home: () => goToSlide(0),
  End: () => goToSlide(slides.length - 1),
  Escape: () => showOverview(false),
  o: () => showOverview(!isOverview()),
  s: toggleAnswer,
  n: () => openSpeakerWindow(),
  f: () => (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen?.()),
  b: toggleBlank,
  ".": toggleBlank,
};

/**
 * Whether the element that has the focus has a use of its own for a key. The page keys are always the deck's.
 * @param {Element} focus
 * @param {string} key
 */
function isKeptBy(focus, key) {
  if (/^(Arrow|Home|End)/.test(key)) return focus.matches('select, input:not([type="checkbox"])');
  if (key === " " || key === "Enter") return focus.matches('button, select, summary, a, input:not([type="range"])');
  return false;
}

/** @param {KeyboardEvent} event */
function onDeckKey(event) {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const action = key === " " && event.shiftKey ? previousSlide : deckKeys[key];
  if (!action || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
  if (isKeptBy(/** @type {Element} */ (event.target), key)) return;
  event.preventDefault();
  if (action !== toggleBlank && document.body.classList.contains("blank")) toggleBlank();
  else action();
}

function setUpSwipes() {
  const shortest = 50;
  /** @type {Touch | undefined} */
  let start;
  addEventListener("touchstart", ({ touches, target }) => {
    const isFree = touches.length === 1 && !(/** @type {Element} */ (target).closest(".controls"));
    start = isFree && !isOverview() && (visualViewport?.scale ?? 1) <= 1 ? touches[0] : undefined;
  });
  addEventListener("touchend", ({ changedTouches: [end] }) => {
    if (!start) return;
    const [across, down] = [end.clientX - start.clientX, end.clientY - start.clientY];
    if (Math.abs(across) > Math.max(shortest, Math.abs(down))) (across < 0 ? nextSlide : previousSlide)();
  });
}

/** The buttons and the pointer show while the mouse moves, and for a moment after. */
function setUpDeckButtons() {
  let timer = 0;
  const wake = () => {
    document.body.classList.remove("idle");
    clearTimeout(timer);
    timer = setTimeout(() => document.body.classList.add("idle"), 3000);
  };
  ["pointermove", "pointerdown"].forEach((type) => addEventListener(type, wake));
  wake();
  for (const button of all(".deck-buttons [data-key], .reveal")) {
    button.addEventListener("click", (event) => {
      deckKeys[button.dataset.key ?? "s"]();
      // After a click, the space bar should turn the page and not press the button again.
      if (event.detail) button.blur();
    });
  }
}

function setUpDeck() {
  slides.forEach((slide, index) => {
    if (index > 0) slide.append(element("footer", element("span", slides[0].ariaLabel ?? ""), element("span", String(index + 1))));
    slide.addEventListener("click", () => {
      if (!isOverview()) return;
      slideIndex = index;
      showOverview(false);
    });
  });
  const fitWindow = () => document.body.style.setProperty("--zoom", String(Math.min(innerWidth / 1280, innerHeight / 720)));
  addEventListener("resize", fitWindow);
  addEventListener("hashchange", () => goToSlide(slideOfAddress()));
  addEventListener("keydown", onDeckKey);
  addEventListener("beforeprint", () => slides.forEach(fitSlide));
  // A slide's height changes when its fonts and frames arrive, and as its controls move.
  const watcher = new ResizeObserver(() => requestAnimationFrame(() => fitSlide(slides[slideIndex])));
  all(".matter").forEach((matter) => watcher.observe(matter));
  document.fonts.ready.then(() => fitSlide(slides[slideIndex]));
  setUpSwipes();
  setUpDeckButtons();
  fitWindow();
  goToSlide(slideOfAddress());
}

setUpDeck();
