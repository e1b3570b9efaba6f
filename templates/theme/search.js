// Searches the whole book, with no server. "/" opens the box, the arrow keys choose, and Enter goes there.

/**
 * @typedef {{title: string, page: string, sections: {title: string, passages: [string, number, string][]}[]}} IndexedChapter
 * @typedef {{url: string, place: string, rank: number, text: string, folded: string}} Passage
 */

const MOST_RESULTS = 30;
const FOUND_KEY = "companion-found";

/**
 * In small letters and without accents. Each character keeps its position.
 * @param {string} text
 */
function foldedText(text) {
  const lowered = text.replaceAll("İ", "i").toLowerCase();
  return lowered.replace(/[À-ӿḀ-ῼ]/g, (letter) => letter.normalize("NFD")[0]).replace(/[‘’]/g, "'").replace(/[‐-―−]/g, "-");
}

/** @returns {Promise<Passage[]>} */
async function loadPassages() {
  const chapters = /** @type {IndexedChapter[]} */ (await unpackData("companion:search"));
  return chapters.flatMap(({ title: chapter, page, sections }) =>
    sections.flatMap(({ title, passages }, index) => {
      const place = index === 0 ? chapter : `${chapter} › ${title}`;
      return passages.map(([id, rank, text]) => ({ url: `${page}#${id}`, place, rank, text, folded: foldedText(text) }));
    }),
  );
}

/**
 * The passages that hold every term: first those with the whole phrase, then headings before captions before text.
 * @param {Passage[]} passages
 * @param {string[]} terms
 */
function findPassages(passages, terms) {
  const phrase = terms.join(" ");
  /** @param {Passage} passage */
  const score = ({ folded, rank }) => {
    const at = folded.indexOf(phrase);
    return rank + (at < 0 ? 0 : /[\p{L}\p{N}]/u.test(folded[at - 1] ?? "") ? 3 : 6);
  };
  const found = passages.filter(({ folded }) => terms.length > 0 && terms.every((term) => folded.includes(term)));
  const scored = found.map((passage) => ({ passage, score: score(passage) })).sort((a, b) => b.score - a.score);
  return scored.slice(0, MOST_RESULTS).map(({ passage }) => passage);
}

/**
 * The words around the first match, with each term marked.
 * @param {Passage} passage
 * @param {string[]} terms
 */
function excerpt({ text, folded }, terms) {
  const [before, length] = [60, 170];
  const first = Math.max(folded.indexOf(terms.join(" ")), folded.indexOf(terms[0]));
  const start = first > before ? Math.min(first, folded.indexOf(" ", first - before) + 1) : 0;
  const end = start + length < text.length ? Math.max(text.lastIndexOf(" ", start + length), start + length / 2) : text.length;
  /** @type {(string | Node)[]} */
  const parts = [start > 0 ? "… " : ""];
  for (let at = start; at < end; ) {
    const term = terms.find((term) => folded.startsWith(term, at));
    parts.push(term ? element("mark", text.slice(at, at + term.length)) : text[at]);
    at += term?.length ?? 1;
  }
  const line = element("span", ...parts, end < text.length ? " …" : "");
  line.normalize();
  return line;
}

/**
 * Goes on from the place that the address names to the block that was found, and marks it.
 * @param {string[]} terms
 */
function showFound(terms) {
  const anchor = document.querySelector(":target");
  const isAfter = (/** @type {Node} */ block) => anchor && !(anchor.compareDocumentPosition(block) & Node.DOCUMENT_POSITION_PRECEDING);
  const blocks = all("main :is(h1, h2, h3, h4, h5, h6, p, dt, figcaption, summary, pre, table, .note)").filter(isAfter);
  const found = blocks.find(({ textContent }) => terms.every((term) => foldedText(textContent ?? "").includes(term)));
  all(".found").forEach((block) => block.classList.remove("found"));
  if (!found) return;
  for (let fold = found.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null) fold.open = true;
  Object.assign(found, { tabIndex: -1 }).classList.add("found");
  found.focus({ preventScroll: true });
  found.scrollIntoView({ block: found === anchor ? "start" : "center" });
}

