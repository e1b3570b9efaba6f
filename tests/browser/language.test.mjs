// Languages with long words.

import assert from "node:assert/strict";
import { appendFileSync, cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { PHONE, testPage } from "./browsers.mjs";
import { layoutFaults } from "./layout.mjs";
import { unfoldAll } from "./reader.mjs";
import { companion, scratchFolder } from "./support.mjs";

const WORD = "Wahrscheinlichkeitsdichtefunktion";

/** The project with every kind of control, in another language and with long words of its own. */
async function translated(language) {
  const folder = scratchFolder();
  cpSync(join(import.meta.dirname, "fixture"), folder, { recursive: true });
  const settings = join(folder, "companion.toml");
  writeFileSync(settings, `language = "${language}"\ndecimal_comma = true\n${readFileSync(settings, "utf8")}`);
  appendFileSync(join(folder, "controls.md"), `\n## Die ${WORD}sschätzung {#sec-long}\n\nWir betrachten die ${WORD} hier.\n`);
  await companion(folder, "build", "--format", "html");
  return join(folder, "report/controls.html");
}

const pages = { de: await translated("de"), ru: await translated("ru") };

for (const [language, file] of Object.entries(pages)) {
  testPage(`${language}: the words of the text and of the controls fit a phone`, file, async (page) => {
    await unfoldAll(page);
    assert.deepEqual(await layoutFaults(page), []);
  }, PHONE);
}

// Debian's Chromium has no dictionaries to hyphenate by.
testPage("a long German word is hyphenated", pages.de, async (page) => {
  const lines = await page.locator("#sec-long + p").evaluate(({ firstChild: text }, word) => {
    const range = new Range();
    range.setStart(text, text.data.indexOf(word));
    range.setEnd(text, text.data.indexOf(word) + word.length);
    return new Set([...range.getClientRects()].map(({ top }) => top)).size;
  }, WORD);
  assert.equal(lines, 2);
}, { ...PHONE, browsers: ["firefox"] });
