// The CSV of a figure that has been moved. A page cannot hold the numbers of every frame, so curves are read back from
// the drawing, and each such row says so.

/**
 * @typedef {{ends: number[], holds: string, names: string[] | null}} GuideAxis
 * @typedef {{mark: string, label: string | null, faint: boolean, rows: string[][] | null}} GuideLayer
 * @typedef {{frame: number[] | null, x: GuideAxis, y: GuideAxis, layers: GuideLayer[]}} GuidePanel
 * @typedef {{x: number, y: number}} Spot
 * @typedef {Record<string, string | number | undefined>} CsvRow
 */

const CSV_HEADS = ["panel", "layer", "mark", "label", "step", "x", "y", "low", "high", "z", "x_end", "note"];

/** @type {(text: string) => CsvRow[]} */
function parseCsv(text) {
  /** @type {string[][]} */
  const lines = [[]];
  for (const [, quoted, plain, end] of text.matchAll(/(?:"((?:[^"]|"")*)"|([^,\n]*))([,\n])/g)) {
    lines.at(-1)?.push(plain ?? quoted.replaceAll('""', '"'));
    if (end === "\n") lines.push([]);
  }
  return lines.slice(1, -1).map((cells) => Object.fromEntries(lines[0].map((head, column) => [head, cells[column]])));
}

/** @type {(axis: GuideAxis, at: number, from: number, to: number) => string | number} To the digits that the drawing holds. */
function axisValue({ ends: [first, last], holds, names }, at, from, to) {
  const grain = (last - first) / (to - from);
  const place = first + (at - from) * grain;
  if (names) return names[Math.round(place)] ?? "";
  if (holds === "dates" || holds === "times of day") {
    return new Date(1000 * place).toISOString().slice(holds === "dates" ? 0 : 11, 19).replace("T", " ");
  }
  const [value, error] = holds === "logarithms" ? [10 ** place, 10 ** place * Math.LN10 * grain] : [place, grain];
  const digits = Math.floor(Math.log10(Math.abs(value))) - Math.floor(Math.log10(Math.abs(error))) + 1;
  return digits > 0 ? Number(value.toPrecision(Math.min(digits, 17))) : 0;
}

/**
 * The corners of each shape in a path; a ring has only its centre.
 * @param {string} data
 */
function shapesOf(data) {
  let pen = { x: 0, y: 0 };
  return data.split(/(?=m)/).map((shape) => {
    const [outline, arc] = shape.split("a");
    const corners = playPoints(outline).map(({ x, y }) => ({ x: x + pen.x, y: y + pen.y }));
    pen = corners[shape.endsWith("z") ? 0 : corners.length - 1];
    return arc ? [{ x: pen.x + parseInt(arc), y: pen.y }] : corners;
  });
}

/** @type {(corners: Spot[]) => Spot} A disc is a stroke of one unit from its centre, hence the rounding down. */
function centreOf(corners) {
  const middle = (/** @type {"x" | "y"} */ side) => Math.trunc(corners.reduce((sum, at) => sum + at[side], 0) / corners.length + 0.49);
  return { x: middle("x"), y: middle("y") };
}

/** @type {(shaft: Spot[], heads: Spot[][]) => Spot[]} Tail and tip. A shaft ends in the notch of the next head, unless it is cut off. */
function arrowOf([tail, end = tail], heads) {
  const hasHead = heads.length > 0 && Math.hypot(heads[0][2].x - end.x, heads[0][2].y - end.y) < 11;
  return [tail, (hasHead && heads.shift()?.[0]) || end];
}

/**
 * @param {string} markup One layer.
 * @param {string} mark
 * @param {GuidePanel} panel
 * @returns {CsvRow[]} With an empty one at each gap.
 */
function traceLayer(markup, mark, { frame, x, y }) {
  const [left, top, right, bottom] = /** @type {number[]} */ (frame);
  const layer = Object.assign(document.createElement("template"), { innerHTML: `<svg>${markup}</svg>` }).content;
  const paths = all("svg > g > path", layer);
  const [path] = paths;
  if (!path) return [{}];
  const [shapes, heads = []] = paths.map((own) => shapesOf(own.getAttribute("d") ?? ""));
  let stretches = shapes;
  if (mark === "points") stretches = [shapes.map(centreOf)];
  if (mark === "arrow") stretches = [shapes.flatMap((shaft) => arrowOf(shaft, heads))];
  const steps = (path.dataset.steps ? playSteps(path.dataset.steps) : []).values();
  /** @param {Spot} at */
  const row = (at) => ({ step: steps.next().value, x: axisValue(x, at.x, left, right), y: axisValue(y, at.y, bottom, top) });
  return stretches.flatMap((stretch) => [{}, ...stretch.map(row)]).slice(1);
}

/** @type {(frame: Frame, film: Film) => string} With the columns and the order of the printed setting's. */
function csvOfFrame({ command, panels: parts = [], guide = 0 }, { fragments, csv }) {
  /** @type {{name: string, unchanged: number[][], panels: GuidePanel[]}} */
  const { name, unchanged, panels } = JSON.parse(fragments[guide]);
  const [printed, exact] = [parseCsv(csv ?? ""), `for the exact numbers: ${command} --csv ${name}`];
  const layers = panels.flatMap((panel, across) => panel.layers.map((layer, index) => ({ ...layer, across, index })));
  const rows = layers.sort((a, b) => Number(a.faint) - Number(b.faint)).flatMap(({ mark, label, rows, across, index }) => {
    const own = () => {
      if (rows) return rows.map((cells) => Object.fromEntries(cells.map((cell, column) => [CSV_HEADS[column + 4], cell])));
      if (unchanged[across].includes(index)) return printed.filter(({ panel = 1, layer }) => +panel === across + 1 && Number(layer) === index + 1);
      if (label === null) return [];
      if (!panels[across].frame || !["line", "points", "arrow", "band"].includes(mark)) return [{ note: `left out; ${exact}` }];
      const note = `${mark === "band" ? "outline " : ""}read off the drawing: thinned, rounded and cut at the frame`;
      // The axes and their labels come before the layers.
      const traced = traceLayer(fragments[parts[across][index + 2]], mark, panels[across]);
      return traced.map((row, count) => ({ ...row, note: count ? note : `${note}; ${exact}` }));
    };
    return own().map((row) => /** @type {CsvRow} */ ({ label, ...row, panel: panels.length > 1 ? across + 1 : "", layer: index + 1, mark }));
  });
  const heads = CSV_HEADS.filter((head) => "xy".includes(head) || rows.some((row) => (row[head] ?? "") !== ""));
  const cell = (/** @type {string} */ text) => (/[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
  return [heads, ...rows.map((row) => heads.map((head) => cell(String(row[head] ?? ""))))].map((cells) => `${cells}\n`).join("");
}
