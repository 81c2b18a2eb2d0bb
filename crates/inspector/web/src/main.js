// Starts the page, and brings each pane up to date when the cursor moves.

import { showAgents } from "./agents.js";
import { END, ask, endOf } from "./api.js";
import { showBeliefs, startBeliefs } from "./beliefs.js";
import { agentChip, byId, digits, fill, html, inputById, notify } from "./dom.js";
import { showGrid } from "./grid.js";
import { showIntentions } from "./intentions.js";
import { startCommands } from "./keys.js";
import { markSource, startSource } from "./source.js";
import { announce, listen, state } from "./state.js";
import { startTimeline } from "./timeline.js";
import { findFocus, showTrace, startTrace } from "./trace.js";
import { isRunning, sleep, updateStatus } from "./travel.js";
import { showWhy } from "./why.js";

const POLLING_PAUSE = 250;

/** @type {Record<string, string>} */
const ENDINGS = {
  quiet: "nothing more can happen",
  time_up: "time was up",
  interrupted: "interrupted",
  cut: "cut short",
};

function showStanding() {
  const [{ live, ending }, { caption }] = [state.status, state.program];
  if (caption) {
    const kind = caption.fails ? "counterexample" : "witness";
    const pill = fill(byId("standing"), `${kind} · `, html("code", "", caption.query));
    return void Object.assign(pill, { className: `pill ${kind}`, title: caption.query });
  }
  const end = typeof ending === "string" ? ENDINGS[ending] : ending ? "stopped" : ENDINGS.cut;
  const pace = live?.pace ?? "recording";
  fill(byId("standing"), pace === "running" || pace === "paused" ? pace : `${pace} · ${end}`).className =
    `pill ${pace}`;
}

async function showCursor() {
  const { at, agent, pinned } = state;
  const [beliefSearch, agentSearch] = [inputById("belief-search").value, inputById("agent-search").value];
  const view = await ask("view", { at, agent, pinned, beliefSearch, agentSearch });
  if (state.agent === agent) state.agent = view.agent ?? undefined;
  fill(byId("tick"), digits(view.tick));
  showAgents(view);
  document.querySelectorAll(".whose").forEach((label) => fill(label, view.agent && agentChip(view.agent)));
  showIntentions(view.mind);
  showGrid(view.grid, view.agent);
  await showBeliefs(view.mind);
  const focus = await findFocus(at, view.agent);
  const why = focus && (await ask("why", { at: focus.at }));
  showWhy(focus, why);
  const strands = view.mind?.intentions.shown ?? [];
  const leaves = strands.filter(({ id }) => strands.every(({ parent }) => parent !== id));
  markSource(
    why?.site ?? focus?.site,
    leaves.flatMap(({ plans }) => plans.at(-1)?.step ?? []),
  );
  await showTrace(at, focus);
}

let [isStale, isBusy] = [false, false];

/** Shows the latest cursor. Those that were passed meanwhile are never asked for. */
async function refresh() {
  isStale = true;
  if (isBusy) return;
  isBusy = true;
  document.body.ariaBusy = "true";
  while (isStale) {
    isStale = false;
    await showCursor().catch((/** @type {Error} */ error) => notify(error.message));
  }
  isBusy = false;
  document.body.ariaBusy = "false";
  const place = new URLSearchParams({ turn: String(state.at.turn) });
  if (state.at.moment !== END) place.set("moment", String(state.at.moment));
  if (state.pinned && state.agent) place.set("agent", state.agent);
  history.replaceState(null, "", state.following ? "#" : `#${place}`);
}

/** Goes where the address says, so that a reload or a link keeps the place. */
function readAddress() {
  const place = new URLSearchParams(location.hash.slice(1));
  const number = (/** @type {string} */ name, /** @type {number} */ usual) =>
    /^\d+$/.test(place.get(name) ?? "") ? Number(place.get(name)) : usual;
  const { turns, live } = state.status;
  state.at = {
    ...endOf(Math.min(number("turn", live ? turns : 1), turns)),
    moment: Math.min(number("moment", END), END),
  };
  state.following = isRunning() && !place.has("turn");
  [state.agent, state.pinned] = [place.get("agent") ?? undefined, place.has("agent")];
  announce("cursor");
}

window.addEventListener("unhandledrejection", ({ reason }) => notify(String(reason?.message ?? reason)));
window.addEventListener("hashchange", readAddress);

[state.program] = await Promise.all([ask("program"), updateStatus()]);
fill(byId("title"), state.program.title);
document.title = `${state.program.title} · Conatus`;
[startCommands, startTimeline, startSource, startTrace, startBeliefs].forEach((start) => start());
byId("agent-search").addEventListener("input", refresh);
listen("cursor", refresh);
listen("status", showStanding);
announce("status");
readAddress();

while (state.status.live && state.status.live.pace !== "ended") {
  await sleep(POLLING_PAUSE);
  await updateStatus();
}
