// Prints the size, requests and redraw times of each chapter and of the gallery of marks, against their budgets:
// node tests/browser/budgets.mjs [--busy]
//
// With --busy every core is kept at work meanwhile, which should leave the times as they are.

import { statSync } from "node:fs";
import { availableParallelism } from "node:os";
import { basename, join } from "node:path";
import { Worker } from "node:worker_threads";

import { median, report } from "./measures.mjs";
import { chapterPages } from "./reader.mjs";
import { timeRedraws } from "./redraws.mjs";
import { buildFixture, launchChromium, openPage } from "./support.mjs";

const BUDGETS = { megabytes: 4, requests: 0, milliseconds: 16 };

const hogs = process.argv.includes("--busy") ? 2 * availableParallelism() : 0;
for (let count = 0; count < hogs; count++) new Worker("for (;;);", { eval: true }).unref();

const browser = await launchChromium();
const gallery = await buildFixture("../../examples/gallery");
for (const file of [...chapterPages(), join(gallery, "report/gallery.html")]) {
  const { page, requests } = await openPage(browser, file);
  const moves = await timeRedraws(page);
  const worst = moves.at(-1);
  console.log(basename(file));
  report("size", statSync(file).size / 1e6, 2, "MB", BUDGETS.megabytes);
  report("requests", requests.length, 0, "", BUDGETS.requests);
  report("median redraw", median(moves.map(({ time }) => time)), 1, "ms", BUDGETS.milliseconds, `of ${moves.length} moves`);
  report("worst redraw", worst.time, 1, "ms", BUDGETS.milliseconds, worst.where);
  await page.close();
}
await browser.close();
