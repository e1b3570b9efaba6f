// Prints the median seconds from a save until Chromium has painted the change. Usage: reloading.mjs ADDRESS CHAPTER

import { readFileSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

import { launchChromium } from "./support.mjs";

const TRIALS = 9;
const [address, chapter] = process.argv.slice(2);

const browser = await launchChromium();
const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
await page.goto(address);
const times = [];
for (let trial = 0; trial < TRIALS; trial++) {
  await sleep(1500);
  const text = readFileSync(chapter, "utf8").replace(/draft(\d+)/, (_, number) => `draft${Number(number) + 1}`);
  const saved = Date.now();
  writeFileSync(chapter, text);
  // Asking the page anything while it loads would slow it down.
  await sleep(1500);
  await page.getByText(text.match(/draft\d+/)[0]).waitFor();
  const painted = () => performance.timeOrigin + performance.getEntriesByName("first-contentful-paint")[0].startTime;
  times.push((await page.evaluate(painted)) - saved);
}
await browser.close();
console.log(times.sort((a, b) => a - b)[TRIALS >> 1] / 1000);
