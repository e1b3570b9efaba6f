// Where the words of a PDF stand, as poppler sees them. Lengths are in points, from the top left of the page.

import { execute } from "./support.mjs";

/** @typedef {{text: string, left: number, top: number, right: number, bottom: number}} Word */
/** @typedef {{number: number, width: number, height: number, words: Word[]}} Page */

const MM = 72 / 25.4;
/** Punctuation hangs this far out of a justified line. */
const OVERHANG = 5;

/** @returns {Promise<Page[]>} */
export async function readPages(file) {
  const { stdout } = await execute("pdftotext", ["-bbox", file, "-"], { maxBuffer: Infinity });
  const word = /<word xMin="(.*?)" yMin="(.*?)" xMax="(.*?)" yMax="(.*?)">(.*?)<\/word>/g;
  const page = /<page width="(.*?)" height="(.*?)">(.*?)<\/page>/gs;
  return [...stdout.matchAll(page)].map(([, width, height, words], index) => ({
    number: index + 1,
    width: +width,
    height: +height,
    words: [...words.matchAll(word)].map(([, left, top, right, bottom, text]) => (
      { text, left: +left, top: +top, right: +right, bottom: +bottom }
    )),
  }));
}

/** A word's box is as high as its font, which is more than its ink. So only the middle of the box counts. */
function overprints(one, other) {
  const middle = (word) => (word.top + word.bottom) / 2;
  const lowest = Math.min(one.bottom - one.top, other.bottom - other.top);
  const across = Math.min(one.right, other.right) - Math.max(one.left, other.left);
  return across > 0.2 * lowest && Math.abs(middle(one) - middle(other)) < 0.5 * lowest;
}

/**
 * What is wrong with `pages`: each word that overprints another, or for which `isOutside(word, page)` holds.
 * @param {Page[]} pages
 * @param {(word: Word, page: Page) => boolean} isOutside
 */
export function misplacedWords(pages, isOutside) {
  return pages.flatMap((page) => {
    const faults = page.words.flatMap((word, index) => [
      ...(isOutside(word, page) ? [`"${word.text}" is out of bounds`] : []),
      ...page.words.slice(0, index).filter((other) => overprints(word, other))
        .map((other) => `"${word.text}" overprints "${other.text}"`),
    ]);
    return faults.map((fault) => `page ${page.number}: ${fault}`);
  });
}

/** Outside the column, the margin and the footer of the notes. */
export function leavesTextArea({ left, right, bottom }, { width, height }) {
  const isBeside = left < 0.095 * width - OVERHANG || right > 0.943 * width + OVERHANG;
  return isBeside || bottom < 25 * MM || bottom > height - 10 * MM;
}

/** Also in the gap between column and margin, which is only for tables, the footer and the mark of a margin block. */
export function leavesColumn(word, page) {
  const isInGap = word.right > 0.725 * page.width + OVERHANG && word.left < 0.753 * page.width - 1;
  return leavesTextArea(word, page) || (isInGap && word.top < page.height - 24 * MM && word.text !== "∗");
}

export function leavesSlide({ left, top, right, bottom }, { width, height }) {
  return left < 48 - OVERHANG || right > width - 48 + OVERHANG || top < 0 || bottom > height;
}
