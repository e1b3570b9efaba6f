// A long chapter as it is read: finding the way, coming back to it, zooming in, and printing it.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { PHONE, printedText, tap, testPage, touch } from "./browsers.mjs";
import { ROOT, buildFixture, companion } from "./support.mjs";

const project = await buildFixture("reading");
const pageTest = (title, body, options) => testPage(title, join(project, "report/long.html"), body, options);

const folds = (page) => page.$$eval("main details.box", (all) => all.map((fold) => fold.open));
const solution = (page, index) => page.locator(".solution > summary").nth(index);
const search = (page, query) => page.waitForFunction((query) => location.search === query, query);

/** Whether the middle of an element is in the window, with nothing on top of it. */
const isInView = (element) =>
  element.evaluate((it) => {
    const { left, right, top, bottom } = it.getBoundingClientRect();
    return it.contains(document.elementFromPoint((left + right) / 2, (top + bottom) / 2));
  });

pageTest("what is unfolded outlasts a reload, and goes with the address", async (page) => {
  assert.deepEqual(await folds(page), [false, false, true]);
  await solution(page, 1).click();
  await page.locator("#aside > summary").click();
  await search(page, "?open=exr-second.1&shut=aside");
  await page.reload();
  assert.deepEqual(await folds(page), [false, true, false]);

  await page.locator("#sec-tables").hover();
  await page.locator("#sec-tables").getByRole("link", { name: "Link to this section" }).click();
  await page.waitForURL(/\?open=exr-second\.1&shut=aside#sec-tables$/);
  const sent = page.url();
  await page.goto("about:blank");
  await page.goto(sent);
  assert.deepEqual(await folds(page), [false, true, false]);
  await page.waitForFunction(() => Math.abs(document.querySelector("#sec-tables").getBoundingClientRect().top) < 100);
});

pageTest("Back returns to the folds as they were", async (page) => {
  await solution(page, 0).click();
  await search(page, "?open=exr-first.1");
  await page.locator(".contents").getByRole("link", { name: "The end" }).click();
  await solution(page, 0).click();
  await search(page, "");
  await page.evaluate(() => history.back());
  await page.waitForSelector("#exr-first + .solution[open]");
});

pageTest("far down the page, the contents are one tap away", async (page) => {
  await page.locator("#sec-end").scrollIntoViewIfNeeded();
  const [bar, depth] = [page.locator(".contents summary"), await page.evaluate(() => scrollY)];
  assert.ok(depth > 2000 && (await isInView(bar)));
  await touch(page, { x: 60, y: 18 });
  assert.equal(await page.evaluate(() => scrollY), depth);
  await tap(page.locator(".contents").getByRole("link", { name: "Exercises" }));
  await page.waitForURL(/#sec-exercises$/);
  assert.deepEqual([await isInView(page.locator("#sec-exercises")), await isInView(bar)], [true, true]);
}, PHONE);

for (const [where, options] of [["at a desk", {}], ["on a phone", PHONE]]) {
  pageTest(`${where}, the head of a long table stays in view, even if the table scrolls sideways`, async (page) => {
    for (const table of ["#tbl-long", "#tbl-wide"].map((id) => page.locator(id))) {
      const cell = table.locator("tbody tr").nth(45).locator("td").first();
      await cell.evaluate((it) => it.scrollIntoView({ block: "center" }));
      assert.deepEqual([await isInView(cell), await isInView(table.locator("th").first())], [true, true]);
    }
  }, options);
}

// A laptop, and a phone both ways up.
for (const [width, height] of [[683, 330], [180, 350], [350, 180]]) {
  pageTest(`at 200% zoom in ${width} by ${height} px, a number's note is within the window`, async (page) => {
    const value = page.locator("p > .value").first();
    for (const block of ["start", "center", "end"]) {
      await value.evaluate((it, block) => [it.blur(), it.scrollIntoView({ block }), it.focus({ preventScroll: true })].length, block);
      const note = await page.getByRole("tooltip").evaluate((it) => {
        const { left, right, top, bottom } = it.getBoundingClientRect();
        const { clientWidth, clientHeight } = document.documentElement;
        it.scrollTop = it.scrollHeight;
        const reachesEnd = it.querySelector("dd:last-child").getBoundingClientRect().bottom <= bottom;
        return { isInside: left >= 0 && top >= 0 && right <= clientWidth && bottom <= clientHeight, reachesEnd, spill: it.scrollWidth - it.clientWidth };
      });
      assert.deepEqual(note, { isInside: true, reachesEnd: true, spill: 0 }, block);
    }
  }, { viewport: { width, height }, deviceScaleFactor: 2 });
}

pageTest("a printed page reads as the PDF does, and the screen is then as it was", async (page) => {
  const onScreen = await page.locator("main").innerText();
  assert.match(onScreen, /Drag the slider\.\s+A paragraph for the screen\./);
  assert.doesNotMatch(onScreen, /Look at|for paper|heron/);

  const printed = await printedText(page);
  const inOrder = ["Look at Table 1.1. A paragraph for paper.", "Solution 1.1: at the end of the chapter", "closing words. Solutions", "heron", "otter", "last", "Checks"];
  assert.match(printed, new RegExp(inOrder.join(".*")));
  assert.doesNotMatch(printed, /Drag|for the screen|#|Contents/);
  assert.equal(printed.match(/(Column ?)+/)[0].match(/Column/g).length, 24);

  await page.waitForSelector("body:not(.is-printing)");
  assert.deepEqual([await page.locator("main").innerText(), new URL(page.url()).search], [onScreen, ""]);
});

const tinted = await buildFixture("reading");
mkdirSync(join(tinted, "templates/theme"), { recursive: true });
writeFileSync(join(tinted, "templates/theme/custom.css"), /```css\n(.*?)```/s.exec(readFileSync(join(ROOT, "docs/pages.md"), "utf8"))[1]);
await companion(tinted, "build", "--format", "html");

testPage("with the manual's custom.css, an exercise with a formula is one tinted box", join(tinted, "report/long.html"), async (page) => {
  const picture = (await page.locator("#exr-first").screenshot()).toString("base64");
  const colours = await page.evaluate(async (picture) => {
    const image = Object.assign(new Image(), { src: `data:image/png;base64,${picture}` });
    await image.decode();
    const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d", { willReadFrequently: true });
    canvas.drawImage(image, 0, 0);
    // From top to bottom, to the right of all the words.
    return Array.from({ length: image.height - 4 }, (_, y) => canvas.getImageData(image.width - 40, y + 2, 1, 1).data.join());
  }, picture);
  assert.deepEqual([...new Set(colours)], ["246,244,238,255"]);
});
