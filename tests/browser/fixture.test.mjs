// A small project with every kind of control, and with markup in its values, labels and refusals.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { PHONE, testPage } from "./browsers.mjs";
import * as reader from "./reader.mjs";
import { buildFixture, companion } from "./support.mjs";

const project = await buildFixture("fixture");
const pageTest = (title, body, { file = "controls.html", ...options } = {}) => testPage(title, join(project, "report", file), body, options);
/** For a test that sets the page's media, downloads a file, or turns JavaScript off. */
const CHROMIUM = { browsers: ["chromium"] };

const slope = (page, figure = "#fig-ramp") => page.locator(`${figure} [data-name="slope"] input`);
const top = (page, figure = "#fig-ramp") => page.locator(`${figure} .readouts dd`).first().textContent();
const exhibit = (page, figure) => page.locator(`.exhibit:has(${figure})`);
const box = (page, selector) => page.locator(selector).first().boundingBox();

/** The tooltip's title and rows. */
function tooltip(page) {
  return page.getByRole("tooltip").evaluate((tip) => ({
    name: tip.querySelector("code").textContent,
    ...Object.fromEntries([...tip.querySelectorAll("dt")].map((term) => [term.textContent, term.nextSibling.textContent])),
  }));
}

for (const file of ["controls.html", "second part.html"]) {
  const body = async (page) => assert.notEqual(await reader.tryEveryControl(page, project), 0);
  pageTest(`${file}: at both ends of each control, the numbers are those of \`companion run\``, body, { file, ...CHROMIUM });
}

pageTest("each kind of control sets its own parameter, for all figures and tables of the run", async (page) => {
  const still = () => page.locator("#fig-still .stage").innerHTML();
  const before = await still();
  await slope(page).press("ArrowRight");
  assert.deepEqual([await top(page), await top(page, "#fig-pair"), await still()], ["9", "9", before]);
  assert.equal(await slope(page, "#fig-pair").getAttribute("aria-valuetext"), "3");
  await page.locator("#fig-pair").getByRole("checkbox", { name: "falling" }).press("Space");
  assert.equal(await page.locator("#tbl-heights tr:last-child td").nth(1).textContent(), "−9");
  const again = page.locator("#fig-ramp").getByRole("button", { name: "Draw again" });
  for (const seed of [2, 1]) {
    await again.press("Enter");
    assert.equal(await page.locator("#fig-ramp .readouts dd").last().textContent(), `</script><b>seed ${seed}`);
  }
  assert.equal(await page.locator("#sec-prose + p .value").first().textContent(), "6");
  assert.ok(await page.locator("#tbl-heights .moved").isVisible());
  await page.locator("#tbl-heights .reset").click();
  assert.deepEqual([await top(page), await page.locator(".moved:visible").count()], ["6", 0]);
});

pageTest("a preset moves its slider, also when it is chosen again", async (page) => {
  const high = page.locator("#fig-ramp").getByRole("radio", { name: "high" });
  await high.click();
  assert.deepEqual([await top(page), await slope(page).getAttribute("aria-valuetext")], ["11", "3"]);
  await slope(page).press("Home");
  assert.equal(await top(page), "5");
  await high.click();
  assert.equal(await top(page), "11");
  await high.press("ArrowLeft");
  assert.equal(await top(page), "3");
});

pageTest("the lit preset is the one that the figure shows", async (page) => {
  const state = () =>
    exhibit(page, "#fig-ramp").evaluate((root) => [
      root.querySelector('[type="radio"]:checked')?.ariaLabel,
      root.querySelector(".in-part")?.ariaLabel,
      root.classList.contains("is-moved"),
    ]);
  await page.locator("#fig-ramp").getByRole("radio", { name: "flat" }).click();
  assert.deepEqual(await state(), ["flat", undefined, true]);
  await slope(page).press("ArrowRight");
  assert.deepEqual(await state(), ["printed", undefined, false]);
  await page.locator("#fig-ramp").getByRole("checkbox").click();
  assert.deepEqual(await state(), [undefined, undefined, true]);
  await page.locator("#fig-ramp").getByRole("radio", { name: "printed" }).click();
  assert.deepEqual(await state(), ["printed", undefined, false]);
  await slope(page).press("ArrowRight");
  assert.deepEqual(await state(), [undefined, undefined, true]);
  await page.locator("#fig-ramp").getByRole("radio", { name: "high" }).click();
  await slope(page).press("ArrowLeft");
  assert.deepEqual([await state(), await top(page)], [[undefined, "high, b = 2", true], "8"]);
});

