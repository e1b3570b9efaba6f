// Takes the README's two pictures from report/slides/: node tests/browser/pictures.mjs

import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { ROOT, launchChromium, openPage } from "./support.mjs";

const SECONDS_A_FRAME = 0.35;
const CAPTION_HEIGHT = 24;

/** Runs in the page. For each stop of the figure's first slider: its value, and the parts of each panel. */
function film(figure) {
  const [slider, panels] = [figure.querySelector("input"), [...figure.querySelectorAll("svg.plot")]];
  const frames = Array.from({ length: Number(slider.max) + 1 }, (_, stop) => {
    slider.value = stop;
    slider.dispatchEvent(new Event("input", { bubbles: true }));
    return { value: slider.ariaValueText, panels: panels.map((panel) => [...panel.children].map((part) => new XMLSerializer().serializeToString(part))) };
  });
  const [width, height, font] = ["width", "height", "font-family"].map((name) => panels[0].getAttribute(name));
  return { frames, width: Number(width), height: Number(height), font };
}

/** What all frames share is drawn once. A figure's own units are tenths of a px. */
function animated({ frames, width, height, font }) {
  const during = (index, markup) => {
    const values = frames.map((_, other) => (other === index ? "inline" : "none")).join(";");
    const animation = `<animate attributeName="display" values="${values}" dur="${frames.length * SECONDS_A_FRAME}s" repeatCount="indefinite"/>`;
    return `<g display="${index === frames.length >> 1 ? "inline" : "none"}">${animation}${markup}</g>\n`;
  };
  const panel = (first, at) => {
    const shared = first.filter((part) => frames.every(({ panels }) => panels[at].includes(part)));
    const moving = frames.map(({ panels }, index) => during(index, panels[at].filter((part) => !shared.includes(part)).join("")));
    return `<g transform="translate(${10 * width * at} ${10 * CAPTION_HEIGHT})">${shared.join("")}\n${moving.join("")}</g>`;
  };
  const [across, down] = [width * frames[0].panels.length, height + CAPTION_HEIGHT];
  const caption = ({ value }, index) => during(index, `<text x="${5 * across - 500}" y="180" font-size="170">step size η = ${value}</text>`);
  const size = `viewBox="0 0 ${10 * across} ${10 * down}" width="${across}" height="${down}"`;
  const body = frames.map(caption).join("") + frames[0].panels.map(panel).join("");
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="${font}" stroke-linecap="round" stroke-linejoin="round">
<rect width="100%" height="100%" fill="#fff"/>\n${body.replaceAll(' xmlns="http://www.w3.org/2000/svg"', "")}</svg>\n`;
}

const browser = await launchChromium();
const { page } = await openPage(browser, join(ROOT, "report/slides/downhill.html"), { viewport: { width: 1024, height: 576 } });
writeFileSync(join(ROOT, "docs/pictures/moving.svg"), animated(await page.$eval("#fig-step-size", film)));
await page.goto(`${page.url().split("#")[0]}#fig-valley`);
await page.screenshot({ path: join(ROOT, "docs/pictures/slide.png"), style: ".deck-buttons { display: none } .slide { box-shadow: inset 0 0 0 2px #ccc }" });
await browser.close();
