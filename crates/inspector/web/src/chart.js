// Messages as a sequence chart: a lifeline for each agent that takes part, and an arrow for each message.

import { agentChip, button, byId, digits, html, hueOf } from "./dom.js";
import { goTo } from "./travel.js";

/** The least distance between two lifelines, in pixels. */
const LEAST_GAP = 96;

/** @param {Row[]} messages */
export function sequenceChart(messages) {
  const names = [...new Set(messages.flatMap(({ agent, to }) => [agent, to ?? agent]))].sort(
    new Intl.Collator("en", { numeric: true }).compare,
  );
  const gap = Math.max(LEAST_GAP, (byId("trace").clientWidth - 16) / names.length);
  const rows = messages.map((message) => {
    const from = names.indexOf(message.agent);
    const ends = message.to === undefined ? [0, names.length - 1] : [names.indexOf(message.to)];
    const [left, right] = [Math.min(from, ...ends), Math.max(from, ...ends)];
    const label = html(
      "span",
      "text",
      html("i", "", `${message.performative}${message.to === undefined ? " all" : ""} `),
      message.text,
    );
    const heads = `${left < from ? " leftward" : ""}${right > from ? " rightward" : ""}${left === right ? " loop" : ""}`;
    const arrow = html("span", `arrow ${hueOf(message.agent)}${heads}`, label);
    Object.assign(arrow.style, { left: `${(left + 0.5) * gap}px`, width: `${(right - left) * gap || 22}px` });
    label.style.maxWidth = `${(Math.max(right - left, 1) + 0.8) * gap}px`;
    const title = `turn ${digits(message.at.turn)}: ${message.agent} to ${message.to ?? "all"}, ${message.performative} ${message.text}`;
    return button("row exchange", title, () => goTo(message.at, message.agent), arrow);
  });
  const heads = html("div", "lifelines", ...names.map((name) => html("div", "", agentChip(name))));
  const element = html("div", "chart", heads, ...rows);
  element.style.setProperty("--gap", `${gap}px`);
  element.style.width = `${names.length * gap}px`;
  return { element, rows };
}