pageTest("every kind of control is kept in the address, through a reload and going back", async (page, { browser }) => {
  const commands = () => Promise.all(["#fig-ramp", "#fig-echo"].map((figure) => exhibit(page, figure).getAttribute("data-command")));
  const printed = await commands();
  await page.locator("#fig-ramp").getByRole("radio", { name: "high" }).click();
  await slope(page).press("ArrowLeft");
  await page.locator("#fig-ramp").getByRole("checkbox").press("Space");
  await page.locator("#fig-ramp .again").press("Enter");
  await page.getByRole("combobox").selectOption({ label: "</script><b>" });
  await page.getByRole("radio", { name: "loud" }).click();
  await page.waitForURL(/echo\.manner=loud/);
  const ramp = { "ramp.preset": "high", "ramp.slope": "2", "ramp.falling": "true", "ramp.seed": "2" };
  assert.deepEqual(Object.fromEntries(new URL(page.url()).searchParams), { ...ramp, "echo.word": "</script><b>", "echo.manner": "loud" });
  const moved = await commands();
  const awayAndBack = () => page.goto(new URL("index.html", page.url()).href).then(() => page.goBack());
  // Playwright waits in vain for a page that Firefox has kept alive.
  for (const leave of [() => page.reload(), ...(browser === "chromium" ? [awayAndBack] : [])]) {
    await leave();
    await page.waitForSelector("html.ready #fig-echo", { state: "attached" });
    assert.deepEqual([await commands(), await top(page)], [moved, "−4"]);
  }
  for (const figure of ["#fig-ramp", "#fig-echo"]) await page.locator(`${figure} .reset`).click();
  await page.waitForURL(/controls\.html$/);

  // A link from before the sliders were changed.
  await page.goto(`${page.url()}?ramp.slope=9&ramp.gone=1&ramp.preset=`);
  await page.waitForSelector("html.ready", { state: "attached" });
  assert.deepEqual(await commands(), printed);
});

pageTest("the command survives a shell, whatever the choice", async (page) => {
  for (const word of ["one", "two words", "it's", "</script><b>", "5", "$HOME"]) {
    await page.getByRole("combobox", { name: '"word" <b>' }).selectOption({ label: word });
    const { command, numbers } = await reader.stateOf(exhibit(page, "#fig-echo"));
    assert.deepEqual([numbers[0].text, (await reader.reproduce(command, project)).values.word], [word, word]);
  }
});

pageTest("a refused frame gives its reason and no stale number, and markup stays text", async (page) => {
  await slope(page).press("End");
  for (const figure of ["#fig-ramp", "#tbl-heights"]) {
    assert.equal(await page.locator(`${figure} .refusal`).textContent(), "too steep </script><b>to draw");
  }
  assert.equal(await top(page), "");
  assert.ok(await page.locator("#tbl-heights table").isHidden());
  assert.ok(await page.locator("#fig-ramp .play").isDisabled());
  await slope(page).press("ArrowLeft");
  assert.deepEqual([await top(page), await page.locator("#fig-ramp .refusal").textContent()], ["9", ""]);
  assert.equal(await page.locator("#tbl-heights td").last().textContent(), "</script><b>");
  assert.match(await page.locator("#fig-ramp .stage").textContent(), /<\/script><b>height.*ramp <\/svg><b>/s);
  assert.equal(await page.locator("b:not(figcaption > b, .box-title > b), i").count(), 0);
  assert.equal(await page.title(), "Every control · Fixture </script><b>");
});

