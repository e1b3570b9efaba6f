// The site, from a disk and under a sub-path of a server; and the search, there and in the one-file book.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { after } from "node:test";

import { PHONE, testPage } from "./browsers.mjs";
import { accessibilityFaults, sidewaysScroll } from "./reader.mjs";
import { buildFixture } from "./support.mjs";

const options = ["--format", "html,site", "--edition", "student"];
const project = await buildFixture("lecture", options);
const SITE = join(project, "report/student/site");
const SUB_PATH = "/courses/descent/";
const TYPES = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript" };

const server = createServer(async ({ url }, response) => {
  const file = url.startsWith(SUB_PATH) && (await readFile(join(SITE, decodeURI(url.slice(SUB_PATH.length)))).catch(() => null));
  response.writeHead(file ? 200 : 404, { "Content-Type": TYPES[extname(url)] ?? "application/octet-stream" }).end(file || "");
});
await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
after(() => server.close());

const PLACES = { "from a disk": `${SITE}/`, "under a sub-path": `http://127.0.0.1:${server.address().port}${SUB_PATH}` };

const pageTest = (title, location, body, options) => testPage(title, location, body, { fetches: true, ...options });

/** Types into the search box, and resolves to the text of each result. */
async function search(page, words) {
  await page.keyboard.press("Escape");
  await page.keyboard.press("/");
  await page.keyboard.type(words);
  await page.waitForSelector('.search [role="option"], .search > p:not(:empty)');
  return page.getByRole("option").allInnerTexts();
}

for (const [how, folder] of Object.entries(PLACES)) {
  pageTest(`${how}, frames are fetched when a slider is touched, and not before`, `${folder}first.html`, async (page, { requests }) => {
    // Firefox does not report what it reads from a disk, but each file comes by a script element.
    const fetched = () => page.locator('script:is([src*="frames-"], [src*="search"])').count();
    const before = await page.locator(".readouts dd").innerText();
    assert.deepEqual([await fetched(), requests.filter((url) => /frames-|search/.test(url))], [0, []]);
    assert.ok(await page.evaluate(() => [...document.fonts].some(({ status }) => status === "loaded")));
    await page.locator(".control input").press("ArrowRight");
    await page.waitForFunction((before) => document.querySelector(".readouts dd").innerText !== before, before);
    assert.equal(await fetched(), 1);
    await page.locator("p .value").first().focus();
    assert.match(await page.getByRole("tooltip").innerText(), /bowl\.steps/);
  });

  pageTest(`${how}, the landing page leads to a chapter, and that to its slides`, `${folder}index.html`, async (page) => {
    await page.getByRole("link", { name: "Second", exact: true }).click();
    await page.getByRole("link", { name: "Slides", exact: true }).click();
    assert.match(await page.locator(".slide.current").innerText(), /Second/);
  });
}

const SEARCHABLE = { ...PLACES, "in the one-file book": join(project, "report/student/") };
for (const [how, folder] of Object.entries(SEARCHABLE)) {
  pageTest(`${how}, the keyboard alone finds a paragraph and goes to it`, `${folder}index.html`, async (page) => {
    assert.equal((await search(page, "ZEBRA end")).length, 1);
    await page.keyboard.press("Enter");
    await page.waitForSelector("p.found");
    assert.match(page.url(), /#bounds$/);
    const { y } = await page.getByText("A zebra stands").and(page.locator(":focus")).boundingBox();
    assert.ok(0 < y && y < page.viewportSize().height);
  });
}

pageTest("headings come before captions and text; accents and markup are no obstacle", `${PLACES["under a sub-path"]}first.html`, async (page) => {
  assert.deepEqual((await search(page, "bound")).map((text) => /2\.1 Bounds$|A caption|Cramér/.exec(text)?.[0]), ["2.1 Bounds", "A caption", "Cramér"]);
  assert.deepEqual(await accessibilityFaults(page), []);
  assert.match((await search(page, "cramer <img"))[0], /<img src=x onerror/);
  assert.equal(await page.locator(".search img").count(), 0);
  assert.deepEqual(await search(page, "floor is flat"), []);
  await search(page, "bound");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await page.waitForURL(/second%20part\.html#fig-progress$/);
});

for (const name of ["index", "first"]) {
  pageTest(`${name}.html fits a phone, and axe-core finds nothing serious`, `${PLACES["under a sub-path"]}${name}.html`, async (page) => {
    assert.equal(await sidewaysScroll(page), 0);
    assert.deepEqual(await accessibilityFaults(page), []);
  }, PHONE);
}
