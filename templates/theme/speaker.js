// The speaker's window: this slide and the next, a clock, and what there is to say.
//
// The deck fills a blank window itself, since two pages that are opened from a disk may not look into each other.

/** @type {Window | null} */
let speakerWindow = null;

function openSpeakerWindow() {
  if (speakerWindow && !speakerWindow.closed) return speakerWindow.focus();
  const opened = (speakerWindow = open("", "companion-speaker", "popup,width=1100,height=720"));
  if (!opened) return;
  const page = opened.document;
  page.open();
  page.write("<!DOCTYPE html><body>");
  page.close();
  page.head.append(...all("head > style").map((style) => style.cloneNode(true)));
  page.title = `${words.speaker_notes} · ${slides[0].ariaLabel}`;
  Object.assign(page.documentElement, { lang: document.documentElement.lang, className: "js" });
  page.body.className = "deck speaker";
  page.body.append(...["view", "view", "clock", "speech"].map((className) => Object.assign(element("div"), { className })));
  page.addEventListener("keydown", onDeckKey);

  const fitWindow = () => page.body.style.setProperty("--zoom", String(Math.min(opened.innerWidth / 2800, opened.innerHeight / 1800)));
  opened.addEventListener("resize", fitWindow);
  fitWindow();
  const started = Date.now();
  const tick = () => {
    const seconds = Math.floor((Date.now() - started) / 1000);
    all(".clock", page)[0].textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  };
  opened.setInterval(tick, 1000);
  tick();
  addEventListener("pagehide", () => opened.close());
  tellSpeaker();
}

function tellSpeaker() {
  if (!speakerWindow || speakerWindow.closed) return;
  const [current, next, , speech] = speakerWindow.document.body.children;
  /** @type {(view: Element, slide?: HTMLElement) => void} */
  const showIn = (view, slide) => {
    view.replaceChildren(...(slide ? [slide.cloneNode(true)] : []));
    all(".slide", view).forEach((copy) => fitSlide(Object.assign(copy, { inert: true })));
  };
  const following = neighbouringSlide(1);
  showIn(current, slides[slideIndex]);
  showIn(next, following === slideIndex ? undefined : slides[following]);
  speech.replaceChildren(...all(".speech", slides[slideIndex])[0].cloneNode(true).childNodes);
  all("a", speech).forEach((link) => link.removeAttribute("href"));
  speech.scrollTop = 0;
}
