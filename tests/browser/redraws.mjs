// How long a page takes to redraw, in processor time of the renderer's main thread. Time spent waiting for a core does
// not count, and each move is given the least of its repeats, so other work on the machine does not decide the result.

const REPEATS = 3;
/** The slowest move is repeated until it has had this many, since noise can only add to a time. */
const REPEATS_OF_SLOWEST = 15;
const PLAYED_STEPS = 8;

/**
 * Runs in the page. Lists each stop of each control, reached from the stop before it, both with the other controls at
 * the printed setting and with them at the frame that holds the most markup; and some steps of each played path.
 */
async function listMoves(playedSteps) {
  const moves = [];
  for (const [exhibit, root] of [...document.querySelectorAll(".exhibit[data-frames]")].entries()) {
    const controls = [...root.querySelectorAll(".control")].map(({ dataset }) => dataset);
    const { frames, fragments } = await window.unpackData(root.dataset.frames);
    const sizes = frames.map(({ panels, parts }) => (panels?.flat() ?? parts ?? []).reduce((sum, part) => sum + fragments[part].length, 0));
    let frame = sizes.indexOf(Math.max(...sizes));
    const heaviest = [];
    for (const { stops } of controls.toReversed()) {
      heaviest.unshift(frame % stops);
      frame = Math.floor(frame / stops);
    }
    const name = root.dataset.run ?? root.querySelector("figure").id;
    for (const setting of [controls.map(({ printed }) => Number(printed)), heaviest]) {
      for (const [control, { stops, name: moved }] of controls.entries()) {
        for (let stop = 0; stop < stops; stop++) {
          const from = setting.with(control, stop ? stop - 1 : 1);
          moves.push({ where: `${name}, ${moved}`, exhibit, from, control, stop });
        }
      }
      for (let step = 0; step < playedSteps && root.querySelector(".player:not([hidden])"); step++) {
        moves.push({ where: `${name}, Play`, exhibit, from: setting, share: step / playedSteps });
      }
    }
  }
  return [...new Map(moves.map((move) => [JSON.stringify(move), move])).values()];
}

/** Runs in the page. `prepare` goes to where a move starts; each resolves once the frame has gone to the compositor. */
function addMover() {
  const painted = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const exhibits = document.querySelectorAll(".exhibit[data-frames]");
  const set = (control, stop) => {
    const input = control.querySelector("input, select");
    if (!input) return control.querySelector(".again").click();
    if (input.type === "radio") return control.querySelectorAll("input")[stop].click();
    if (input.type === "checkbox") input.checked = Number(input.value) === stop;
    else input.value = stop;
    input.dispatchEvent(new Event("input", { bubbles: true }));
  };
  window.mover = {
    async prepare({ exhibit, from }) {
      const root = exhibits[exhibit];
      root.scrollIntoView();
      root.querySelectorAll(".control").forEach((control, position) => set(control, from[position]));
      await painted();
      await painted();
    },
    make({ exhibit, control, stop, share }) {
      const player = exhibits[exhibit].querySelector(".player");
      if (share === undefined) set(exhibits[exhibit].querySelectorAll(".control")[control], stop);
      else set(player, Math.floor(share * player.querySelector("input").max));
      return painted();
    },
  };
}

/** Resolves to `{where, time}` for each move on a page in Chromium, in ms, from the quickest to the slowest. */
export async function timeRedraws(page) {
  await page.evaluate(() => document.querySelectorAll("details:has(.exhibit)").forEach((fold) => (fold.open = true)));
  await page.evaluate(addMover);
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable");
  const threadTime = async () => (await session.send("Performance.getMetrics")).metrics.find(({ name }) => name === "ThreadTime").value;
  const run = (method, move) => session.send("Runtime.evaluate", { expression: `mover.${method}(${JSON.stringify(move)})`, awaitPromise: true });
  let reached;
  const repeat = async (move) => {
    const { exhibit, from, control, stop } = move;
    if (reached !== `${exhibit} ${from}`) await run("prepare", move);
    reached = stop === undefined ? undefined : `${exhibit} ${from.with(control, stop)}`;
    const start = await threadTime();
    const { exceptionDetails } = await run("make", move);
    if (exceptionDetails) throw new Error(`${move.where}: ${exceptionDetails.exception.description}`);
    move.time = Math.min(move.time, 1000 * ((await threadTime()) - start));
    move.repeats++;
  };
  const moves = (await page.evaluate(listMoves, PLAYED_STEPS)).map((move) => ({ ...move, time: Infinity, repeats: 0 }));
  for (let round = 0; round < REPEATS; round++) {
    for (const move of moves) await repeat(move);
  }
  const slowest = () => moves.sort((a, b) => a.time - b.time).at(-1);
  while (slowest().repeats < REPEATS_OF_SLOWEST) await repeat(slowest());
  return moves;
}
