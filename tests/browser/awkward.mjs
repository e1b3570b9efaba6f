// Projects whose content is too long, too wide or too tall for its place. The same seed gives the same project.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** Any seven seeds in a row use them all. */
export const PAPERS = ["a4", "a5", "letter", "b5", "a3", "executive", "legal"];

const WORDS = "the a of step error falls with each gradient curvature momentum is small when valley and so".split(" ");
const TERMS = "Thermal Expansion Conductivity Young Modulus Density Melting Point Specific Heat Resistivity".split(" ");

/** Makes the pieces of one project, and collects the files that they need. */
class Author {
  /** @type {Record<string, string>} */
  files = {};
  runs = "";
  count = 0;

  /** @param {number} seed */
  constructor(seed) {
    this.state = seed;
  }

  /** A whole number from `least` to `most`, by the generator Mulberry32. */
  between(least, most) {
    this.state = (this.state + 0x6d2b79f5) | 0;
    let bits = Math.imul(this.state ^ (this.state >>> 15), this.state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return least + (((bits ^ (bits >>> 14)) >>> 0) % (most - least + 1));
  }

  pick = (choices) => choices[this.between(0, choices.length - 1)];
  some = (least, most, make) => Array.from({ length: this.between(least, most) }, (_, index) => make(index));
  name = (prefix) => `${prefix}${++this.count}`;

  words = (least, most) => this.some(least, most, () => this.pick(WORDS)).join(" ");
  joined = (least, most, glue) => this.some(least, most, () => this.pick(TERMS)).join(glue);
  digits = (least, most) => this.some(least, most, () => this.between(1, 9)).join("");
  number = () => `${this.pick(["", "-"])}${this.digits(1, 4)}.${this.digits(1, 3)}`;
  sum = (least, most) => this.some(least, most, (index) => `a_{${index}} x^{${index}}`).join(" + ");

  /** Running text that gives a line few places to break, or none. */
  phrases = {
    word: () => this.joined(4, 16, "").toLowerCase(),
    name: () => this.joined(3, 14, "_"),
    digits: () => this.digits(30, 120),
    address: () => `https://example.org/${this.joined(2, 5, "/")}?id=${this.digits(20, 90)}`,
    code: () => `\`${this.joined(3, 16, this.pick(["", "_", "."]))}\``,
    bold: () => `**${this.joined(4, 12, "").toUpperCase()}**`,
    sum: () => `$${this.sum(8, 24)}$`,
    root: () => `$\\sqrt{${this.sum(4, 20)}}$`,
    brackets: () => `$f\\left(${this.sum(4, 20)}\\right)$`,
  };

  phrase = () => this.pick(Object.values(this.phrases))();
  sentence = (phrase = this.phrase()) => `So ${this.words(1, 12)} ${phrase} ${this.words(1, 12)}.`;
  cell = () => this.pick([this.words(1, 20), this.phrase()]);
  caption = () => `${this.sentence()} And ${this.words(0, 60)}.`;

  box(width, height) {
    const file = `${this.name("picture")}.svg`;
    const size = `width="${width}" height="${height}"`;
    this.files[file] = `<svg xmlns="http://www.w3.org/2000/svg" ${size}><rect ${size} fill="#9bd"/></svg>`;
    return file;
  }

  picture(width, height) {
    const attributes = `#${this.name("fig-")} fig-alt="A box"${this.pick(["", " width=100%"])}`;
    return `![${this.caption()}](${this.box(width, height)}){${attributes}}`;
  }

  writtenTable(head, cell) {
    const rows = [head, head.map(() => "---"), ...this.some(2, 5, () => head.map((_, column) => cell(column)))];
    return `${rows.map((row) => `| ${row.join(" | ")} |`).join("\n")}\n\n: ${this.caption()} {#${this.name("tbl-")}}`;
  }

  dataTable(head, mostRows) {
    const run = this.name("data");
    const rows = [head, ...this.some(3, mostRows, () => head.map(this.number))];
    this.files[`${run}.csv`] = rows.map((row) => `${row.join(",")}\n`).join("");
    this.runs += `\n[run.${run}]\ndata = "${run}.csv"\nkeep_totals = true\n`;
    return `![${this.caption()}](table:${run}.data){#${this.name("tbl-")}}`;
  }

  code(options, glue) {
    const lines = this.some(1, 4, () => `${" ".repeat(4 * this.between(0, 3))}x = ${this.joined(3, 24, glue)}`);
    return `\`\`\`{.python${options}}\n${lines.join("\n")}\n\`\`\``;
  }

  /** Blocks that may stand anywhere. */
  blocks = [
    ...Object.values(this.phrases).map((phrase) => () => this.sentence(phrase())),
    () => this.code("", this.pick(["", "_", "."])),
    () => this.code(" code-line-numbers=true", this.pick(["", " + "])),
    () => `$$${this.sum(6, 30)}$$ {#${this.name("eq-")}}`,
    () => `$$\\begin{pmatrix} ${this.some(8, 20, this.number).join(" & ")} \\end{pmatrix}$$`,
    () => this.picture(this.between(1500, 4000), this.between(100, 600)),
    () => this.picture(this.between(100, 600), this.between(1500, 4000)),
    () => this.sentence(`![A box](${this.box(this.between(100, 2000), this.between(100, 2000))}){width=90%}`),
    () => this.dataTable(this.some(6, 14, (index) => `${this.joined(2, 3, "_")}_${index}`), 8),
    () => this.dataTable(this.some(10, 30, (index) => `c${index}`), 40),
    () => this.writtenTable(this.some(4, 12, () => this.joined(1, 4, " ")), this.number),
    () => this.writtenTable(this.some(2, 5, () => this.pick(TERMS)), this.cell),
  ];

  /** Blocks that stand only in the chapter itself. */
  outerBlocks = [
    () => `## Why ${this.words(8, 24)}`,
    () => `## On ${this.phrase()}`,
    () => `### On ${this.phrase()}^[${this.sentence()}]`,
    () => `A note.^[${this.sentence()} And ${this.words(0, 150)}.]`,
    () => this.some(4, 9, () => `See^[${this.sentence()} And ${this.words(10, 30)}.]`).join(" "),
  ];

  /** Places that are narrower than the column. */
  places = [
    (body) => `- An item.\n\n  - Within it:\n\n${body.replace(/^(?=.)/gm, "    ")}`,
    (body) => body.replace(/^/gm, "> "),
    (body) => `::: {.callout-note title="${this.joined(1, 12, this.pick([" ", ""]))}"}\n${body}\n:::`,
    (body) => `::: {#${this.name("exr-")}}\n${body}\n:::\n\n::: {.solution}\n${this.sentence()}\n:::`,
    (body) => `::: {.column-margin}\n${body}\n:::\n\nBeside ${this.words(20, 60)}.`,
    (body) => `:::: {layout-ncol=2}\n::: {}\n${body}\n:::\n\n::: {}\n${this.sentence()}\n:::\n::::`,
    (body) => `${this.joined(1, 8, "")}\n: Its meaning.\n\n${body.replace(/^(?=.)/gm, "  ")}`,
  ];

  /** Every kind of block once in the column and once in a narrower place, in any order. */
  chapter() {
    const placed = this.blocks.map((block) => () => this.pick(this.places)(block()));
    const waiting = [...this.blocks, ...this.outerBlocks, ...placed];
    const parts = [`# About ${this.pick([this.words(6, 16), this.phrases.word()])}`];
    while (waiting.length > 0) {
      const [block] = waiting.splice(this.between(0, waiting.length - 1), 1);
      parts.push(block(), `Then ${this.words(3, 50)}.`);
    }
    return `${parts.join("\n\n")}\n`;
  }
}

/**
 * Writes project number `seed` into `folder`. Its one chapter is built as report/awkward.html and report/awkward.pdf.
 * @param {string} folder
 * @param {number} seed
 */
export function writeAwkwardProject(folder, seed) {
  const author = new Author(seed);
  const chapter = author.chapter();
  const settings = [
    `title = "Notes on ${author.pick([author.words(2, 30), author.phrases.word()])}"`,
    `paper = "${PAPERS[seed % PAPERS.length]}"`,
    'chapters = ["awkward.md"]',
    author.runs,
  ];
  const files = { ...author.files, "awkward.md": chapter, "companion.toml": settings.join("\n") };
  mkdirSync(folder, { recursive: true });
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
}
