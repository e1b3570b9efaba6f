// Keeps what the reader has changed in the address, as `?key=value`, which leaves `#` to headings and slides.

const address = (() => {
  /** Browsers refuse a page that rewrites its address more often. */
  const leastIntervalMs = 350;
  let keys = new URLSearchParams(location.search);
  let [timer, lastWritten] = [0, -Infinity];
  const write = () => {
    [timer, lastWritten] = [0, performance.now()];
    const url = new URL(location.href);
    url.search = String(keys).replaceAll("%2C", ",");
    try {
      history.replaceState(history.state, "", url);
    } catch {
      // A viewer that shows the page from a blob has no address to keep anything in.
    }
  };
  /** @type {(() => void)[]} */
  const watchers = [];
  addEventListener("popstate", () => {
    // A link to a heading comes here too, perhaps before the last change was written.
    if (timer) return;
    const before = String(keys);
    keys = new URLSearchParams(location.search);
    if (String(keys) !== before) watchers.forEach((watcher) => watcher());
  });
  return {
    /** @param {string} key */
    get: (key) => keys.get(key),
    /** @type {(key: string, value: string | null) => void} Null takes the key out. */
    set(key, value) {
      if (value === keys.get(key)) return;
      if (value === null) keys.delete(key);
      else keys.set(key, value);
      const wait = lastWritten + leastIntervalMs - performance.now();
      if (wait > 0) timer ||= setTimeout(write, wait);
      else if (!timer) write();
    },
    /** @param {() => void} watcher Called now, and whenever Back or Forward brings other keys. */
    watch(watcher) {
      watchers.push(watcher);
      watcher();
    },
  };
})();
