// What the user has chosen, and who hears of a change.

import { endOf } from "./api.js";

export const state = {
  /** @type {Program} */
  program: { title: "", caption: null, files: [], graphs: [] },
  /** @type {Status} */
  status: { turns: 0, ending: null, live: null },
  at: endOf(0),
  /** The agent that is shown. @type {string | undefined} */
  agent: undefined,
  /** Whether that agent stays, and time moves in its turns. Otherwise it is whoever has the turn. */
  pinned: false,
  /** The breakpoints, as `file:line` with the file's number. @type {Set<string>} */
  breakpoints: new Set(),
  /** Whether the cursor keeps up with a live run. */
  following: false,
  /** Whether it is playing or searching. */
  moving: false,
};

/** @typedef {"cursor" | "status"} Topic */

const news = new EventTarget();

/** @param {Topic} topic */
export const announce = (topic) => news.dispatchEvent(new Event(topic));

/** @param {Topic} topic @param {() => unknown} listener */
export const listen = (topic, listener) => news.addEventListener(topic, listener);

/** The agent that lists and searches keep to, if there is one. */
export const scope = () => (state.pinned ? state.agent : undefined);

/** Keeps to an agent, or lets go of it. @param {string | undefined} agent */
export function pin(agent) {
  Object.assign(state, { pinned: agent !== undefined, agent: agent ?? state.agent });
  announce("cursor");
}
