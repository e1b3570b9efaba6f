// Prints each chapter's size, requests and redraw times against their budgets: node tests/browser/budgets.mjs

import { statSync } from "node:fs";
import { basename } from "node:path";

import { median, report } from "./measures.mjs";
import { chapterPages } from "./reader.mjs";
import { launchChromium, openPage } from "./support.mjs";

const BUDGETS = { megabytes: 4, requests: 0, milliseconds: 16 };
/** A move's time is the median of this many, so that the worst is the worst frame and not the machine's worst moment. */
const REPEATS = 3;

/**
 * Runs in the page, and takes each slider through all its stops. A move costs its handler with a forced layout, and the
 * painting in the next frame, up to the hand-over to the compositor. The wait for that frame does not count.
 */
async function timeMoves(repeats) {
  const paint = () =>
    new Promise((resolve) => {
      requestAnimationFrame(() => {
        const [start, { port1, port2 }] = [performance.now(), new MessageChannel()];
        port1.onmessage = () => resolve(performance.now() - start);
        port2.postMessage(null);
      });
    });
  const move = async (slider, stop) => {
    const start = performance.now();
    slider.value = stop;
    slider.dispatchEvent(new Event("input", { bubbles: true }));
    document.body.getBoundingClientRect();
    return performance.now() - start + (await paint());
  };
  const moves = [];
  for (const slider of document.querySelectorAll('.control [type="range"]')) {
    const [exhibit, { name, stops }] = [slider.closest(".exhibit"), slider.closest(".control").dataset];
    exhibit.scrollIntoView();
    await paint();
    const times = Array.from({ length: Number(stops) }, () => []);
    for (let round = 0; round < repeats; round++) {
      for (const [stop, samples] of times.entries()) samples.push(await move(slider, stop));
    }
    moves.push(...times.map((samples) => ({ where: `${exhibit.dataset.run}, ${name}`, samples })));
    exhibit.querySelector(".reset").click();
  }
  return moves;
}

const browser = await launchChromium();
for (const file of chapterPages()) {
  const { page, requests } = await openPage(browser, file);
  const moves = (await page.evaluate(timeMoves, REPEATS)).map(({ where, samples }) => ({ where, time: median(samples) }));
  const worst = moves.reduce((worst, move) => (move.time > worst.time ? move : worst));
  console.log(basename(file));
  report("size", statSync(file).size / 1e6, 2, "MB", BUDGETS.megabytes);
  report("requests", requests.length, 0, "", BUDGETS.requests);
  report("median redraw", median(moves.map(({ time }) => time)), 1, "ms", BUDGETS.milliseconds, `of ${moves.length} moves`);
  report("worst redraw", worst.time, 1, "ms", BUDGETS.milliseconds, worst.where);
  await page.close();
}
await browser.close();
