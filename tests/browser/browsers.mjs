// Runs a test in Chromium and in Firefox, at a desk or on a phone. Playwright drives a stock Firefox through WebDriver
// BiDi, which has no print media and no permissions, and takes the colour scheme only as the browser starts.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";

import { firefox } from "playwright-core";

import { execute, launchChromium, onPath, openPage, scratchFolder } from "./support.mjs";

/** Options for a page: a small phone, with a finger and no mouse. */
export const PHONE = { viewport: { width: 360, height: 700 }, hasTouch: true };

/** Firefox looks up no name and uses no proxy, so it can reach only the tests' own servers on 127.0.0.1. */
const OFFLINE = { "network.dns.disabled": true, "network.trr.mode": 5, "network.proxy.type": 0 };

/** A coarse pointer that cannot hover, and scroll bars that take no room. */
const TOUCH = {
  "dom.w3c_touch_events.enabled": 1,
  "ui.primaryPointerCapabilities": 1,
  "ui.allPointerCapabilities": 1,
  "ui.useOverlayScrollbars": 1,
};

/** Playwright's own side of a page or a browser. It is not public, and package-lock.json pins the version. */
const inner = (object) => object._connection.toImpl(object);

async function launchFirefox({ hasTouch, colorScheme }) {
  const scheme = { "layout.css.prefers-color-scheme.content-override": colorScheme === "dark" ? 0 : 1 };
  const browser = await firefox.launch({
    channel: "moz-firefox",
    executablePath: onPath("firefox-esr", "firefox"),
    firefoxUserPrefs: { ...OFFLINE, ...scheme, ...(hasTouch && TOUCH) },
  });
  // Playwright opens each page with this command, which Firefox lacks. The preference above does its work.
  const session = inner(browser)._browserSession;
  const send = session.send.bind(session);
  session.send = async (method, params) => (method === "emulation.setMediaFeaturesOverride" ? {} : send(method, params));
  return browser;
}

const isFirefox = (page) => page.context().browser().browserType().name() === "firefox";

const running = new Map();
after(() => Promise.all([...running.values()].map(async (browser) => (await browser).close())));

/** The browser of this name, started at its first use. A Firefox serves only pages of one pointer and colour scheme. */
export function browserFor(name, { hasTouch = false, colorScheme = "light" } = {}) {
  const key = name === "firefox" ? `${name} ${hasTouch} ${colorScheme}` : name;
  if (!running.has(key)) running.set(key, name === "firefox" ? launchFirefox({ hasTouch, colorScheme }) : launchChromium());
  return running.get(key);
}

/**
 * Tests a fresh page in each of `browsers`. It must end with no error, and with no request unless it `fetches`.
 * `body` gets the page and `{browser, requests}`: the browser's name, and the addresses requested so far.
 * The other options are Playwright's, for `newPage`.
 */
export function testPage(title, location, body, { browsers = ["chromium", "firefox"], fetches = false, ...options } = {}) {
  for (const browser of browsers) {
    test(`${title} (${browser})`, async (t) => {
      const { page, errors, requests } = await openPage(await browserFor(browser, options), location, options);
      t.after(() => page.close());
      await body(page, { browser, requests });
      assert.deepEqual(errors, []);
      if (!fetches) assert.deepEqual(requests, []);
    });
  }
}

/**
 * Puts a finger down at the first point `{x, y}` of the window, moves it through the others, and lifts it.
 * In Firefox the page gets the same events, but a drag never scrolls it.
 */
export async function touch(page, ...points) {
  const [start, ...moves] = points.map(({ x, y }) => ({ x: Math.round(x), y: Math.round(y) }));
  if (isFirefox(page)) {
    const session = inner(page).delegate._session;
    const to = (point) => ({ type: "pointerMove", ...point });
    const actions = [to(start), { type: "pointerDown", button: 0 }, ...moves.map(to), { type: "pointerUp", button: 0 }];
    const finger = { type: "pointer", id: "finger", parameters: { pointerType: "touch" }, actions };
    await session.send("input.performActions", { context: session.sessionId, actions: [finger] });
  } else {
    const session = await page.context().newCDPSession(page);
    const send = (type, ...touchPoints) => session.send("Input.dispatchTouchEvent", { type, touchPoints });
    await send("touchStart", start);
    for (const point of moves) await send("touchMove", point);
    await send("touchEnd");
    await session.detach();
  }
  await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
}

/** Prints the page on A4, and gives the text there with single spaces. */
export async function printedText(page) {
  // Playwright hands Firefox inches where it expects centimetres.
  const scale = isFirefox(page) ? 2.54 : 1;
  const path = join(scratchFolder(), "page.pdf");
  const [width, height, edge] = [21, 29.7, 1].map((length) => `${length * scale}cm`);
  await page.pdf({ path, width, height, margin: { top: edge, right: edge, bottom: edge, left: edge } });
  return (await execute("pdftotext", ["-layout", path, "-"])).stdout.replace(/\s+/g, " ");
}

/** Touches an element at these shares of its width, halfway down. */
async function touchAcross(element, shares) {
  await element.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await element.boundingBox();
  await touch(element.page(), ...shares.map((share) => ({ x: x + share * width, y: y + height / 2 })));
}

/** Use this and not Playwright's `tap`, which does nothing in Firefox. */
export const tap = (element, share = 0.5) => touchAcross(element, [share]);

/** Drags a finger along an element, from one share of its width to another. */
export const drag = (element, from, to) => touchAcross(element, [0, 0.25, 0.5, 0.75, 1].map((part) => from + part * (to - from)));
