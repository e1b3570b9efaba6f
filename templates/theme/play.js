// Plays the lines of a figure step by step.
//
// A played layer is a <g data-last-step>. Its paths give the step of each of their points (data-steps) or markers
// (data-marker-steps), as the strides from one to the next, with "1*40" for forty ones. A line moves evenly between
// its points; where it crosses the edge of the frame, the step is a fraction. A line whose step grows evenly from left
// to right gives only its first and its last (data-step-span).

/** @typedef {{x: number, y: number, starts: boolean}} PlayPoint A point of a line, which may start a new stretch. */
/** @typedef {{whole: string, steps: number[], points: PlayPoint[], markers: string[], head?: SVGPathElement}} PlayTrack */

/** @type {WeakMap<Element, PlayTrack>} */
const playTracks = new WeakMap();

/**
 * The step at which the last of a figure's played lines ends, or 0 if it has none.
 * @param {SVGSVGElement} svg
 * @returns {number}
 */
function lastStep(svg) {
  const layers = [...svg.querySelectorAll("[data-last-step]")];
  return layers.reduce((last, layer) => Math.max(last, Number(layer.getAttribute("data-last-step"))), 0);
}

/**
 * Shows the played lines as far as `step`, each with a dot at its head; `null` shows them whole again.
 * @param {SVGSVGElement} svg
 * @param {number | null} step
 */
function showUpTo(svg, step) {
  for (const layer of svg.querySelectorAll("[data-last-step]")) {
    const reached = Math.min(step ?? Infinity, Number(layer.getAttribute("data-last-step")));
    for (const path of layer.querySelectorAll("[data-steps], [data-step-span], [data-marker-steps]")) {
      const track = playTrackOf(path);
      track.head?.remove();
      if (step === null) {
        path.setAttribute("d", track.whole);
      } else if (track.points.length) {
        showLineUpTo(path, track, reached);
      } else {
        path.setAttribute("d", track.markers.filter((_, index) => track.steps[index] <= reached).join(""));
      }
    }
  }
}

/**
 * @param {Element} path
 * @param {PlayTrack} track
 * @param {number} step
 */
function showLineUpTo(path, track, step) {
  const count = track.steps.findLastIndex((reached) => reached <= step) + 1;
  const shown = track.points.slice(0, count);
  const [last, next] = [track.points[count - 1], track.points[count]];
  let head = track.steps[count - 1] === step ? last : undefined;
  if (!head && last && next && !next.starts) {
    const share = (step - track.steps[count - 1]) / (track.steps[count] - track.steps[count - 1]);
    head = { x: last.x + share * (next.x - last.x), y: last.y + share * (next.y - last.y), starts: false };
    shown.push(head);
  }
  path.setAttribute("d", shown.map(({ x, y, starts }) => `${starts ? "M" : "L"}${x} ${y}`).join(""));
  // In a gap, or out of the frame, there is no head to show.
  if (head) {
    const extraWidth = 75;
    track.head ??= document.createElementNS("http://www.w3.org/2000/svg", "path");
    track.head.setAttribute("class", "play-head");
    track.head.setAttribute("stroke-width", String(Number(path.getAttribute("stroke-width")) + extraWidth));
    track.head.setAttribute("d", `M${head.x} ${head.y}h1`);
    path.after(track.head);
  }
}

/**
 * @param {Element} path
 * @returns {PlayTrack}
 */
function playTrackOf(path) {
  let track = playTracks.get(path);
  if (!track) {
    const whole = path.getAttribute("d") ?? "";
    const { steps, stepSpan, markerSteps } = /** @type {SVGElement} */ (path).dataset;
    const [points, markers] = markerSteps === undefined ? [playPoints(whole), []] : [[], whole.split(/(?=m)/)];
    track = { whole, steps: stepSpan ? evenSteps(stepSpan, points) : playSteps(steps ?? markerSteps ?? ""), points, markers };
    playTracks.set(path, track);
  }
  return track;
}

/**
 * @param {string} strides
 * @returns {number[]}
 */
function playSteps(strides) {
  let hundredths = 0;
  return strides.split(" ").flatMap((run) => {
    const [stride, length = 1] = run.split("*").map(Number);
    return Array.from({ length }, () => (hundredths += Math.round(stride * 100)) / 100);
  });
}

/**
 * @param {string} span The steps of the first point and the last.
 * @param {PlayPoint[]} points
 * @returns {number[]}
 */
function evenSteps(span, points) {
  const [from, to] = span.split(" ").map(Number);
  const shareOf = (/** @type {number} */ x) => (x - points[0].x) / (points[points.length - 1].x - points[0].x) || 0;
  return points.map(({ x }) => from * (1 - shareOf(x)) + to * shareOf(x));
}

/**
 * @param {string} data Path data made of the relative commands m, l, h and v.
 * @returns {PlayPoint[]}
 */
function playPoints(data) {
  let [x, y] = [0, 0];
  const moves = data.matchAll(/h(-?\d+)|v(-?\d+)|([ml]?)(-?\d+) ?(-?\d+)/g);
  return Array.from(moves, ([, across, down, command, dx, dy]) => {
    x += Number(across ?? dx ?? 0);
    y += Number(down ?? dy ?? 0);
    return { x, y, starts: command === "m" };
  });
}
