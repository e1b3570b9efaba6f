// Unpacks the data of a page: gzipped JSON in base64, each in a script element of its own.

/**
 * On a site the element is empty, and names the script that fills it.
 * @param {string} id
 * @returns {Promise<any>}
 */
async function unpackData(id) {
  const holder = /** @type {HTMLElement} */ (document.getElementById(id));
  const src = holder.dataset.file;
  if (src && !holder.textContent) {
    await new Promise((onload, fail) => {
      const onerror = () => fail(new Error(`${src} could not be loaded`));
      document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
    });
  }
  const packed = atob(holder.textContent ?? "");
  const bytes = new Uint8Array(packed.length);
  for (let index = 0; index < packed.length; index++) bytes[index] = packed.charCodeAt(index);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/**
 * Does `load` now or, if the page has to fetch the frames, when the reader first reaches for one of these exhibits.
 * A fetch that fails is tried again at the next touch.
 * @param {HTMLElement[]} roots
 * @param {() => Promise<unknown>} load
 */
async function loadWhenNeeded(roots, load) {
  if (!document.querySelector('script[id^="frames-"][data-file]')) return void (await load());
  /** @type {Promise<unknown> | undefined} */
  let loading;
  /** @param {Event} event */
  const begin = ({ target }) => {
    if (!(/** @type {Element} */ (target).closest(".controls, .reproduce"))) return;
    loading ??= load().catch((error) => {
      loading = undefined;
      roots.forEach((root) => all(".refusal", root)[0]?.replaceChildren(error.message));
    });
  };
  for (const type of ["pointerover", "focusin", "input", "click"]) roots.forEach((root) => root.addEventListener(type, begin));
}

// On a site, what there is to tell of each number is packed too.
all('.provenance[type="application/gzip"]').forEach(async (holder) => {
  holder.textContent = JSON.stringify(await unpackData(holder.id));
});
