// Carries the reader's place over a reload: the sliders, the folds, the slide, and what is at the top of the window.
//
// An edit shifts everything below it, so the blocks of the old page are first paired with those of the new one. The
// theme keeps sliders in the address, and a page whose frames have yet to come leaves them there.

/**
 * `words` is a hash of what a block says, `gist` of the same without digits, and `lead` of the block before it.
 * @typedef {{kind: string, id: string, words: number, gist: number, lead: number}} BlockTraits
 * @typedef {{open?: boolean, top?: number, isCurrent: boolean, run?: string, key?: string, stops: [string, string | null][]}} BlockState
 */

const PLACE_ENTRY = `companion-place:${location.pathname}`;

/** Nothing in a stage counts, since it comes and goes with the sliders. */
function placeBlocks() {
  const kinds = "h1, h2, h3, h4, h5, h6, p:not(.box-title), li, dd, pre, details, .equation, .exhibit, .slide";
  const selector = `main :is(${kinds}):not(:is(.stage, .readouts, .reproduce) *)`;
  return /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);
}

/**
 * What a node says, apart from its numbering and from whatever a slider changes.
 * @param {Node} node
 * @returns {string}
 */
function lastingWords(node) {
  if (!(node instanceof HTMLElement)) return node instanceof SVGElement ? "" : (node.textContent ?? "");
  if (node.matches(".number, :is(.box-title, figcaption) > b:first-child, .slide > footer, .readouts, .reproduce, button")) return "";
  if (node.matches(".control")) return node.dataset.name ?? "";
  if (node.matches(":is([data-run], [data-cell-frames]) .stage > :is(.scrolls, .cell-frame, .refusal), .player")) return "";
  const unseen = node.dataset.run ?? node.getAttribute(node.role === "img" ? "aria-label" : "alt") ?? "";
  return unseen + [...node.childNodes].map(lastingWords).join("");
}

/**
 * @param {HTMLElement[]} blocks
 * @returns {BlockTraits[]}
 */
function traitsOfBlocks(blocks) {
  const hash = (/** @type {string} */ text) => [...text].reduce((sum, letter) => (Math.imul(sum, 31) + letter.charCodeAt(0)) | 0, 0);
  let lead = 0;
  return blocks.map((block) => {
    const [text, { id }] = [lastingWords(block), block.querySelector(":scope > figure") ?? block];
    const kind = `${block.localName}.${block.matches(".box") ? block.classList[1] : block.matches("div, details") ? block.classList[0] : ""}`;
    const traits = { kind, id, words: hash(text), gist: hash(text.replace(/\d/g, "")), lead };
    lead = traits.gist;
    return traits;
  });
}

/**
 * Pairs blocks by the surest likeness first. Those that are alike are paired in order, if each page has as many.
 * @param {BlockTraits[]} before
 * @param {BlockTraits[]} now
 * @returns {Map<number, number>} From old positions to new ones.
 */
function pairBlocks(before, now) {
  /** @type {((block: BlockTraits, lastPaired: number) => unknown)[]} Each gives nothing where it cannot tell. */
  const likenesses = [
    ({ id, words }) => id && words && [id, words],
    ({ words, lead }) => words && [words, lead],
    ({ words }) => words,
    ({ id }) => id,
    ({ gist }) => gist,
    ({ lead }) => lead,
    (_, lastPaired) => [lastPaired],
  ];
  /** @type {Map<number, number>} */
  const pairs = new Map();
  for (const likeness of likenesses) {
    /** @type {(blocks: BlockTraits[], paired: Map<number, number>) => Map<string, number[]>} */
    const groupUnpaired = (blocks, paired) => {
      const groups = new Map();
      let lastPaired = -1;
      blocks.forEach((block, position) => {
        lastPaired = paired.get(position) ?? lastPaired;
        const like = !paired.has(position) && likeness(block, lastPaired);
        const key = `${block.kind} ${like}`;
        if (like) groups.set(key, [...(groups.get(key) ?? []), position]);
      });
      return groups;
    };
    const candidates = groupUnpaired(now, new Map([...pairs.values()].map((position) => [position, position])));
    for (const [key, group] of groupUnpaired(before, pairs)) {
      const others = candidates.get(key);
      if (others?.length === group.length) group.forEach((position, index) => pairs.set(position, others[index]));
    }
  }
  return pairs;
}

