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
  return [...stdout.matchAll(/<page width="(.*?)" height="(.*?)">(.*?)<\/page>/gs)].map(([, width, height, words], index) => ({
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
 * What is wrong with the notes' pages. Only a table or the footer may stand in the gap between column and margin.
 * @param {Page[]} pages
 */
export function misplacedWords(pages, { hasTables = true } = {}) {
  return pages.flatMap(({ number, width, height, words }) => {
    const [left, column, margin, right] = [0.095, 0.725, 0.753, 0.943].map((share) => share * width);
    const isInGap = (word) => word.right > column + OVERHANG && word.left < margin - 1 && word.top < height - 24 * MM;
    const faults = words.flatMap((word, index) => [
      (word.left < left - OVERHANG || word.right > right + OVERHANG) && `"${word.text}" leaves the text area`,
      (word.bottom < 25 * MM || word.bottom > height - 10 * MM) && `"${word.text}" is above or below the text area`,
      !hasTables && word.text !== "∗" && isInGap(word) && `"${word.text}" leaves the column`,
      ...words.slice(0, index).map((other) => overprints(word, other) && `"${word.text}" overprints "${other.text}"`),
    ]);
    return faults.filter(Boolean).map((fault) => `page ${number}: ${fault}`);
  });
}
