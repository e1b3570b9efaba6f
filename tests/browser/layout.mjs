// Finds what is wrong with the layout of a page, from the boxes of its lines, formulas and pictures.

/** Runs in the page. Each fault is a sentence that names what has it. */
function findFaults() {
  const slack = 1.5;
  const root = document.documentElement;
  const faults = new Set();
  const name = (element) => `<${element.localName} class="${element.getAttribute("class") ?? ""}"> ${element.textContent.trim().slice(0, 30)}`;

  /** Each line of text, each part of a formula and each picture. */
  function* inkedBoxes() {
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const { data, parentElement: owner } = walker.currentNode;
      if (!data.trim() || owner.closest("math, svg, script, .skip, .copy-code") || !owner.checkVisibility({ visibilityProperty: true })) continue;
      const range = new Range();
      range.selectNode(walker.currentNode);
      // A line's box is taller than its letters.
      for (const { left, right, top, bottom, height } of range.getClientRects()) {
        yield { owner, left, right, top: top + height / 4, bottom: bottom - height / 4 };
      }
    }
    for (const owner of document.querySelectorAll("math > *, img")) {
      const { left, right, top, bottom } = owner.getBoundingClientRect();
      if (owner.checkVisibility()) yield { owner, left, right, top, bottom };
    }
  }

  /** Checks a box against all that holds it, and gives the part of it that is now in view. */
  function seenPart(box) {
    const seen = { ...box };
    for (let holder = box.owner.parentElement && box.owner; holder !== root; holder = holder.parentElement) {
      const { display, overflowX, overflowY, float } = getComputedStyle(holder);
      if (/^(inline|contents|table-)/.test(display) && overflowX === "visible" || holder.closest("math, img")) continue;
      const frame = holder.getBoundingClientRect();
      const right = overflowX === "auto" ? frame.left + holder.scrollWidth : frame.right;
      const bottom = overflowY === "auto" ? frame.top + holder.scrollHeight : frame.bottom;
      const isBeside = seen.left < frame.left - slack || seen.right > right + slack;
      if (isBeside && !seen.mayLieBeside) faults.add(`${name(box.owner)} sticks out of ${name(holder)}`);
      if (overflowY !== "visible" && (seen.top < frame.top - slack || seen.bottom > bottom + slack)) faults.add(`${name(box.owner)} is cut off`);
      if (overflowX !== "visible") [seen.left, seen.right] = [Math.max(seen.left, frame.left), Math.min(seen.right, frame.right)];
      if (overflowY !== "visible") [seen.top, seen.bottom] = [Math.max(seen.top, frame.top), Math.min(seen.bottom, frame.bottom)];
      if (seen.left >= seen.right || seen.top >= seen.bottom) return [];
      seen.mayLieBeside ||= isBeside || float === "right" || holder.matches(".contents, .back-matter > .exhibit");
    }
    if (seen.left < -slack || seen.right > root.clientWidth + slack) faults.add(`${name(box.owner)} leaves the window`);
    return [seen];
  }

  if (root.scrollWidth > root.clientWidth) faults.add(`the page scrolls sideways by ${root.scrollWidth - root.clientWidth} px`);
  const boxes = [...inkedBoxes()].flatMap(seenPart).sort((one, other) => one.top - other.top);
  boxes.forEach((box, index) => {
    for (let next = index + 1; boxes[next]?.top < box.bottom - slack; next++) {
      const other = boxes[next];
      const overlap = Math.min(box.right, other.right) - Math.max(box.left, other.left);
      // Within a formula, parts are set closely on purpose.
      const formula = box.owner.closest("math");
      if (overlap > 2 * slack && !formula?.contains(other.owner)) faults.add(`${name(box.owner)} overprints ${name(other.owner)}`);
    }
  });
  return [...faults];
}

/** What makes the page scroll sideways, leaves its column, is cut off with no way to scroll to it, or overprints. */
export async function layoutFaults(page) {
  await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
  return page.evaluate(findFaults);
}
