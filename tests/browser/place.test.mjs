// What a reload of the preview keeps, and a page that comes before its frames.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { COMPANION, launchChromium, openPage, scratchFolder } from "./support.mjs";

const browser = await launchChromium();
after(() => browser.close());

const prose = (name) => Array.from({ length: 12 }, (_, index) => `Paragraph ${name} ${index}.\n\n`).join("");
const exercise = (question, answer) => `::: {.exercise}\n${question}\n:::\n\n::: {.solution}\n${answer}\n:::\n\n`;
const cell = (word) => `\`\`\`{python}\n#| sliders: {n: [1, 2, 3]}\nn = 1\nprint("${word}", n)\n\`\`\`\n\n`;
const BOWL = "![A path beside its loss.](plot:bowl.progress)\n\n";
const DISC = "![A disc.](image:disc.shape)\n\n";
const STILL = "![A path with no controls.](plot:still.path)\n\n";

/** Previews a chapter over the runs in moving/. `save` replaces texts in it, and waits until the page is back in place. */
async function preview(context, chapter, address = "moving.html") {
  const folder = scratchFolder();
  cpSync(join(import.meta.dirname, "moving"), folder, { recursive: true });
  const [file, settings] = ["moving.md", "companion.toml"].map((name) => join(folder, name));
  writeFileSync(settings, `execute = true\n${readFileSync(settings, "utf8").replace("to = 100", "to = 100, step = 3")}`);
  writeFileSync(file, `# Places\n\n${chapter}`);
  const server = spawn(COMPANION, ["serve", "--port", "0"], { cwd: folder, stdio: ["ignore", "pipe", "ignore"] });
  context.after(() => server.kill());
  const url = String((await once(server.stdout, "data"))[0]).match(/http:\S+/)[0];
  /** The page's version, once it is another than `old` and has all its frames. */
  const versionAfter = async (old) => {
    let status = {};
    do status = await (await fetch(`${url}.preview/status?page=${address.split("#")[0]}&seen=${status.serial}`)).json();
    while (!status.errors.length && (status.version === old || status.building !== null));
    assert.deepEqual(status.errors, []);
    return status.version;
  };
  let version = await versionAfter("");
  const { page, errors } = await openPage(browser, url + address, { viewport: { width: 1400, height: 500 } });
  context.after(() => page.close());
  const save = async (...changes) => {
    writeFileSync(file, changes.reduce((text, change) => text.replace(...change), readFileSync(file, "utf8")));
    version = await versionAfter(version);
    const isBack = (wanted) => document.querySelector(`html.ready script[data-version="${wanted}"]`) && history.scrollRestoration === "auto";
    await page.waitForFunction(isBack, version);
  };
  return { page, errors, save };
}

const stepSize = (page) => page.getByRole("slider", { name: "step size" });
const command = (page) => page.locator('[data-run="bowl"]').getAttribute("data-command");
const topOf = (locator) => locator.evaluate((part) => part.getBoundingClientRect().top);
const unfolded = (page) => page.locator("details.solution[open] > p").allInnerTexts();

test("a figure and an exercise inserted above leave the slider, the folds and the reading place", async (context) => {
  const exercises = exercise("Why?", "Because.") + exercise("How?", "Slowly.");
  const { page, errors, save } = await preview(context, `${BOWL}${exercises}${prose("one")}${prose("two")}`);
  await page.locator(".solution summary").last().click();
  await page.locator(".reproduce summary").click();
  await stepSize(page).fill("2");
  const reading = page.getByText("Paragraph one 5.");
  await reading.evaluate((part) => part.scrollIntoView({ behavior: "instant" }));
  const top = await topOf(reading);

  await save([BOWL, DISC + BOWL + exercise("When?", "Later.")], ["Slowly.", "With care."]);
  assert.equal(await stepSize(page).inputValue(), "2");
  assert.match(await command(page), /eta=1\.8/);
  assert.deepEqual(await unfolded(page), ["With care."]);
  assert.deepEqual(await page.$$eval(".reproduce", (folds) => folds.map(({ open }) => open)), [false, true]);
  assert.ok(Math.abs((await topOf(reading)) - top) <= 1);

  await save([exercise("How?", "With care."), ""]);
  assert.deepEqual(await unfolded(page), []);
  assert.ok(Math.abs((await topOf(reading)) - top) <= 1);
  assert.deepEqual(errors, []);
});

test("a cell with no label keeps its slider when another is inserted above", async (context) => {
  const { page, errors, save } = await preview(context, cell("old"));
  await page.getByRole("slider").fill("2");
  await save(["```{python}", `${cell("new")}\`\`\`{python}`]);
  const shown = await page.locator(".cell-frame").allInnerTexts();
  assert.deepEqual(shown.map((text) => text.trim()), ["new 1", "old 3"]);
  assert.deepEqual(errors, []);
});

test("a deck stays on its slide when another is inserted before it", async (context) => {
  const { page, errors, save } = await preview(context, `## Paths\n\n${STILL}## Bowls\n\n${BOWL}`, "slides/moving.html");
  await page.keyboard.press("End");
  await save(["## Paths", `## Discs\n\n${DISC}## Paths`]);
  await page.locator('.slide.current [data-run="bowl"]').waitFor();
  assert.deepEqual(errors, []);
});

test("a page without frames is printed and disabled, and hands the sliders on to the next", async (context) => {
  const { page, errors, save } = await preview(context, `First.\n\n${BOWL}${DISC}${STILL}${cell("old")}`);
  const drawn = () => page.locator('[data-run="bowl"] .stage').innerHTML();
  const printed = await drawn();
  await stepSize(page).fill("2");
  await page.getByRole("slider", { name: "n", exact: true }).fill("1");

  await page.setViewportSize({ width: 390, height: 800 });
  await page.route(/moving\.html/, async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: (await response.text()).replace(/<script [^>]*id="frames-[^<]*<\/script>/g, "") });
  });
  await save(["First.", `Second.\n\n${cell("new")}`]);
  await page.locator(".dense .stepper").waitFor();
  assert.equal(await page.locator(".controls :enabled").count(), 0);
  assert.equal(await page.locator(".is-moved").count(), 0);
  assert.equal(await stepSize(page).inputValue(), "1");
  assert.equal(await drawn(), printed);

  await page.unrouteAll({ behavior: "wait" });
  await save(["Second.", "Third."]);
  assert.ok(await stepSize(page).isEnabled());
  assert.match(await command(page), /eta=1\.8/);
  assert.match(await page.locator(".cell-frame").last().innerText(), /old 2/);
  assert.deepEqual(errors, []);
});
