// Puts new words into the open page, which is quicker than a reload and moves nothing. Any other change takes a reload.

/**
 * The page as the server has it now: its version, and its markup cut into text and tags by turns.
 * @typedef {{version: string, pieces: string[]}} PageSource
 * @returns {Promise<PageSource>}
 */
async function fetchSource() {
  const html = await (await fetch(location.pathname, { redirect: "error" })).text();
  const opening = ["<script", 'data-version="'].join(" ");
  const end = html.lastIndexOf(opening);
  const version = html.slice(end + opening.length, html.indexOf('"', end + opening.length));
  return { version, pieces: html.slice(0, end).split(/(<[^<>]*>)/) };
}

/**
 * The one node that a piece of text in the source became, unless the theme's scripts may have copied or measured it.
 * @param {string[]} pieces
 * @param {number} position
 * @returns {Node | undefined}
 */
function nodeOfPiece(pieces, position) {
  if (pieces[position - 1]?.includes('id="companion:search"')) {
    const hasSearched = document.querySelector(".search [aria-expanded]");
    return (!hasSearched && document.getElementById("companion:search")?.firstChild) || undefined;
  }
  if (pieces.indexOf(pieces[position]) !== pieces.lastIndexOf(pieces[position])) return undefined;
  const text = decodedText(pieces[position]);
  /** @type {Node[]} */
  const found = [];
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) if (walker.currentNode.nodeValue === text) found.push(walker.currentNode);
  const parent = found[0]?.parentElement;
  const isProse = parent?.closest("main") && !parent.closest("script, svg, math, pre, table, .stage, .controls");
  return found.length === 1 && isProse ? found[0] : undefined;
}

/** @param {string} html Holds no tag. */
function decodedText(html) {
  return Object.assign(document.createElement("template"), { innerHTML: html }).content.textContent;
}

/**
 * Says whether the page now shows `after`. If not, it is untouched.
 * @param {string[]} before
 * @param {string[]} after
 */
function reword(before, after) {
  const mostChanges = 20;
  // Frames may have come between the page and its source.
  const frames = after.filter((piece) => /^<script [^>]*id="frames-/.test(piece));
  if (frames.length !== document.querySelectorAll('script[id^="frames-"]').length) return false;
  const changed = [...after.keys()].filter((position) => before[position] !== after[position]);
  const isText = (/** @type {number} */ position) => position % 2 === 0 && !/[<>]/.test(before[position] + after[position]);
  if (before.length !== after.length || changed.length > mostChanges || !changed.every(isText)) return false;
  const nodes = changed.map((position) => nodeOfPiece(before, position));
  if (nodes.includes(undefined)) return false;
  nodes.forEach((node, index) => node && (node.nodeValue = decodedText(after[changed[index]])));
  return true;
}
