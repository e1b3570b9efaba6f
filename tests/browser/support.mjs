// What the browser tests share: the binary, scratch projects, and pages.

import { execFile } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";

import { chromium } from "playwright-core";

export const ROOT = resolve(import.meta.dirname, "../..");

/** A relative $COMPANION counts from the repository's root. */
export const COMPANION = resolve(ROOT, process.env.COMPANION ?? "target/debug/companion");

export const execute = promisify(execFile);

/** Runs the binary in `folder`. Resolves to `{stdout, stderr}`, and rejects if it fails. */
export function companion(folder, ...words) {
  return execute(COMPANION, words, { cwd: folder, maxBuffer: Infinity });
}

/** A new empty folder, removed when the process ends. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "companion é "));
  process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A scratch copy of the project in tests/browser/`name`, built with these options. */
export async function buildFixture(name, options = ["--format", "html"]) {
  const folder = scratchFolder();
  cpSync(join(import.meta.dirname, name), folder, { recursive: true });
  await companion(folder, "build", ...options);
  return folder;
}

/** The first program on PATH that has one of these names. */
export function onPath(...names) {
  const found = (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find(existsSync);
  if (!found) throw new Error(`these tests need ${names[0]} on PATH`);
  return found;
}

export function launchChromium() {
  const executablePath = onPath("chromium", "chromium-browser", "google-chrome");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/**
 * Opens a file or an http address, and waits until its figures can move. `options` are Playwright's, for `newPage`.
 * `errors` and `requests` go on filling as the page is used; going to a page does not count as a request.
 */
export async function openPage(browser, location, options = {}) {
  const url = location.startsWith("http://") ? location : pathToFileURL(location).href;
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 }, ...options });
  const [errors, requests] = [[], []];
  // Firefox lays a page out while it reads it, and complains of a formula that it has half read.
  page.on("pageerror", ({ message }) => message.startsWith("Incorrect number of children") || errors.push(message));
  page.on("console", (message) => ["error", "warning"].includes(message.type()) && errors.push(message.text()));
  const isPage = (request) => request.isNavigationRequest() && request.frame() === page.mainFrame();
  page.on("request", (request) => {
    if (!isPage(request) && !/^(data|blob):/.test(request.url())) requests.push(request.url());
  });
  await page.goto(url);
  if (options.javaScriptEnabled !== false) {
    await page.waitForSelector("html.ready", { state: "attached" });
    await page.evaluate(() => document.fonts.ready.then(() => {}));
  }
  return { page, errors, requests };
}
