// Prints the median seconds from a save until Chromium has painted the change.
// Usage: reloading.mjs ADDRESS CHAPTER word|paragraph

import { readFileSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

import { launchChromium } from "./support.mjs";

const TRIALS = 9;
const [address, chapter, edit] = process.argv.slice(2);

/** A message that is posted from an animation frame arrives once that frame has been painted. */
function notePainting() {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => (globalThis.rewordedAt = Date.now());
  const observer = new MutationObserver(() => {
    observer.disconnect();
    requestAnimationFrame(() => port2.postMessage(null));
  });
  observer.observe(document.querySelector("main"), { characterData: true, subtree: true });
}

const paintedAt = () => globalThis.rewordedAt ?? performance.timeOrigin + performance.getEntriesByName("first-contentful-paint")[0].startTime;

const browser = await launchChromium();
const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
await page.goto(address);
const times = [];
for (let trial = 0; trial < TRIALS; trial++) {
  await sleep(1500);
  let text = readFileSync(chapter, "utf8").replace(/draft(\d+)/, (_, number) => `draft${Number(number) + 1}`);
  if (edit === "paragraph") text = text.replace("\n## ", "\nAnother paragraph.\n\n## ");
  const word = text.match(/draft\d+/)[0];
  await page.evaluate(notePainting);
  const saved = Date.now();
  writeFileSync(chapter, text);
  // Asking the page anything meanwhile would slow it down.
  await sleep(1500);
  await page.getByText(word).waitFor();
  times.push((await page.evaluate(paintedAt)) - saved);
}
await browser.close();
console.log(times.sort((a, b) => a - b)[TRIALS >> 1] / 1000);
