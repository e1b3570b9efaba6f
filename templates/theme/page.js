// The theme switch, the contents, and the note that explains a computed number.

/** @type {Record<string, string>} */
const words = JSON.parse(document.getElementById("companion:words")?.textContent ?? "{}");

/**
 * @param {string} selector
 * @param {ParentNode} within
 * @returns {HTMLElement[]}
 */
function all(selector, within = document) {
  return /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);
}

function setUpThemeSwitch() {
  const root = document.documentElement;
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  const isDark = () => (root.dataset.theme ? root.dataset.theme === "dark" : prefersDark.matches);
  for (const button of all("button.theme")) {
    const show = () => button.setAttribute("aria-pressed", String(isDark()));
    button.addEventListener("click", () => {
      root.dataset.theme = isDark() ? "light" : "dark";
      show();
      try {
        localStorage.setItem("companion-theme", root.dataset.theme);
      } catch {
        // Without storage, the choice lasts until the page is closed.
      }
    });
    prefersDark.addEventListener("change", show);
    show();
  }
}

function setUpContents() {
  const hasSidebar = matchMedia("(min-width: 1240px)");
  const fold = () => all(".contents details").forEach((list) => list.toggleAttribute("open", hasSidebar.matches));
  hasSidebar.addEventListener("change", fold);
  fold();
  const links = all('.contents a[href^="#"]');
  const headings = links.map((link) => document.getElementById(link.getAttribute("href")?.slice(1) ?? ""));
  const markCurrent = () => {
    const current = headings.findLastIndex((heading) => heading && heading.getBoundingClientRect().top < innerHeight / 3);
    links.forEach((link, index) => (link.ariaCurrent = index === current ? "location" : null));
  };
  addEventListener("scroll", markCurrent, { passive: true });
  markCurrent();
}

/** Where there is no margin, a note follows its paragraph instead of cutting a sentence in two. */
function setUpNotes() {
  const hasMargin = matchMedia("screen and (min-width: 980px)");
  const notes = all("p span.note").map((note) => ({ note, mark: note.previousElementSibling, paragraph: note.closest("p") }));
  const place = () => notes.toReversed().forEach(({ note, mark, paragraph }) => (hasMargin.matches ? mark : paragraph)?.after(note));
  hasMargin.addEventListener("change", place);
  place();
}

/** A formula that is wider than its line, and cannot break, gets to scroll. */
function containFormulas() {
  const formulas = all(".formula").filter((formula) => !formula.closest("table, .slide"));
  formulas.forEach((formula) => formula.classList.remove("scrolls"));
  /** @type {(part: Element) => Element} */
  const blockOf = (part) => (part.parentElement && /^(inline|contents)$/.test(getComputedStyle(part).display) ? blockOf(part.parentElement) : part);
  const sticksOut = (/** @type {Element} */ formula) => {
    const { width, right } = formula.getBoundingClientRect();
    return width > 60 && right > blockOf(formula).getBoundingClientRect().right + 1;
  };
  formulas.filter(sticksOut).forEach((formula) => formula.classList.add("scrolls"));
}

/** What is wider than the page shows on which side there is more, and scrolls from the keyboard. */
function setUpScrollers() {
  const longTableRows = 15;
  /** @param {HTMLElement[]} boxes */
  const update = (boxes) => {
    const measure = (/** @type {HTMLElement} */ box) => {
      const table = box.querySelector("table");
      const spare = Math.max(box.scrollWidth, table?.offsetWidth ?? 0) - box.clientWidth;
      return { box, spare, left: Math.abs(box.scrollLeft), isLong: Boolean(table?.tHead && table.rows.length > longTableRows) };
    };
    for (const { box, spare, left, isLong } of boxes.map(measure)) {
      if (spare > 0 && !box.closest("a")) box.tabIndex = 0;
      else box.removeAttribute("tabindex");
      box.classList.toggle("more-left", left > 1);
      box.classList.toggle("more-right", left < spare - 1);
      box.classList.toggle("long-table", isLong && !box.closest(".slide"));
    }
  };
  const updateAll = () => update(all(".scrolls"));
  let width = innerWidth;
  const layOut = () => {
    width = innerWidth;
    containFormulas();
    updateAll();
  };
  document.fonts.ready.then(layOut);
  addEventListener("resize", () => width === innerWidth || layOut());
  // Folds that open together are measured together.
  let request = 0;
  const layOutSoon = () => {
    cancelAnimationFrame(request);
    request = requestAnimationFrame(layOut);
  };
  document.addEventListener("toggle", layOutSoon, true);
  ["change", "click"].forEach((type) => document.addEventListener(type, updateAll));
  document.addEventListener("scroll", ({ target }) => target instanceof HTMLElement && target.matches(".scrolls") && update([target]), true);
}

/**
 * @typedef {{name: string, full: string, runs: string[], checks?: string[][], from?: string, given?: boolean}} Source
 * @typedef {{values: Record<string, Source>, runs: Record<string, {what: string, params: string}>}} Provenance
 */

/** @type {WeakMap<Element, Provenance>} */
const provenances = new WeakMap();

/**
 * A number's name, and what there is to say about it.
 * @param {HTMLElement} value
 * @returns {[string, string[][]]}
 */