function setUpSearch() {
  const input = Object.assign(document.createElement("input"), { type: "search", role: "combobox", ariaLabel: words.search });
  const list = Object.assign(element("div"), { id: "companion:results", role: "listbox", ariaLabel: words.search });
  const status = Object.assign(element("p"), { role: "status" });
  const dialog = Object.assign(document.createElement("dialog"), { className: "search", ariaLabel: words.search });
  const button = Object.assign(element("button", `${words.search} `, element("kbd", "/")), { type: "button", className: "find" });
  input.placeholder = words.search;
  input.setAttribute("aria-controls", list.id);
  dialog.append(input, status, list);
  document.body.append(dialog);
  const masthead = document.querySelector(".masthead");
  if (masthead) masthead.insertBefore(button, masthead.querySelector(":scope > .theme"));
  else document.body.prepend(button);

  /** @type {Promise<Passage[]> | undefined} */
  let loading;
  let chosen = 0;
  const terms = () => foldedText(input.value).split(/\s+/).filter(Boolean);
  /** @param {number} index */
  const choose = (index) => {
    const options = all("a", list);
    chosen = (index + options.length) % (options.length || 1);
    options.forEach((option, position) => (option.ariaSelected = String(position === chosen)));
    options[chosen]?.scrollIntoView({ block: "nearest" });
    input.setAttribute("aria-activedescendant", options[chosen]?.id ?? "");
    input.ariaExpanded = String(options.length > 0);
  };
  const update = async () => {
    try {
      const found = findPassages(await (loading ??= loadPassages()), terms());
      const option = (/** @type {Passage} */ passage, /** @type {number} */ index) => {
        const link = element("a", element("small", passage.place), excerpt(passage, terms()));
        return Object.assign(link, { href: passage.url, id: `${list.id}-${index}`, role: "option", tabIndex: -1 });
      };
      list.replaceChildren(...found.map(option));
      status.textContent = terms().length > 0 && found.length === 0 ? words.no_results : "";
    } catch (error) {
      loading = undefined;
      status.textContent = /** @type {Error} */ (error).message;
    }
    choose(0);
  };
  const open = () => {
    dialog.showModal();
    input.select();
    update();
  };

  button.addEventListener("click", open);
  input.addEventListener("input", update);
  input.addEventListener("keydown", async (event) => {
    if (event.isComposing || !["ArrowDown", "ArrowUp", "Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Escape") return dialog.close();
    // A quick typist is ahead of the index.
    await loading?.catch(() => {});
    if (event.key === "Enter") all("a", list)[chosen]?.click();
    else choose(chosen + (event.key === "ArrowDown" ? 1 : -1));
  });
  dialog.addEventListener("click", (event) => {
    const link = /** @type {Element} */ (event.target).closest("a");
    if (link || event.target === dialog) dialog.close();
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (link.pathname !== location.pathname) return withSession((session) => session.setItem(FOUND_KEY, JSON.stringify(terms())));
    // Following the link would take Firefox a moment, and would drop the keys of the address.
    event.preventDefault();
    location.hash = link.hash;
    showFound(terms());
  });
  document.addEventListener("keydown", (event) => {
    const isAsked = event.ctrlKey || event.metaKey ? event.key === "k" : event.key === "/";
    if (!isAsked || dialog.open) return;
    event.preventDefault();
    open();
  });
  withSession((session) => {
    const sought = session.getItem(FOUND_KEY);
    session.removeItem(FOUND_KEY);
    if (sought) addEventListener("load", () => document.fonts.ready.then(() => showFound(JSON.parse(sought))));
  });
}

/** @param {(session: Storage) => void} use */
function withSession(use) {
  try {
    use(sessionStorage);
  } catch {
    // Without storage, a result on another page leads to its section, and no further.
  }
}

if (document.getElementById("companion:search")) setUpSearch();
