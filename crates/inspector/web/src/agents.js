// The list of agents.

import { WORLD } from "./api.js";
import { button, byId, digits, fill, html, hueOf, more, reveal } from "./dom.js";
import { pin, state } from "./state.js";

/** @param {View} view */
export function showAgents({ agents, actor, agent, hasWorld }) {
  /** @param {[string, string]} entry */
  const row = ([name, activity]) => {
    const isPinned = state.pinned && name === agent;
    const [label, title] = [html("span", "name", name), isPinned ? "Let go of it (p)" : "Keep to this agent"];
    const element = button(`agent ${hueOf(name)}`, title, () => pin(isPinned ? undefined : name), label);
    element.append(html("span", "activity", isPinned ? "pinned" : name === actor ? "its turn" : activity));
    element.classList.toggle("selected", name === agent);
    [element.dataset.agent, element.ariaPressed] = [name, String(isPinned)];
    return element;
  };
  const isUnlisted = agent && agent !== WORLD && agents.shown.every(([name]) => name !== agent);
  const rows = agents.shown.map(row);
  const pane = fill(
    byId("agents"),
    isUnlisted && row([agent, ""]),
    ...rows,
    more(agents),
    hasWorld && row([WORLD, ""]),
  );
  fill(byId("agent-count"), digits(agents.count));
  const selected = pane.querySelector(".selected");
  if (selected && !pane.matches(":hover")) reveal(pane, selected);
}