pageTest("a path plays from its start, pauses, and ends whole", async (page) => {
  const figure = page.locator("#fig-ramp");
  const line = () => figure.locator(".stage [data-steps]").getAttribute("d");
  const whole = await line();
  await figure.getByRole("slider", { name: "Step" }).press("Home");
  await page.keyboard.press("ArrowRight");
  assert.match(await line(), /^M\d+ \d+L[\d.]+ [\d.]+$/);
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(60_000);
  await figure.getByRole("button", { name: "Play" }).press("Enter");
  await page.clock.runFor(250);
  await figure.getByRole("button", { name: "Pause" }).press("Enter");
  await page.clock.runFor(1000);
  assert.equal(await figure.locator(".player output").textContent(), "Step 2");
  await figure.getByRole("button", { name: "Play" }).press("Enter");
  await page.clock.runFor(1000);
  assert.deepEqual([await line(), await figure.locator(".play").textContent()], [whole, "Play"]);
  assert.ok(await page.locator("#fig-pair .play").isHidden());
});

pageTest("a number explains itself on hover and on focus, wherever it stands", async (page) => {
  const checked = { name: "ramp.top", "Full value": "6", Run: "ramp (sh ramp.sh)", Reference: "6" };
  for (const place of ["p > .value", "math .value", "#fig-ramp .readouts .value"]) {
    for (const action of ["hover", "focus"]) {
      await page.locator(place).first()[action]();
      const shown = await tooltip(page);
      assert.deepEqual({ ...shown, ...checked }, shown);
      assert.equal(shown.Source, "Three times two </script><b>");
      assert.match(shown.Tolerance, /0\.5/);
      assert.match(shown.Parameters, /slope = 2/);
      await page.keyboard.press("Escape");
      assert.equal(await page.getByRole("tooltip").count(), 0);
    }
  }
  await page.locator("p > .value").nth(1).focus();
  assert.equal((await tooltip(page))["Derived from"], "ramp.top");
  await slope(page).press("Home");
  const moved = { "Full value": "3", Run: "companion run run.ramp --set slope=1", Reference: "No reference value" };
  await page.locator("#fig-ramp .readouts .value").first().hover();
  assert.deepEqual(await tooltip(page), { name: "ramp.top", ...moved });
  await page.locator("#tbl-heights tr:last-child .value").nth(1).focus();
  assert.deepEqual(await tooltip(page), { name: "ramp.tables.heights.rows[1][1]", ...moved });
});

pageTest("arrow keys walk through a table, and Tab leaves it", async (page) => {
  await page.locator("#tbl-heights td .value").first().focus();
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("ArrowDown");
  assert.equal((await tooltip(page)).name, "ramp.tables.heights.rows[1][1]");
  await page.keyboard.press("Tab");
  assert.equal(await page.locator("#tbl-heights table :focus").count(), 0);
});

pageTest("the SVG is the figure as it stands, and the CSV of the printed setting is exact", async (page) => {
  const figure = exhibit(page, "#fig-pair");
  const download = async (link) => {
    const [file] = await Promise.all([page.waitForEvent("download"), figure.locator(link).press("Enter")]);
    return [file.suggestedFilename(), readFileSync(await file.path(), "utf8")];
  };
  await figure.getByText("Reproduce this figure").press("Enter");
  const { stdout } = await companion(project, "run", "ramp", "--csv", "pair");
  assert.deepEqual(await download("a.csv"), ["ramp-pair.csv", stdout]);
  await slope(page, "#fig-pair").press("Home");
  const [name, svg] = await download("a.svg");
  const [saved, shown] = await figure.evaluate((root, svg) => {
    const file = new DOMParser().parseFromString(svg, "image/svg+xml");
    const paths = (within) => [...within.querySelectorAll("path")].map((path) => path.getAttribute("d"));
    return [paths(file), paths(root.querySelector(".stage"))];
  }, svg);
  assert.deepEqual([name, saved], ["ramp-pair.svg", shown]);
}, CHROMIUM);

