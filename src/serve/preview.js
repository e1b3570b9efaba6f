// Added to each previewed page: brings it up to date in place when the notes change, and shows what the latest build had to say.
(() => {
  "use strict";

  /**
   * @typedef {object} Status
   * @property {number} serial
   * @property {string} version
   * @property {number | null} building
   * @property {[string, number] | null} running
   * @property {number} unfinished
   * @property {string[]} errors
   * @property {string[]} warnings
   */

  /** A quicker build is not announced, or the page would flicker at each save. */
  const LONG_SECONDS = 0.4;
  const RETRY_MS = 500;
  const STYLE = `
    :host { all: initial; }
    @media print { :host { display: none; } }
    details { position: fixed; inset: auto 0 0; z-index: 1000; max-height: 50vh; overflow: auto; color-scheme: dark;
      background: #1d1f24; color: #f2f2f2; border-top: 4px solid #e6a700; font: 15px/1.4 system-ui, sans-serif; }
    details.failed { border-color: #ff5c50; }
    summary { position: sticky; top: 0; padding: 0.5em 1em; background: inherit; font-weight: 600; cursor: pointer; }
    pre { margin: 0 1em 1em; overflow-x: auto; font: 13px/1.4 ui-monospace, monospace; }`;

  let version = document.currentScript?.dataset.version;
  /** @type {PageSource | undefined} */
  let source;

  /** Says whether it was done without a reload. */
  async function update() {
    const next = await fetchSource().catch(() => undefined);
    if (source && next && source.version === version && reword(source.pieces, next.pieces)) {
      [source, version] = [next, next.version];
      return true;
    }
    keepPlace();
    location.reload();
    return false;
  }

  /**
   * @param {string} tag
   * @param {string} textContent
   */
  const withText = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });

  const host = Object.assign(document.createElement("div"), { id: "companion:preview" });
  const panel = host.attachShadow({ mode: "open" });
  let shown = "";

  /**
   * @param {string} headline Empty when there is nothing to say.
   * @param {string[]} messages
   */
  function show(headline, messages = [], failed = false) {
    const wanted = JSON.stringify([headline, messages]);
    if (wanted === shown) return;
    shown = wanted;
    const box = Object.assign(document.createElement("details"), { open: true, className: failed ? "failed" : "" });
    box.append(withText("summary", headline), ...messages.map((message) => withText("pre", message)));
    panel.replaceChildren(...(headline ? [withText("style", STYLE), box] : []));
  }

  /** @param {Status} status */
  function activity({ running, unfinished }) {
    const task = unfinished ? `Drawing the frames of ${unfinished} chapter${unfinished > 1 ? "s" : ""}…` : "Building…";
    if (!running || running[1] < 1) return task;
    const [what, seconds] = running;
    return `${task} ${what} has been going for ${seconds < 120 ? `${seconds} s` : `${Math.floor(seconds / 60)} min`}.`;
  }

  /** @param {Status} status */
  function report(status) {
    const { building, errors, warnings, unfinished } = status;
    const messages = [...errors, ...warnings];
    if (building !== null && building > LONG_SECONDS) show(activity(status), unfinished ? messages : []);
    else if (errors.length) show(`The build failed.${version ? " This is the last good version." : ""}`, messages, true);
    else show(warnings.length ? "Built, with warnings." : "", messages);
  }

  /** The server holds each request until it has news, or for half a second. */
  async function listen() {
    if (document.querySelector("article")) source = await fetchSource().catch(() => undefined);
    for (let seen = ""; ; ) {
      try {
        const response = await fetch(`/.preview/status?${new URLSearchParams({ page: location.pathname, seen })}`);
        const status = /** @type {Status} */ (await response.json());
        if (status.version && status.version !== version && !(await update())) return;
        seen = String(status.serial);
        report(status);
      } catch {
        show("The preview has stopped. Run companion serve to go on.");
        await new Promise((later) => setTimeout(later, RETRY_MS));
      }
    }
  }

  host.role = "status";
  document.body.append(host);
  returnToPlace().finally(listen);
})();