function describeValue(value) {
  const { name, full, value: index } = value.dataset;
  if (index === undefined) {
    const command = value.closest(".exhibit")?.getAttribute("data-command") ?? "";
    return [name ?? "", [[words.full_value, full ?? ""], [words.run, command], [words.reference, words.no_reference]]];
  }
  const script = /** @type {Element} */ (value.closest("article")?.querySelector(".provenance"));
  const provenance = provenances.get(script) ?? /** @type {Provenance} */ (JSON.parse(script.textContent ?? ""));
  provenances.set(script, provenance);
  const source = provenance.values[index];
  const rows = [[words.full_value, source.full], [words.derived, source.from ?? ""]];
  for (const run of source.runs) {
    rows.push([words.run, `${run} (${provenance.runs[run].what})`], [words.parameters, provenance.runs[run].params]);
  }
  for (const [expected, tolerance, origin] of source.checks ?? []) {
    rows.push([words.reference, expected], [words.tolerance, tolerance], [words.source, origin]);
  }
  if (!source.checks?.length && !source.given) rows.push([words.reference, words.no_reference]);
  return [source.name, rows.filter(([, text]) => text)];
}

/**
 * @param {string} tag
 * @param {...(string | Node)} content
 */
function element(tag, ...content) {
  const made = document.createElement(tag);
  made.append(...content);
  return made;
}

/** A table is one stop for the Tab key, and the arrow keys move among its numbers. */
function setUpTableKeys() {
  /** @type {Record<string, number[]>} */
  const strides = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
  document.addEventListener("keydown", (event) => {
    const value = /** @type {HTMLElement} */ (event.target);
    const table = value.matches(".value") && value.closest("table");
    if (!table) return;
    const values = all(".value", table);
    if (event.key === "Tab") values.forEach((other) => (other.tabIndex = other === value ? 0 : -1));
    if (!(event.key in strides) || event.altKey || event.metaKey) return;
    const [down, across] = strides[event.key];
    const column = (/** @type {Element} */ other) => other.closest("td")?.cellIndex;
    const line = down ? values.filter((other) => column(other) === column(value)) : values;
    line[line.indexOf(value) + down + across]?.focus();
    event.preventDefault();
  });
}

/**
 * Puts the note beside its number, and wholly within what the reader sees, however far that is zoomed in.
 * @param {HTMLElement} note
 * @param {HTMLElement} value
 */
function placeBeside(note, value) {
  const edge = 8;
  const { offsetLeft, offsetTop, width, height } = /** @type {VisualViewport} */ (visualViewport);
  const anchor = value.getBoundingClientRect();
  const [above, below] = [anchor.top - offsetTop - edge, offsetTop + height - anchor.bottom - edge];
  const widest = width - 2 * edge;
  note.classList.toggle("narrow", widest < 300);
  note.style.cssText = `inset: 0 auto auto 0; max-width: min(26rem, ${widest}px); max-height: ${height - 2 * edge}px; overflow: auto`;
  if (note.offsetHeight > Math.max(above, below)) note.style.maxWidth = `min(44rem, ${widest}px)`;
  const box = note.getBoundingClientRect();
  // Below a readout it would lie on the sliders.
  const isAbove = box.height > below ? above > below : box.height <= above && value.closest(".readouts");
  /** @type {(wanted: number, start: number, slack: number) => number} */
  const within = (wanted, start, slack) => Math.max(start + edge, Math.min(wanted, start + slack - edge));
  const top = within(isAbove ? anchor.top - box.height : anchor.bottom, offsetTop, height - box.height);
  note.style.inset = `${top - box.top}px auto auto ${within(anchor.left, offsetLeft, width - box.width) - box.left}px`;
}

function setUpProvenance() {
  const tooltip = Object.assign(element("div"), { className: "tooltip", id: "companion:tooltip", role: "tooltip", hidden: true });
  (document.querySelector("main") ?? document.body).append(tooltip);
  /** @type {HTMLElement | undefined} */
  let described;
  const hide = () => {
    tooltip.hidden = true;
    described?.removeAttribute("aria-describedby");
  };
  /** @param {HTMLElement} value */
  const show = (value) => {
    hide();
    const [name, rows] = describeValue(value);
    const terms = rows.flatMap(([term, text]) => [element("dt", term), element("dd", text)]);
    tooltip.replaceChildren(element("code", name), element("dl", ...terms));
    tooltip.hidden = false;
    placeBeside(tooltip, value);
    value.setAttribute("aria-describedby", tooltip.id);
    described = value;
  };
  /** @param {Event} event */
  const follow = ({ target, type }) => {
    if (!(target instanceof Element) || tooltip.contains(target)) return;
    const value = /** @type {HTMLElement | null} */ (target.closest(".value"));
    if (value) show(value);
    else if (type === "focusin" || described !== document.activeElement) hide();
  };
  document.addEventListener("mouseover", follow);
  document.addEventListener("focusin", follow);
  document.addEventListener("focusout", () => tooltip.matches(":hover") || hide());
  document.addEventListener("input", hide);
  document.addEventListener("keydown", ({ key }) => key === "Escape" && hide());
}

setUpThemeSwitch();
setUpContents();
setUpNotes();
setUpScrollers();
setUpTableKeys();
setUpProvenance();