pageTest("figures follow the theme, and the reader's choice outlasts the page", async (page) => {
  const ink = () => page.locator(".stage .tint-ink").first().evaluate((it) => getComputedStyle(it).color);
  const light = await ink();
  await page.emulateMedia({ colorScheme: "dark" });
  const dark = await ink();
  assert.notEqual(dark, light);
  await page.getByRole("button", { name: "Dark theme", pressed: true }).press("Enter");
  await page.reload();
  assert.equal(await ink(), light);
}, CHROMIUM);

pageTest("a note stands in the margin, and on a phone after its paragraph", async (page) => {
  const [text, mark, note] = await Promise.all(["#sec-prose + p", ".note-mark", ".note"].map((it) => box(page, it)));
  assert.ok(note.x > text.x + text.width && Math.abs(note.y - mark.y) < 20);
  await page.setViewportSize(reader.PHONE);
  await page.waitForSelector("#sec-prose + p + .note");
  const [narrowText, narrowNote] = [await box(page, "#sec-prose + p"), await box(page, ".note")];
  assert.ok(narrowNote.y >= narrowText.y + narrowText.height && narrowNote.x === narrowText.x);
});

pageTest("a line never starts with the comma that follows a formula", async (page) => {
  const orphans = await page.locator("#sec-prose + p").evaluate((paragraph) => {
    const math = paragraph.querySelector("math");
    const comma = new Range();
    comma.selectNode(math.nextSibling);
    return Array.from({ length: 300 }, (_, extra) => 100 + extra).filter((width) => {
      paragraph.style.width = `${width}px`;
      return comma.getClientRects()[0].top > math.getBoundingClientRect().bottom - 5;
    });
  });
  assert.deepEqual(orphans, []);
});

pageTest("links lead from chapter to chapter and to the book", async (page) => {
  await page.locator('[rel="next"]').click();
  await page.getByRole("link", { name: /Section\s1\.1/ }).click();
  await page.waitForURL(/controls\.html#sec-prose$/);
  await page.locator("a.book").click();
  await page.getByRole("navigation").getByRole("link", { name: "A table alone" }).click();
  assert.match(await page.locator(":target").textContent(), /A table alone/);
});

pageTest("print shows the printed setting, and then gives the reader's back", async (page) => {
  await slope(page).press("Home");
  await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
  await page.emulateMedia({ media: "print" });
  await reader.assertFiguresStandAlone(page);
  assert.equal(await page.locator("#tbl-heights tr:last-child td").nth(1).textContent(), "6");
  await page.evaluate(() => dispatchEvent(new Event("afterprint")));
  assert.equal(await top(page), "3");
}, CHROMIUM);

pageTest(
  "without JavaScript small multiples stand in, with titles that a phone can read",
  async (page) => {
    await reader.assertFiguresStandAlone(page);
    const title = await page.locator("#fig-pair .unmoving text").filter({ hasText: /= 3/ }).boundingBox();
    assert.ok(title.height > 13 && title.x > 0 && title.x + title.width < reader.PHONE.width, JSON.stringify(title));
    assert.equal(await reader.sidewaysScroll(page), 0);
  },
  { ...PHONE, ...CHROMIUM, javaScriptEnabled: false },
);

for (const [colorScheme, device] of [["light", { viewport: { width: 1400, height: 900 } }], ["dark", PHONE]]) {
  const body = async (page) => {
    await reader.unfoldAll(page);
    await slope(page).first().press("End");
    await page.locator("p > .value").first().focus();
    assert.equal(await reader.sidewaysScroll(page), 0);
    assert.deepEqual(await reader.accessibilityFaults(page), []);
  };
  pageTest(`${colorScheme}, ${device.viewport.width} px: no sideways scroll and nothing serious for axe-core`, body, { ...device, ...CHROMIUM, colorScheme });
}
