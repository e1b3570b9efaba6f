// While the page is printed it is arranged as the PDF is: nothing folded, the solutions last, and nothing cut off.

/**
 * Moves a chapter's solutions under the heading that waits for them, and leaves a pointer where each stood.
 * @param {HTMLElement} heading
 * @returns {() => void} Puts them back.
 */
function gatherAnswers(heading) {
  const solutions = all(".box.solution", /** @type {Element} */ (heading.parentElement));
  const pointers = solutions.map((solution) => {
    const pointer = element("p", `${solution.querySelector("b")?.textContent}: ${words.at_chapter_end}`);
    solution.replaceWith(Object.assign(pointer, { className: "see-solution" }));
    return pointer;
  });
  heading.hidden = false;
  heading.after(...solutions);
  return () => {
    heading.hidden = true;
    pointers.forEach((pointer, index) => pointer.replaceWith(solutions[index]));
  };
}

/** Paper does not scroll, so each formula and table is told how far it has to shrink there. */
function fitToPaper() {
  const paperColumnInRem = 44;
  const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
  const column = all("main")[0].clientWidth;
  const boxes = all("main .scrolls:not(pre)").filter((box) => box.firstElementChild && box.scrollWidth > box.clientWidth);
  const factors = boxes.map((box) => ((paperColumnInRem * rem) / box.scrollWidth) * Math.min(1, box.clientWidth / column));
  boxes.forEach((box, index) => box.style.setProperty("--on-paper", String(Math.min(1, factors[index]))));
}

addEventListener("beforeprint", () => {
  if (document.querySelector(".is-printing")) return;
  document.body.classList.add("is-printing");
  const folded = all("details:is(.box, .folded-code):not([open])");
  folded.forEach((fold) => fold.toggleAttribute("open", true));
  fitToPaper();
  const restorers = all("h2.answers").map(gatherAnswers);
  const restore = () => {
    restorers.forEach((restorer) => restorer());
    folded.forEach((fold) => fold.toggleAttribute("open", false));
    document.body.classList.remove("is-printing");
  };
  addEventListener("afterprint", restore, { once: true });
});
