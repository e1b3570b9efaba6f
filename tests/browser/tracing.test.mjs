// The CSV of a moved figure, against the exact one from the command that it names.

import assert from "node:assert/strict";
import { join } from "node:path";

import { testPage } from "./browsers.mjs";
import { buildFixture, companion } from "./support.mjs";

const project = await buildFixture("tracing");

/** The rows of each series, by its label. */
function series(csv) {
  const cells = (line) => line.split(/,(?=(?:[^"]*"[^"]*")*[^"]*$)/);
  const [heads, ...lines] = csv.trimEnd().split("\n").map(cells);
  const found = {};
  for (const row of lines.map((line) => Object.fromEntries(heads.map((head, column) => [head, line[column]])))) {
    (found[row.label] ??= []).push(row);
  }
  return found;
}

testPage("the CSV is of the setting shown, and says which rows are not exact", join(project, "report/tracing.html"), async (page) => {
  await page.locator(".control input").press("Home");
  await page.locator(".player input").press("Home");
  await page.locator(".reproduce summary").click();
  const link = page.getByRole("link", { name: "CSV", exact: true });
  await link.focus();
  const saved = series(await link.evaluate(({ href }) => fetch(href).then((reply) => reply.text())));
  const exact = series((await companion(project, "run", "run.marks", "--set", "a=2", "--csv", "all")).stdout);
  assert.deepEqual(Object.keys(saved), Object.keys(exact));
  assert.equal(Object.keys(saved).at(-1), "faint");

  const numbers = (rows) => rows.map(({ panel, layer, mark, x, y, note }) => [panel, layer, mark, x, y, note]);
  for (const label of ["rule", "steady", "faint", "bars"]) assert.deepEqual(numbers(saved[label]), numbers(exact[label]));
  assert.deepEqual(saved["heatmap 1"].map(({ note }) => note), ["left out; for the exact numbers: companion run run.marks --set a=2 --csv all"]);

  const line = '"a, ""b"""';
  const isNear = (text, truth, label, side) => {
    if (label !== "dated") return text === truth || Math.abs(text - truth) < 0.012;
    return side === "x" ? Math.abs(Date.parse(`${text}Z`) - Date.parse(truth)) < 3600_000 : Math.abs(text / truth - 1) < 0.02;
  };
  for (const label of [line, "'=discs", "rings", "stars", "arrows", "dated", "named"]) {
    assert.equal(saved[label].length, exact[label].length, label);
    saved[label].forEach((row, index) => {
      const truth = exact[label][index];
      assert.match(row.note, /read off the drawing: thinned/);
      if (truth.y === "") return assert.equal(row.y, "");
      assert.ok(["x", "y"].every((side) => isNear(row[side], truth[side], label, side)), JSON.stringify([row, truth]));
      assert.equal(row.step, truth.step);
    });
  }
});
