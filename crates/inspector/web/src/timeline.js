// The scrubber, the turn's number, and a chart of where things happen in the run.

import { ask, endOf } from "./api.js";
import { byId, digits, fill, inputById } from "./dom.js";
import { listen, state } from "./state.js";
import { goTo, isRunning, sleep } from "./travel.js";

/** The colour of each count in a bucket. */
const KINDS = ["action", "message", "print", "failure"];
/** The least width of a bar, in pixels. */
const BAR = 5;

/** @type {Survey} */
let survey = { turns: 0, width: 1, buckets: [] };
let isSurveying = false;

function drawSurvey() {
  const canvas = /** @type {HTMLCanvasElement} */ (byId("survey"));
  const [{ width, height }, pen, turns] = [canvas.getBoundingClientRect(), canvas.getContext("2d"), state.status.turns];
  [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
  if (!pen || turns === 0) return;
  pen.scale(devicePixelRatio, devicePixelRatio);
  const colours = KINDS.map(
    (kind) => getComputedStyle(byId("timeline").querySelector(`.${kind}`) ?? canvas, "::before").backgroundColor,
  );
  const merged = Math.ceil((BAR * turns) / (width * survey.width));
  const bars = Array.from({ length: Math.ceil(survey.buckets.length / merged) }, (_, bar) =>
    KINDS.map((_, kind) =>
      survey.buckets.slice(bar * merged, (bar + 1) * merged).reduce((sum, counts) => sum + counts[kind], 0),
    ),
  );
  const [pitch, most] = [(width * survey.width * merged) / turns, Math.max(1, ...bars.map(([a, b, c]) => a + b + c))];
  const thickness = Math.min(pitch - 1.5, 8);
  bars.forEach((counts, bar) => {
    const [left, total] = [Math.min((bar + 1) * pitch, width) - thickness, counts[0] + counts[1] + counts[2]];
    let bottom = height;
    counts.forEach((count, kind) => {
      if (count === 0) return;
      const isFailure = KINDS[kind] === "failure";
      // The root keeps a lone event in sight beside a thousand.
      const length = isFailure ? 6 : Math.max(2, (count / total) * Math.sqrt(total / most) * (height - 9));
      pen.fillStyle = colours[kind];
      pen.globalAlpha = isFailure ? 1 : 0.7;
      pen.fillRect(left, isFailure ? 1 : (bottom -= length), thickness, length);
    });
  });
}

async function keepSurveying() {
  if (isSurveying) return;
  isSurveying = true;
  while (survey.turns < state.status.turns) {
    // The user's own questions come first, and so does a live run.
    await sleep(isRunning() ? 500 : 30);
    if (document.hidden) await sleep(500);
    else survey = await ask("survey");
    drawSurvey();
  }
  isSurveying = false;
}

function showPosition() {
  const [scrubber, turn, { turns }] = [inputById("scrubber"), inputById("turn"), state.status];
  if (scrubber.max !== String(turns)) {
    scrubber.max = String(turns);
    drawSurvey();
  }
  scrubber.value = String(state.at.turn);
  byId("timeline").style.setProperty("--done", String(turns && state.at.turn / turns));
  fill(byId("turns"), digits(turns));
  turn.style.width = `${digits(turns).length + 2}ch`;
  if (document.activeElement !== turn) turn.value = digits(state.at.turn);
}

export function startTimeline() {
  const [scrubber, turn] = [inputById("scrubber"), inputById("turn")];
  scrubber.addEventListener("input", () => goTo(endOf(Number(scrubber.value))));
  turn.addEventListener("change", () => {
    const wanted = Number(turn.value.replace(/\D/g, ""));
    turn.blur();
    goTo(endOf(wanted));
  });
  const loopStart = state.program.caption?.loops_after ?? null;
  if (loopStart !== null) {
    const band = fill(byId("loop"), `↻ after turn ${digits(loopStart)}, this repeats for ever`);
    band.style.setProperty("--start", String(loopStart / state.status.turns));
    band.hidden = false;
  }
  listen("cursor", showPosition);
  listen("status", showPosition);
  listen("status", keepSurveying);
  new ResizeObserver(drawSurvey).observe(byId("survey"));
  new MutationObserver(drawSurvey).observe(document.documentElement, { attributeFilter: ["data-theme"] });
}
