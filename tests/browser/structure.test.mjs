// Boxes that fold, and figures that stand side by side.

import assert from "node:assert/strict";
import { join } from "node:path";

import { PHONE, testPage } from "./browsers.mjs";
import { buildFixture } from "./support.mjs";

const project = await buildFixture("structure");
const pageTest = (title, body, options) => testPage(title, join(project, "report/boxes.html"), body, options);

/** Whether the folded box and the open one show their words. */
const shown = (page) => page.$$eval("#hint > p, #aside > p", (all) => all.map((words) => words.checkVisibility()));
const panels = (page) => Promise.all(["#fig-left", "#fig-right"].map((id) => page.locator(id).boundingBox()));

pageTest("a box folds and unfolds from the keyboard", async (page) => {
  assert.deepEqual(await shown(page), [false, true]);
  await page.locator("#hint > summary").press("Enter");
  await page.locator("#aside > summary").press("Enter");
  assert.deepEqual(await shown(page), [true, false]);
});

pageTest("a reference into a folded box opens it", async (page) => {
  await page.getByRole("link", { name: "Equation 1.1" }).click();
  await page.waitForSelector("#hint[open]");
});

pageTest("a folded box is printed open", async (page) => {
  await page.emulateMedia({ media: "print" });
  assert.deepEqual(await shown(page), [true, true]);
}, { browsers: ["chromium"] });

pageTest("panels stand side by side, and a slider in one moves every live figure of its run", async (page) => {
  const [left, right] = await panels(page);
  assert.ok(left.y === right.y && left.x + left.width < right.x);
  const drawn = () => Promise.all(["left", "right", "wide"].map((name) => page.locator(`#fig-${name} .stage`).innerHTML()));
  const before = await drawn();
  await page.locator('#fig-left [data-name="eta"] input').press("ArrowLeft");
  assert.deepEqual((await drawn()).map((markup, index) => markup !== before[index]), [true, false, true]);
  await page.locator('#fig-left [data-name="eta"] input').press("ArrowRight");
  const frames = await Promise.all(["left", "right"].map((name) => page.locator(`#fig-${name} svg > g`).first().innerHTML()));
  assert.equal(frames[0], frames[1]);
});

pageTest("on a phone the panels are stacked", async (page) => {
  const [left, right] = await panels(page);
  assert.ok(left.x === right.x && left.y + left.height < right.y);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
}, PHONE);
