import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { COMPANION, companion, launchChromium, openPage, scratchFolder } from "./support.mjs";

const CHAPTER = "chapters/descent.md";

const browser = await launchChromium();
after(() => browser.close());

/** A new project, and a function that replaces text in one of its files. */
async function starter() {
  const folder = scratchFolder();
  await companion(folder, "new", ".");
  const edit = (name, old, replacement) => {
    const text = readFileSync(join(folder, name), "utf8");
    assert.ok(text.includes(old), old);
    writeFileSync(join(folder, name), text.replace(old, replacement));
  };
  return { folder, edit };
}

async function serve(context, folder) {
  const server = spawn(COMPANION, ["serve", "--port", "0"], { cwd: folder, stdio: ["ignore", "pipe", "ignore"] });
  context.after(() => server.kill());
  const [line] = await once(server.stdout, "data");
  const url = String(line).match(/http:\S+/)[0];
  let status;
  do status = await (await fetch(`${url}.preview/status`)).json();
  while (!status.version && !status.errors.length);
  return { server, url };
}

const notice = (page, text) => page.locator("#companion\\:preview").getByText(text);

test("a save reloads the page at the same place, with the same solution unfolded", async (context) => {
  const { folder, edit } = await starter();
  const { url } = await serve(context, folder);
  const { page, errors } = await openPage(browser, `${url}descent.html#eq-step`, { viewport: { width: 1400, height: 500 } });
  await page.locator("main summary", { hasText: "Solution" }).click();
  await page.evaluate(() => scrollTo({ top: document.documentElement.scrollHeight - 600, behavior: "instant" }));
  const top = await page.evaluate(() => scrollY);
  assert.ok(top > 500);

  edit(CHAPTER, "close to the edge", "near to the brink");
  await page.getByText("near to the brink").waitFor();
  await page.waitForFunction(() => history.scrollRestoration === "auto");
  assert.equal(await page.evaluate(() => scrollY), top);
  assert.deepEqual(errors, []);
});

test("errors and failed checks show as text over the last good version, and go when mended", async (context) => {
  const { folder, edit } = await starter();
  const { server, url } = await serve(context, folder);
  const { page } = await openPage(browser, url);
  await page.evaluate(() => (document.body.dataset.loaded = "once"));

  const fault = "{{ bowl.step }} <b hidden>bold";
  edit(CHAPTER, "{{ bowl.steps }}", fault);
  await notice(page, fault).first().waitFor();
  assert.equal(await notice(page, fault).count(), 2, "the unknown value and the open element, together");
  await notice(page, "This is the last good version.").waitFor();

  edit("companion.toml", "eta = 0.5", "eta = 0.6");
  await notice(page, "check failed: run `bowl`, value `steps`").waitFor();
  assert.match(await page.locator("main").innerText(), /It needs 162 steps/);

  edit(CHAPTER, fault, "{{ bowl.steps }}");
  edit("companion.toml", "eta = 0.6", "eta = 0.5");
  await page.locator("#companion\\:preview details").waitFor({ state: "detached" });
  assert.equal(await page.evaluate(() => document.body.dataset.loaded), "once");

  server.kill("SIGINT");
  await notice(page, "The preview has stopped.").waitFor();
});

test("the notes appear once a first build that failed is mended", async (context) => {
  const { folder, edit } = await starter();
  edit("companion.toml", "chapters =", "chapter =");
  const page = await browser.newPage();
  await page.goto((await serve(context, folder)).url);
  await notice(page, /companion\.toml:\d+/).waitFor();
  edit("companion.toml", "chapter =", "chapters =");
  await page.getByRole("heading", { name: "A narrow bowl" }).waitFor();
});

test("new words are put in without a reload, stay text, and can be searched for", async (context) => {
  const { folder, edit } = await starter();
  const { url } = await serve(context, folder);
  const { page, errors } = await openPage(browser, url);
  await page.waitForResponse(/\.preview\/status/);
  await page.evaluate(() => (document.body.dataset.loaded = "once"));
  edit(CHAPTER, "close to the edge", "near \\<b\\> & the brink");
  await page.getByText("near <b> & the brink").waitFor({ state: "attached" });
  assert.equal(await page.evaluate(() => document.body.dataset.loaded), "once");
  await page.keyboard.press("/");
  await page.keyboard.type("brink");
  await page.getByRole("option").first().waitFor();

  // The search has now read its index, which only a reload replaces.
  edit(CHAPTER, "the brink", "the verge");
  await page.waitForFunction(() => !document.body.dataset.loaded && document.body.textContent.includes("the verge"));
  assert.deepEqual(errors, []);
});

test("the page names a script that hangs, and follows a chapter that is renamed", async (context) => {
  const folder = scratchFolder();
  const write = (name, text) => writeFileSync(join(folder, name), text);
  const answer = (n) => `echo '{"values": {"n": ${n}}}'`;
  write("companion.toml", "title = 'T'\nchapters = '*.md'\nrun.count.command = ['sh', 'count.sh']");
  write("one.md", "# One\n\nWe count {{ count.n }}.");
  write("count.sh", answer(7));
  const { url } = await serve(context, folder);
  const { page } = await openPage(browser, `${url}one.html`);
  write("count.sh", "sleep 600");
  await notice(page, /Run `count` has been going for \d+ s/).waitFor();
  write("count.sh", answer(8));
  await page.getByText("We count 8").waitFor();
  renameSync(join(folder, "one.md"), join(folder, "first.md"));
  await page.waitForURL(/first/);
  await page.getByText("We count 8").waitFor();
});
