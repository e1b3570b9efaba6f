// Formulas, as each browser lays them out.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { PHONE, testPage } from "./browsers.mjs";
import { layoutFaults } from "./layout.mjs";
import { ROOT, companion, scratchFolder } from "./support.mjs";

const SCRIPTS = String.raw`$x_{\text{steep}} y^{\textbf{steep}} \frac{\text{steep}}{2} \sum_{\color{red}\text{steep}}$`;
const samples = ["hard", "ordinary"].flatMap((name) => readFileSync(join(ROOT, `tests/formulas/${name}.txt`), "utf8").split("\n"));
const displays = samples.filter((latex) => latex && !latex.includes("«")).map((latex) => `$$${latex}$$`);

const folder = scratchFolder();
writeFileSync(join(folder, "companion.toml"), 'title = "T"\nchapters = ["a.md"]\n');
writeFileSync(join(folder, "a.md"), ["# Samples", String.raw`$\text{steep}$ ${SCRIPTS}`, ...displays, ""].join("\n\n"));
await companion(folder, "build", "--format", "html");
const pageTest = (title, body, options) => testPage(title, join(folder, "report/a.html"), body, options);

pageTest("words in a script or a fraction are of script size", async (page) => {
  const [full, ...scripts] = await page.$$eval("p mtext", (all) => all.map((words) => words.getBoundingClientRect().width));
  assert.deepEqual(scripts.map((width) => width < 0.85 * full), [true, true, true, true]);
});

pageTest("each sample is whole, and on one line that needs no scrolling", async (page) => {
  const faulty = await page.$$eval(".equation > .scrolls", (boxes) => {
    const arity = { msub: 2, msup: 2, munder: 2, mover: 2, mfrac: 2, mroot: 2, msubsup: 3, munderover: 3 };
    const isFaulty = (box) => {
      const parts = [...box.firstElementChild.children].filter((part) => part.localName !== "mspace").map((part) => part.getBoundingClientRect());
      const isBroken = parts.some((part, index) => index > 0 && part.top >= parts[index - 1].bottom && part.right < parts[index - 1].left);
      const isMalformed = [...box.querySelectorAll(Object.keys(arity))].some((it) => it.children.length !== arity[it.localName]);
      return isBroken || isMalformed || box.scrollWidth > box.clientWidth;
    };
    return boxes.filter(isFaulty).map((box) => box.textContent);
  });
  assert.deepEqual(faulty, []);
  assert.equal(await page.locator(".equation").count(), displays.length);
});

pageTest("on a phone no sample is cut off", async (page) => assert.deepEqual(await layoutFaults(page), []), PHONE);