/**
 * @param {HTMLElement} block
 * @returns {BlockState}
 */
function stateOfBlock(block) {
  const [{ top, bottom }, { run, key }] = [block.getBoundingClientRect(), block.dataset];
  const names = key ? [...block.querySelectorAll(".control")].map((control) => control.getAttribute("data-name") ?? "") : [];
  return {
    open: block instanceof HTMLDetailsElement ? block.open : undefined,
    top: bottom > 0 && block.checkVisibility() ? top : undefined,
    isCurrent: block.matches(".slide.current"),
    run,
    key,
    // The address bar lags behind this.
    stops: names.map((name) => [name, address.get(`${key}.${name}`)]),
  };
}

/** To be called just before `location.reload()`. */
function keepPlace() {
  const blocks = placeBlocks();
  // What stands in for a missing page leaves the place to that page.
  if (blocks.length === 0) return;
  const place = { scrolled: scrollY, traits: traitsOfBlocks(blocks), states: blocks.map(stateOfBlock) };
  sessionStorage.setItem(PLACE_ENTRY, JSON.stringify(place));
  history.scrollRestoration = "manual";
}

/**
 * The address counts folds and unnamed cells, so the theme may have given their state to others. This rewrites it.
 * @param {(BlockState & {block?: HTMLElement})[]} states
 */
function returnToSettings(states) {
  const url = new URL(location.href);
  const stale = states.flatMap(({ key, stops }) => stops.map(([name]) => `${key}.${name}`));
  ["open", "shut", ...stale].forEach((key) => url.searchParams.delete(key));
  for (const { block, run, stops } of states) {
    const key = run ?? (block?.dataset.cellFrames && block.dataset.key);
    stops.forEach(([name, stop]) => key && stop !== null && url.searchParams.set(`${key}.${name}`, stop));
  }
  history.replaceState(history.state, "", url);
  dispatchEvent(new PopStateEvent("popstate"));
  for (const { block, open, isCurrent } of states) {
    if (open !== undefined) block?.toggleAttribute("open", open);
    if (isCurrent && block) location.replace(`#${[...document.querySelectorAll(".slide")].indexOf(block) + 1}`);
  }
}

/** Fonts and frames move the text, and the address may name a heading that the browser jumps to as the page loads. */
async function layoutSettled() {
  if (document.readyState !== "complete") await new Promise((loaded) => addEventListener("load", loaded));
  await document.fonts.ready;
  const deadline = performance.now() + 2000;
  while (document.querySelector(".exhibit.is-moved:not(.is-ready)") && performance.now() < deadline) {
    await new Promise((later) => setTimeout(later, 20));
  }
}

/** To be called once on each page, after the theme's scripts. */
async function returnToPlace() {
  const [saved, blocks] = [sessionStorage.getItem(PLACE_ENTRY), placeBlocks()];
  if (!saved || blocks.length === 0) return;
  sessionStorage.removeItem(PLACE_ENTRY);
  /** @type {{scrolled: number, traits: BlockTraits[], states: BlockState[]}} */
  const place = JSON.parse(saved);
  const pairs = pairBlocks(place.traits, traitsOfBlocks(blocks));
  const states = place.states.map((state, position) => ({ ...state, block: blocks[pairs.get(position) ?? -1] }));
  returnToSettings(states);

  const seen = states.flatMap(({ block, top }) => (top !== undefined && block?.checkVisibility() ? { block, top } : []));
  const [anchor] = place.scrolled > 0 ? seen.sort((one, other) => Math.abs(one.top) - Math.abs(other.top)) : [];
  const scroll = () => {
    const top = anchor ? scrollY + anchor.block.getBoundingClientRect().top - anchor.top : place.scrolled;
    scrollTo({ top, behavior: "instant" });
  };
  scroll();
  await layoutSettled();
  scroll();
  history.scrollRestoration = "auto";
}
