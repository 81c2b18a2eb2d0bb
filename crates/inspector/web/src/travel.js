// Moving through time. A search that reaches the end of a live run lets the run go on until it finds the same.

import { END, ask, endOf } from "./api.js";
import { digits, notify } from "./dom.js";
import { announce, scope, state } from "./state.js";

const PLAYING_PAUSE = 160;

/** Each journey has a number, and ends when a later one begins. */
let journey = 0;
/** Each is a move that the user has asked for while the one before was under way. */
let queue = /** @type {Promise<unknown>} */ (Promise.resolve());
/** Whether the cursor goes to the end of the turn in which the live run stops. */
let landsAtEnd = false;
let statusSerial = 0;

/** @param {number} milliseconds */
export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

const canGoOn = () => state.status.live !== null && state.status.live.pace !== "ended";
export const isRunning = () => state.status.live?.pace === "running";

/** @param {Cursor} at */
function place(at) {
  state.at = at.turn > state.status.turns ? endOf(state.status.turns) : at;
  announce("cursor");
}

/** Ends whatever moves the cursor by itself. */
function takeOver() {
  Object.assign(state, { following: false, moving: false });
  announce("status");
  return ++journey;
}

/** @param {Cursor} at @param {string} [agent] whom to show there, unless another is pinned */
export function goTo(at, agent) {
  takeOver();
  if (agent && !state.pinned) state.agent = agent;
  place(at);
}

export function goToEnd() {
  goTo(endOf(state.status.turns));
  state.following = isRunning();
}

/** @param {"status" | "run" | "pause"} name @param {object} [details] */
export async function updateStatus(name = "status", details = {}) {
  const serial = ++statusSerial;
  const status = await ask(name, details);
  if (serial !== statusSerial) return;
  const hasGrown = status.turns !== state.status.turns;
  state.status = status;
  if (state.following && (hasGrown || !isRunning())) {
    const stop = status.live?.pace === "paused" && !landsAtEnd && status.live.stop;
    place(stop || endOf(status.turns));
    state.following = isRunning();
  }
  announce("status");
}

/** @param {Filter[]} until @param {boolean} toEndOfTurn */
async function runLive(until, toEndOfTurn) {
  [state.following, landsAtEnd] = [true, toEndOfTurn];
  await updateStatus("run", { until });
  // A step is mostly over at once, and should not wait for the next regular look.
  for (let wait = 2; isRunning() && wait < 100; wait *= 2) await sleep(wait).then(() => updateStatus());
}

/**
 * The nearest row that a filter wants. It is `null` if there is none, and `undefined` if the user has moved on.
 * @param {Filter} filter @param {Cursor} start @param {boolean} backward @param {number} own the journey
 */
async function search(filter, start, backward, own) {
  for (let from = start; ;) {
    const { rows, next } = await ask("rows", { from, backward, count: 1, filter });
    if (own !== journey) return undefined;
    if (from !== start) notify("");
    if (rows.length > 0 || !next) return rows.at(backward ? -1 : 0) ?? null;
    notify(`Searching, at turn ${digits(next.turn)}. Esc stops.`);
    [from, state.moving] = [next, true];
    announce("status");
  }
}

/** Makes a move after those already asked for. @template T @param {(own: number) => Promise<T>} move */
function enqueue(move) {
  if (state.moving) takeOver();
  const travel = async () => {
    const own = takeOver();
    try {
      return await move(own);
    } finally {
      if (own === journey) state.moving = false;
      announce("status");
    }
  };
  const done = queue.then(travel);
  queue = done.catch(() => {});
  return done;
}

/**
 * Goes to the nearest row that a filter wants.
 * @param {Filter} filter @param {boolean} backward @param {string} missing what to say if there is none
 * @param {Cursor} [from]
 */
export function seek(filter, backward, missing, from) {
  return enqueue(async (own) => {
    const row = await search(filter, from ?? state.at, backward, own);
    if (row) {
      if (!state.pinned) state.agent = row.agent;
      place(row.at);
    } else if (row === null && !backward && canGoOn()) {
      await runLive([filter], false);
    } else if (row === null) {
      notify(missing);
    }
  });
}

/** The last row before a cursor that a filter wants. The cursor stays. @param {Filter} filter @param {Cursor} from */
export const lookBack = (filter, from) => enqueue((own) => search(filter, from, true, own));

/** Says whether there was a turn to go to. @param {boolean} backward @param {number} own */
async function moveOneTurn(backward, own) {
  const [{ turn, moment }, filter] = [state.at, { kind: "turns", agent: scope() }];
  const from = backward ? { turn, moment: 0 } : endOf(turn);
  const row = moment !== END && !backward ? { at: from } : await search(filter, from, backward, own);
  if (row === null && !backward && canGoOn()) return runLive([filter], true).then(canGoOn);
  if (row !== undefined) place(endOf(row?.at.turn ?? (backward ? 0 : state.status.turns)));
  return Boolean(row);
}

/** @param {boolean} backward */
export const stepTurn = (backward) => enqueue((own) => moveOneTurn(backward, own));

export function play() {
  return enqueue(async (own) => {
    state.moving = true;
    announce("status");
    while (own === journey && (isRunning() && state.following ? true : await moveOneTurn(false, own)))
      await sleep(PLAYING_PAUSE);
  });
}

/** Stops playing, searching and a live run. */
export async function halt() {
  const wasFollowing = state.following;
  takeOver();
  notify("");
  [state.following, landsAtEnd] = [wasFollowing, true];
  if (isRunning()) await updateStatus("pause");
}

/** @returns {Filter[]} */
function breakpoints() {
  const lines = [...state.breakpoints].map((key) => key.split(":").map(Number));
  return lines.length > 0 ? [{ kind: "lines", lines, agent: scope() }] : [];
}

/** Goes to the nearest breakpoint, or else as far as the run goes. @param {boolean} backward */
export function runToBreakpoint(backward) {
  return enqueue(async (own) => {
    const [filter] = breakpoints();
    const row = filter ? await search(filter, state.at, backward, own) : null;
    if (row === null && !backward && canGoOn()) await runLive(breakpoints(), false);
    else if (row !== undefined) place(row?.at ?? endOf(backward ? 0 : state.status.turns));
  });
}

/** @param {number} file @param {number} line */
export async function toggleBreakpoint(file, line) {
  if (!state.breakpoints.delete(`${file}:${line}`)) state.breakpoints.add(`${file}:${line}`);
  if (isRunning() && !state.moving) await runLive(breakpoints(), false);
}
