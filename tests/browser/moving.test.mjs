// Controls under a finger, a script's image, and what saving and printing make of a figure that has been moved.

import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import { PHONE, drag, tap, testPage, touch } from "./browsers.mjs";
import * as reader from "./reader.mjs";
import { ROOT, buildFixture, companion } from "./support.mjs";

const project = await buildFixture("moving", ["--format", "html", "--format", "site"]);
const file = join(project, "report/moving.html");

const radius = (page) => page.locator("#fig-disc output").textContent().then(Number);
const discShown = (page, figure = "#fig-disc .stage") =>
  page.locator(`${figure} img`).evaluate(async (image) => image.decode().then(() => image.naturalHeight / 2));

testPage("an image follows its slider in the room of the printed one, and one that cannot says so", file, async (page) => {
  const slider = page.locator('#fig-disc [type="range"]');
  const room = async () => (await page.locator("#fig-disc").boundingBox()).height;
  const before = await room();
  for (const [share, size] of [[0.99, 100], [0.01, 1]]) {
    await drag(slider, 0.4, share);
    const readout = await page.locator("#fig-disc dd").textContent();
    assert.deepEqual([await discShown(page), readout, await room()], [size, String(2 * size), before]);
  }
  assert.equal(await discShown(page, "#fig-held"), 40);
  assert.deepEqual(await page.locator(".stays:visible").evaluateAll((notes) => notes.map((note) => note.closest("figure").id)), ["fig-held"]);
  await tap(page.locator("#fig-disc .reset"));
  assert.equal(await discShown(page), 40);
}, PHONE);

testPage("each of a hundred stops can be reached with a finger", file, async (page) => {
  const [fewer, more] = await page.locator("#fig-disc .stepper button").all();
  await drag(page.locator('#fig-disc [type="range"]'), 0.4, 0.78);
  const near = await radius(page);
  assert.ok(Math.abs(near - 81) <= 4, `a drag came only to ${near}`);
  for (const [button, expected] of [[more, near + 1], [more, near + 2], [fewer, near + 1]]) {
    await tap(button);
    assert.deepEqual([await radius(page), await discShown(page)], [expected, expected]);
  }
  assert.ok((await more.boundingBox()).width >= 32);
  assert.equal(await page.locator("#fig-bowl .control .stepper").count(), 0);
  assert.deepEqual([await reader.sidewaysScroll(page), await reader.accessibilityFaults(page)], [0, []]);
}, PHONE);

testPage("the controls of stacked panels stay on the screen, with Play beside the path", file, async (page) => {
  const [path, controls] = [page.locator("#fig-bowl .panel:has([data-steps])").first(), page.locator("#fig-bowl .controls")];
  await path.evaluate((panel) => scrollBy(0, panel.getBoundingClientRect().top - 200));
  const pinned = await controls.boundingBox();
  const { y, height } = await path.boundingBox();
  assert.ok(Math.abs(pinned.y + pinned.height - PHONE.viewport.height) < 1 && y + height <= pinned.y, JSON.stringify([pinned, y, height]));
  const press = async (selector, share) => {
    const box = await controls.locator(selector).boundingBox();
    await touch(page, { x: box.x + share * box.width, y: box.y + box.height / 2 });
    assert.deepEqual(await controls.boundingBox(), pinned, selector);
    return page.locator(".is-moved #fig-bowl").count();
  };
  const slider = ".control input";
  assert.deepEqual([await press(slider, 0.95), await press(slider, 0.5), await press(slider, 0.05), await press(".reset", 0.5)], [1, 0, 1, 0]);
  await press(".play", 0.5);
  await path.locator(".play-head").first().waitFor({ state: "attached" });
}, PHONE);

testPage("however the reader reaches for the SVG, it is the figure as it stands", file, async (page) => {
  const figure = page.locator(".exhibit:has(#fig-bowl)");
  const link = figure.locator("a.svg");
  await figure.locator("summary").click();
  // The browser would go on to open a tab or a menu; this keeps the file that it would have been given.
  await link.evaluate((link) => {
    for (const type of ["auxclick", "contextmenu"]) {
      link.addEventListener(type, (event) => {
        event.preventDefault();
        window.saved = fetch(link.href).then((reply) => reply.text());
      });
    }
  });
  for (const [key, button] of [["End", "middle"], ["Home", "right"]]) {
    // The pointer is there before the figure moves.
    await link.hover();
    await figure.locator(".control input").press(key);
    await link.click({ button });
    const [saved, shown] = await figure.evaluate(async (root) => {
      const paths = (within) => [...within.querySelectorAll("path")].map((path) => path.getAttribute("d"));
      return [paths(new DOMParser().parseFromString(await window.saved, "image/svg+xml")), paths(root.querySelector(".stage"))];
    });
    assert.deepEqual(saved, shown);
  }
});

testPage("paper has whole paths at the printed setting, and the reader gets the paused ones back", file, async (page) => {
  const drawn = () => page.evaluate(() => (window.drawn = () => [...document.querySelectorAll(".stage path")].map((it) => it.getAttribute("d")).join())());
  const printed = await drawn();
  await page.locator("#fig-bowl .control input").press("End");
  for (const figure of ["#fig-still", "#fig-bowl"]) {
    await page.locator(`${figure} .player input`).press("Home");
    await page.keyboard.press("ArrowRight");
  }
  const paused = await drawn();
  await page.evaluate(() => addEventListener("beforeprint", () => (window.onPaper = window.drawn())));
  await page.pdf();
  assert.ok((await page.evaluate(() => window.onPaper)) === printed && paused !== printed);
  await page.waitForFunction((paused) => window.drawn() === paused, paused);
  await page.waitForURL(/\?bowl\.eta=1\.8$/);
});

testPage("in print an image gives way to its small multiples", file, async (page) => {
  await page.emulateMedia({ media: "print" });
  const shown = await page.locator("#fig-disc img:visible").evaluateAll((images) => images.map(({ alt }) => alt));
  assert.deepEqual(shown, ["the radius of the disc = 20: A disc.", "the radius of the disc = 60: A disc."]);
  assert.equal(await page.locator(".stays:visible").count(), 0);
}, { browsers: ["chromium"] });

testPage("a site fetches the frames that a sent address needs", join(project, "report/site/moving.html"), async (page) => {
  await page.goto(`${pathToFileURL(join(project, "report/site/moving.html"))}?disc.radius=81`);
  await page.locator("#fig-disc dd", { hasText: "162" }).waitFor();
  assert.deepEqual([await radius(page), await discShown(page), await page.locator(".is-ready").count()], [81, 81, 1]);
}, { fetches: true });

for (const script of ["explore.js", "cells.js"]) {
  const older = await buildFixture("fixture");
  cpSync(join(ROOT, "tests/released/scripts", script), join(older, "templates/theme", script));
  await companion(older, "build", "--format", "html");
  testPage(`a project's older ${script} still moves its figures`, join(older, "report/controls.html"), async (page) => {
    const tops = [];
    for (const name of ["high", "flat", "printed"]) {
      await page.locator("#fig-ramp").getByRole("radio", { name }).click();
      tops.push(await page.locator("#fig-ramp dd").first().textContent());
    }
    assert.deepEqual(tops, ["11", "3", "6"]);
  }, { browsers: ["chromium"] });
}
