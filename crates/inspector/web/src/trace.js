// What happened around the cursor: every step, the messages, or the output.

import { ask, compare, justAfter } from "./api.js";
import { sequenceChart } from "./chart.js";
import { agentChip, button, byId, digits, fill, html, reveal } from "./dom.js";
import { announce, scope, state } from "./state.js";
import { goTo } from "./travel.js";

/** How many rows are asked for on each side, and how near the last of them the cursor may come. */
const [BATCH, MARGIN] = [60, 8];
const TABS = { all: "Trace", messages: "Messages", output: "Output" };

/** @type {Record<string, string>} */
export const LABELS = {
  step: "step",
  plan: "plan for",
  ignored: "ignores",
  action: "does",
  message: "sends",
  print: "prints",
  failure: "failure",
  report: "report",
  waiting: "waits",
  event: "event",
};

/** @type {keyof TABS} */
let tab = "all";
/** The rows on show, and where more would come from. */
let loaded = {
  key: "",
  turns: 0,
  rows: /** @type {Row[]} */ ([]),
  earlier: /** @type {Cursor | null} */ (null),
  later: /** @type {Cursor | null} */ (null),
};
/** @type {[Row, HTMLElement][]} */
let elements = [];

/** A step and what it does are one row. @param {Row[]} rows */
function merge(rows) {
  const isEffectOf = (/** @type {Row | undefined} */ row, /** @type {Row | undefined} */ step) =>
    row && step?.kind === "step" && row.agent === step.agent && row.kind !== "report" && compare(row.at, step.at) === 0;
  return rows.flatMap((row, index) => {
    const before = rows[index - 1];
    if (isEffectOf(rows[index + 1], row)) return [];
    return [isEffectOf(row, before) ? { ...row, site: before.site, depth: before.depth } : row];
  });
}

/** The last thing that an agent has done by a cursor. @param {Cursor} at @param {string | null} agent */
export async function findFocus(at, agent) {
  if (agent === null) return undefined;
  const { rows } = await ask("rows", { from: justAfter(at), backward: true, count: 6, filter: { kind: "all", agent } });
  const own = merge(rows).filter((row) => row.kind !== "turn" || compare(row.at, at) === 0);
  return own.findLast((row) => row.kind !== "report" || row.at.moment === 0) ?? own.at(-1);
}

/** A row's text, with the receiver if it is a message. @param {Row} row */
export const textOf = (row) =>
  row.kind === "message" ? `${row.performative} ${row.text} to ${row.to ?? "all"}` : row.text;

/** @param {Row} row */
function rowElement(row) {
  const go = () => goTo(row.at, row.agent);
  if (row.kind === "turn") {
    return button(
      "row turn",
      "",
      go,
      agentChip(row.agent),
      html("span", "when", `turn ${digits(row.at.turn)} · tick ${digits(row.tick ?? 0)}`),
      html("span", "when", row.text),
    );
  }
  const label =
    tab === "output" || row.at.moment === 0 ? agentChip(row.agent) : html("span", "label", LABELS[row.kind]);
  const text = html("span", "text", textOf(row));
  text.style.paddingLeft = `${Math.min(row.depth, 8) * 1.2}ch`;
  return button(
    `row ${row.kind}`,
    "",
    go,
    label,
    text,
    html("span", "when", row.site?.label ?? `turn ${digits(row.at.turn)}`),
  );
}

/** @param {Cursor} from @param {boolean} backward */
const fetchRows = (from, backward) =>
  ask("rows", { from, backward, count: BATCH, filter: { kind: tab, agent: scope() } });

/** @param {boolean} backward */
function moreButton(backward) {
  const [own, from] = [loaded, backward ? loaded.earlier : loaded.later];
  const extend = async () => {
    const { rows, next } = await fetchRows(from ?? state.at, backward);
    if (own !== loaded) return;
    loaded = backward
      ? { ...own, rows: [...rows, ...own.rows], earlier: next }
      : { ...own, rows: [...own.rows, ...rows], later: next };
    draw();
    markRows(state.at);
  };
  return from && button("more", "", extend, `Look ${backward ? "before" : "after"} turn ${digits(from.turn)}`);
}

function draw() {
  const rows = merge(loaded.rows);
  const chart = tab === "messages" && rows.length > 0 && sequenceChart(rows);
  elements = rows.map((row, index) => [row, chart ? chart.rows[index] : rowElement(row)]);
  const body = chart ? chart.element : html("div", "", ...elements.map(([, element]) => element));
  const isEmpty = rows.length === 0 && !loaded.earlier && !loaded.later;
  fill(byId("trace"), moreButton(true), body, moreButton(false), isEmpty && html("p", "hint", "Nothing so far."));
}

/** Dims what is yet to come. Gives the last row that is not. @param {Cursor} at @param {Row} [focus] */
function markRows(at, focus) {
  const last = elements.findLast(([row]) => compare(row.at, at) <= 0);
  const current =
    (focus?.at.turn === last?.[0].at.turn &&
      elements.find(
        ([row]) => row.kind === focus?.kind && row.agent === focus.agent && compare(row.at, focus.at) === 0,
      )) ||
    last;
  for (const entry of elements) {
    entry[1].classList.toggle("future", compare(entry[0].at, at) > 0);
    entry[1].classList.toggle("selected", entry === current);
  }
  return (current ?? elements[0])?.[1];
}

/** @param {Cursor} at @param {Row} [focus] */
export async function showTrace(at, focus) {
  const [key, { rows, earlier, later }, { turns }] = [`${tab} ${scope()}`, loaded, state.status];
  const [low, high] = [rows[MARGIN]?.at, rows.at(-MARGIN)?.at];
  const isInside =
    (!earlier || (low && compare(low, at) <= 0)) && (later ? high && compare(at, high) <= 0 : loaded.turns === turns);
  if (key !== loaded.key || !isInside) {
    const [before, after] = await Promise.all([fetchRows(justAfter(at), true), fetchRows(at, false)]);
    loaded = { key, turns, rows: [...before.rows, ...after.rows], earlier: before.next, later: after.next };
    draw();
  }
  fill(byId("trace-scope"), scope() ? `only ${scope()}` : "all agents");
  const current = markRows(at, focus);
  if (current) reveal(byId("trace"), current.querySelector(".arrow") ?? current);
}

/** @param {keyof TABS} name */
export function showTab(name) {
  tab = name;
  const names = /** @type {(keyof TABS)[]} */ (Object.keys(TABS));
  fill(
    byId("trace-tabs"),
    ...names.map((own) => button(own === tab ? "selected" : "", "", () => showTab(own), TABS[own])),
  );
  announce("cursor");
}

export const startTrace = () => showTab("all");
