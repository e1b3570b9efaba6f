// A deck, as a lecturer drives it; and the decks that `make report` published.

import assert from "node:assert/strict";
import { basename, join } from "node:path";

import { testPage, touch } from "./browsers.mjs";
import { accessibilityFaults, chapterPages } from "./reader.mjs";
import { ROOT, buildFixture } from "./support.mjs";

const project = await buildFixture("lecture", ["--format", "slides"]);

const DECK = join(project, "report/slides/first.html");
const [FIGURE, EXERCISE, SOLUTION] = [3, 4, 5];

const deckTest = (title, body, options = {}, file = DECK) => testPage(title, file, body, options);

const shown = (page) => page.$$eval(".slide", (slides) => slides.flatMap((slide, index) => (slide.checkVisibility() ? index + 1 : [])));
const onScreen = (page) => page.locator(".slide.current").innerText();

async function afterEach(page, keys) {
  const numbers = [];
  for (const key of keys) numbers.push(...(await page.keyboard.press(key).then(() => shown(page))));
  return numbers;
}

async function goTo(page, name) {
  await page.evaluate((name) => new Promise((moved) => {
    addEventListener("hashchange", moved);
    location.hash = name;
  }).then(() => {}), name);
}

deckTest("keys and a clicker turn the slides, and stop at the ends", async (page) => {
  const last = await page.locator(".slide").count();
  const keys = ["ArrowLeft", "ArrowRight", "Space", "PageDown", "PageUp", "Shift+Space", "End", "PageDown", "Home"];
  assert.deepEqual(await afterEach(page, keys), [1, 2, 3, 4, 3, 2, last, last, 1]);
  await page.keyboard.press("b");
  assert.ok(!(await page.locator(".slide.current").isVisible()));
  assert.deepEqual(await afterEach(page, ["PageDown"]), [1]);
  assert.ok(await page.locator(".slide.current").isVisible());
});

deckTest("each slide has an address, and so has what is on it", async (page) => {
  await afterEach(page, ["ArrowRight"]);
  assert.match(page.url(), /#2$/);
  await page.reload();
  assert.deepEqual(await shown(page), [2]);
  await goTo(page, "fig-path");
  assert.deepEqual(await shown(page), [FIGURE]);
});

deckTest("arrow keys on a focused slider move the slider; a clicker still turns the slide", async (page) => {
  await goTo(page, FIGURE);
  const state = () => Promise.all([page.locator(".readouts dd").innerText(), page.locator(".stage").innerHTML()]);
  const before = await state();
  await page.locator(".control input").focus();
  assert.deepEqual(await afterEach(page, ["ArrowRight"]), [FIGURE]);
  const moved = await state();
  assert.ok(Number(moved[0]) < Number(before[0]) && moved[1] !== before[1]);
  assert.deepEqual(await afterEach(page, ["PageDown", "ArrowLeft"]), [EXERCISE, FIGURE]);
});

deckTest("a solution is covered, and counts as one slide, until S reveals it", async (page) => {
  await goTo(page, EXERCISE);
  const parts = await page.locator(".slide[data-answer]").count();
  assert.ok(parts > 1);
  assert.deepEqual(await afterEach(page, ["ArrowRight", "ArrowRight", "ArrowLeft"]), [SOLUTION, SOLUTION + parts, SOLUTION]);
  assert.doesNotMatch(await onScreen(page), /floor is flat/);
  await page.keyboard.press("s");
  assert.match(await onScreen(page), /floor is flat/);
  assert.deepEqual(await afterEach(page, ["ArrowRight", "s"]), [SOLUTION + 1, SOLUTION]);
  assert.doesNotMatch(await onScreen(page), /floor is flat/);
});

deckTest("the overview shows every slide but no solution, and leads to one", async (page) => {
  await page.keyboard.press("o");
  assert.equal((await shown(page)).length, await page.locator(".slide").count());
  assert.doesNotMatch(await page.locator("main").innerText(), /floor is flat/);
  assert.deepEqual((await afterEach(page, ["ArrowRight", "Enter"])).at(-1), 2);
  await page.keyboard.press("o");
  await page.locator(".slide").nth(EXERCISE - 1).click();
  assert.deepEqual(await shown(page), [EXERCISE]);
});

deckTest("F fills the screen", async (page) => {
  await page.keyboard.press("f");
  await page.waitForFunction(() => document.fullscreenElement === document.documentElement);
});

deckTest("the speaker's window has the notes, follows the deck, and drives it", async (page) => {
  const [speaker] = await Promise.all([page.waitForEvent("popup"), page.keyboard.press("n")]);
  await goTo(page, FIGURE);
  assert.match(await speaker.locator("body > .speech").innerText(), /Tell them about the fog/);
  assert.match(await speaker.locator(".view").nth(1).innerText(), /Why so slow/);
  assert.doesNotMatch(await onScreen(page), /fog/);
  await speaker.keyboard.press("ArrowRight");
  assert.deepEqual(await shown(page), [EXERCISE]);
});

deckTest("a swipe turns the slide, unless it starts on a slider", async (page) => {
  const swipe = async ({ x, y }, across) => {
    await touch(page, { x, y }, { x: x + across, y });
    return (await shown(page))[0];
  };
  const middle = { x: 400, y: 60 };
  assert.deepEqual([await swipe(middle, -150), await swipe(middle, 150), await swipe(middle, -20)], [2, 1, 1]);
  await goTo(page, FIGURE);
  const { x, y, width, height } = await page.locator(".control input").boundingBox();
  assert.equal(await swipe({ x: x + width / 2, y: y + height / 2 }, -80), FIGURE);
}, { hasTouch: true, viewport: { width: 800, height: 400 } });

/** Runs in the page. The slides on which something reaches into the margin, or has had to shrink much. */
async function overflowing() {
  const faults = [];
  for (const [index, slide] of [...document.querySelectorAll(".slide")].entries()) {
    slide.classList.add("revealed");
    await new Promise((moved) => (location.hash = index + 1) && setTimeout(moved, 40));
    const frame = slide.getBoundingClientRect();
    const boxes = [...slide.querySelectorAll("header > *, .matter :is(p, li, math, table, svg, img, form, figcaption)")].map((part) => part.getBoundingClientRect());
    const margin = frame.width / 30;
    const isOutside = (box) => box.width > 0 && (box.left < frame.left + margin || box.right > frame.right - margin || box.bottom > frame.bottom - margin);
    if (boxes.some(isOutside) || Number(slide.querySelector(".matter").style.zoom || 1) < 0.85) faults.push(index + 1);
  }
  return faults;
}

for (const file of [DECK, ...chapterPages().map((chapter) => join(ROOT, "report/slides", basename(chapter)))]) {
  deckTest(`${basename(file)}: nothing overflows, and axe-core finds nothing serious`, async (page) => {
    assert.deepEqual(await page.evaluate(overflowing), []);
    await goTo(page, await page.locator(".slide:has(.control) figure").first().getAttribute("id"));
    // The buttons fade when the pointer rests, unless it rests on them.
    await page.locator(".deck-buttons").hover();
    await page.waitForFunction(() => getComputedStyle(document.querySelector(".deck-buttons")).opacity === "1");
    assert.deepEqual(await accessibilityFaults(page), []);
  }, {}, file);
}
