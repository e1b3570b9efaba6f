// Whatever an author writes stays within the page, at every width.

import assert from "node:assert/strict";
import { join } from "node:path";

import { writeAwkwardProject } from "./awkward.mjs";
import { PHONE, testPage } from "./browsers.mjs";
import { layoutFaults } from "./layout.mjs";
import { unfoldAll } from "./reader.mjs";
import { companion, scratchFolder } from "./support.mjs";

/** $SEEDS asks for a longer search. */
const SEEDS = Array.from({ length: Number(process.env.SEEDS ?? 3) }, (_, seed) => seed);

const scratch = scratchFolder();

async function awkwardPage(seed) {
  const folder = join(scratch, String(seed));
  writeAwkwardProject(folder, seed);
  await companion(folder, "build", "--format", "html");
  return join(folder, "report/awkward.html");
}

const pages = [];
for (const seed of SEEDS) pages.push(await awkwardPage(seed));

for (const [seed, file] of pages.entries()) {
  testPage(`seed ${seed}: on a phone nothing sticks out, is cut off or overprints`, file, async (page) => {
    await unfoldAll(page);
    assert.deepEqual(await layoutFaults(page), []);
  }, PHONE);

  testPage(`seed ${seed}: nor does it with a sidebar, with a margin, or with neither`, file, async (page) => {
    await unfoldAll(page);
    for (const width of [1400, 1000, 700]) {
      await page.setViewportSize({ width, height: 900 });
      assert.deepEqual(await layoutFaults(page), [], `at ${width} px`);
    }
  });
}

testPage("each kind of fault is found", pages[0], async (page) => {
  const spoilers = {
    "scrolls sideways": "h1 { width: 2000px }",
    "sticks out": "p { white-space: nowrap }",
    "is cut off": "p { height: 1em; overflow: hidden }",
    overprints: "p { margin-bottom: -1.5em }",
  };
  for (const [fault, content] of Object.entries(spoilers)) {
    const style = await page.addStyleTag({ content });
    assert.ok((await layoutFaults(page)).some((found) => found.includes(fault)), fault);
    await style.evaluate((it) => it.remove());
  }
});
