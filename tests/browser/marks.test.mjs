// Every mark, in the gallery's page: on a phone, in both themes, and under its controls.

import assert from "node:assert/strict";
import { basename, join } from "node:path";

import { drag, PHONE, tap, testPage } from "./browsers.mjs";
import * as reader from "./reader.mjs";
import { buildFixture } from "./support.mjs";

const file = join(await buildFixture("../../examples/gallery"), "report/gallery.html");

/** Runs in the page. Each piece of text in a plot, with its size on the screen and whether it is a script. */
function textSizes() {
  const shown = [...document.querySelectorAll("svg.plot")].filter((svg) => svg.checkVisibility());
  return shown.flatMap((svg) => {
    const scale = svg.getBoundingClientRect().width / svg.viewBox.baseVal.width;
    const size = (element) => Number(element.closest("[font-size]").getAttribute("font-size"));
    return [...svg.querySelectorAll("text, tspan")].map((text) => {
      return { text: text.textContent, px: scale * size(text), isScript: size(text) < size(text.closest("text")) };
    });
  });
}

for (const location of [file, ...reader.chapterPages()]) {
  testPage(`${basename(location)}: at 360 px, text in plots has 11 px, and scripts have 9`, location, async (page) => {
    await reader.unfoldAll(page);
    const texts = await page.evaluate(textSizes);
    assert.ok(texts.length > 100 && texts.some(({ isScript }) => isScript));
    assert.deepEqual(texts.filter(({ px, isScript }) => px < (isScript ? 9 : 11)), []);
  }, PHONE);
}

/** Runs in the page. The contrast of each series' lines with the paper, as WCAG 2 defines it. */
function contrasts() {
  const luminance = (color) => {
    const linear = (byte) => (byte <= 10 ? byte / 3294 : ((byte / 255 + 0.055) / 1.055) ** 2.4);
    const [red, green, blue] = color.match(/[\d.]+/g).map(linear);
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  };
  const paper = luminance(getComputedStyle(document.documentElement).backgroundColor);
  const series = document.querySelectorAll('svg.plot > g[stroke][class]:not(.tint-contour)');
  return [...series].map((layer) => Math.exp(Math.abs(Math.log(luminance(getComputedStyle(layer).color) / paper))));
}

for (const colorScheme of ["light", "dark"]) {
  testPage(`in the ${colorScheme} theme every series stands out, to both ends of a colour scale`, file, async (page) => {
    const found = await page.evaluate(contrasts);
    assert.ok(found.length > 25 && Math.min(...found) > 2, String(found));
  }, { ...PHONE, colorScheme });
}

testPage("a finger on each slider moves the marks and leaves the axes", file, async (page) => {
  const exhibits = await page.locator(".exhibit:has(.control)").all();
  assert.equal(exhibits.length, 7);
  for (const exhibit of exhibits) {
    const parts = () => exhibit.locator(".stage svg.plot").first().evaluate((svg) => [...svg.children].map((part) => part.outerHTML));
    const slider = exhibit.locator('.control [type="range"]');
    await tap(slider, 0.98);
    const before = await parts();
    await drag(slider, 0.98, 0.02);
    const after = await parts();
    assert.equal(after[0], before[0]);
    assert.notDeepEqual(after.slice(2), before.slice(2));
  }
}, PHONE);

testPage("the loss beside a path is played with it, to the same step", file, async (page) => {
  const exhibit = page.locator(".exhibit:has(.panel + .panel)");
  await tap(exhibit.locator('.player [type="range"]'), 0.5);
  const step = Number(await exhibit.locator('.player [type="range"]').inputValue());
  assert.equal(await exhibit.locator(".play-head").count(), 2);
  const reached = await exhibit.locator("[data-step-span]").evaluate((path) => path.getBBox().width);
  await tap(exhibit.locator('.player [type="range"]'), 0.99);
  const whole = await exhibit.locator("[data-step-span]").evaluate((path) => path.getBBox().width);
  assert.ok(step > 10 && Math.abs((40 * reached) / whole - step) < 0.05, `${reached} of ${whole} at step ${step}`);
}, PHONE);
