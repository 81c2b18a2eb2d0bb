// The commands, each with its key and perhaps a button.

import { endOf } from "./api.js";
import { button, byId, fill, html, inputById, svg } from "./dom.js";
import { toggleCurrentLine } from "./source.js";
import { listen, pin, scope, state } from "./state.js";
import { showTab } from "./trace.js";
import { goTo, goToEnd, halt, isRunning, play, runToBreakpoint, seek, stepTurn } from "./travel.js";

const [PLAY, PAUSE] = ["M5 3l8 5-8 5z", "M5.5 3v10M10.5 3v10"];

const isMoving = () => state.moving || isRunning();

/** @param {string} kind @param {string} noun @param {boolean} backward */
const nearest = (kind, noun, backward) => () =>
  seek({ kind, agent: scope() }, backward, `There is no ${backward ? "earlier" : "later"} ${noun}.`);

/** @param {number} offset */
function pinNeighbour(offset) {
  const names = [...byId("agents").querySelectorAll("[data-agent]")].map((row) => row.getAttribute("data-agent") ?? "");
  pin(names.at((names.indexOf(state.agent ?? "") + offset) % names.length));
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  localStorage.setItem("theme", (dataset.theme = isDark ? "light" : "dark"));
}

const help = () => /** @type {HTMLDialogElement} */ (byId("help"));

/** @type {{ key: string, shown?: string, does: string, run: () => unknown, id?: string, icon?: string, bar?: string }[]} */
const COMMANDS = [
  { key: "Home", does: "To the start", run: () => goTo(endOf(0)), id: "start", icon: "M4 3v10M12 3L7 8l5 5" },
  {
    key: "C",
    does: "Run back to a breakpoint",
    run: () => runToBreakpoint(true),
    id: "run-back",
    icon: "M8 3L3 8l5 5M13 3L8 8l5 5",
  },
  {
    key: "ArrowLeft",
    shown: "←",
    does: "Previous turn",
    run: () => stepTurn(true),
    id: "previous-turn",
    icon: "M10.5 3l-5 5 5 5",
  },
  {
    key: " ",
    shown: "Space",
    does: "Play turn by turn, or pause",
    run: () => (isMoving() ? halt() : play()),
    id: "play",
    icon: PLAY,
  },
  {
    key: "ArrowRight",
    shown: "→",
    does: "Next turn",
    run: () => stepTurn(false),
    id: "next-turn",
    icon: "M5.5 3l5 5-5 5",
  },
  {
    key: "c",
    does: "Run on to a breakpoint",
    run: () => runToBreakpoint(false),
    id: "run",
    icon: "M3 3l5 5-5 5M8 3l5 5-5 5",
  },
  { key: "End", does: "To the end", run: goToEnd, id: "end", icon: "M12 3v10M4 3l5 5-5 5" },
  {
    key: "ArrowUp",
    shown: "↑",
    does: "Previous step",
    run: nearest("moments", "step", true),
    id: "previous-step",
    icon: "M8 13V3M4 7l4-4 4 4",
  },
  {
    key: "ArrowDown",
    shown: "↓",
    does: "Next step",
    run: nearest("moments", "step", false),
    id: "next-step",
    icon: "M8 3v10M4 9l4 4 4-4",
  },
  { key: "a", does: "Next action", run: nearest("actions", "action", false) },
  { key: "A", does: "Previous action", run: nearest("actions", "action", true) },
  { key: "m", does: "Next message", run: nearest("messages", "message", false) },
  { key: "M", does: "Previous message", run: nearest("messages", "message", true) },
  {
    key: "f",
    does: "Next failure",
    run: nearest("failures", "failure", false),
    id: "next-failure",
    icon: "M8 2l6.5 11.5h-13zM8 6.5v3M8 11.4v.1",
  },
  { key: "F", does: "Previous failure", run: nearest("failures", "failure", true) },
  { key: "Escape", shown: "Esc", does: "Stop playing, searching or running", run: halt },
  { key: "b", does: "Set or clear a breakpoint on the marked line", run: toggleCurrentLine },
  { key: "g", does: "Go to a turn by number", run: () => inputById("turn").select() },
  { key: "p", does: "Keep to this agent, or let go", run: () => pin(state.pinned ? undefined : state.agent) },
  { key: "]", does: "Next agent", run: () => pinNeighbour(1) },
  { key: "[", does: "Previous agent", run: () => pinNeighbour(-1) },
  { key: "/", does: "Search beliefs", run: () => inputById("belief-search").select() },
  { key: "1", does: "Show the trace", run: () => showTab("all") },
  { key: "2", does: "Show the messages", run: () => showTab("messages") },
  { key: "3", does: "Show the output", run: () => showTab("output") },
  {
    key: "t",
    does: "Light or dark",
    run: switchTheme,
    id: "theme",
    bar: "tools",
    icon: "M13.5 9.5a5.8 5.8 0 1 1-7-7 5 5 0 0 0 7 7z",
  },
  {
    key: "?",
    does: "These keys",
    run: () => help().showModal(),
    id: "show-keys",
    bar: "tools",
    icon: "M5.3 5.7a2.7 2.7 0 1 1 4 2.4C8.4 8.6 8 9 8 10M8 13v.1",
  },
];

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { target, key } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || help().open) return;
  if (target instanceof HTMLInputElement && target.type !== "range") {
    if (key === "Escape") target.blur();
    return;
  }
  const command = COMMANDS.find((command) => command.key === key);
  if (command) {
    event.preventDefault();
    command.run();
  }
}

export function startCommands() {
  for (const { key, shown = key, does, run, id, icon, bar = "transport" } of COMMANDS) {
    byId("keys").append(html("dt", "", html("kbd", "", shown)), html("dd", "", does));
    if (id && icon) {
      const picture = svg("svg", { viewBox: "0 0 16 16", "aria-hidden": "true" }, svg("path", { d: icon }));
      byId(bar).append(Object.assign(button("tool", `${does} (${shown})`, run, picture), { id }));
    }
  }
  listen("status", () => {
    const picture = byId("play").firstElementChild;
    const outline = isMoving() ? PAUSE : PLAY;
    if (picture && picture.firstElementChild?.getAttribute("d") !== outline) fill(picture, svg("path", { d: outline }));
  });
  document.addEventListener("keydown", onKey);
  help().addEventListener("click", () => help().close());
  const theme = localStorage.getItem("theme");
  if (theme) document.documentElement.dataset.theme = theme;
}
