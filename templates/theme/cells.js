// Copies code, and moves what a cell shows. As with a plot, every setting was computed when the notes were built.

function setUpCopyButtons() {
  for (const listing of all(".listing")) {
    const code = all("code", listing)[0];
    const button = Object.assign(element("button", words.copy), { type: "button", className: "copy-code" });
    button.addEventListener("click", async () => {
      try {
        await navigator.clipboard.writeText(code.textContent ?? "");
        button.textContent = words.copied;
        setTimeout(() => (button.textContent = words.copy), 1500);
      } catch {
        // A page that is served without TLS has no clipboard, so the reader is left one key to press.
        getSelection()?.selectAllChildren(code);
      }
    });
    listing.append(button);
  }
}

setUpCopyButtons();
all(".exhibit[data-cell-frames]").forEach((root) => connect([new MovingExhibit(root)]));
