// An agent's intentions as trees, and the events and mail that wait.

import { byId, digits, fill, html, more } from "./dom.js";
import { drawGraph } from "./graph.js";
import { siteLink } from "./source.js";
import { state } from "./state.js";

/** The values of a plan's variables. @param {Running} plan */
export function bindings({ variables }) {
  const pairs = variables.map(([name, value]) =>
    html("code", "binding", html("span", "variable", name), ` = ${value}`),
  );
  return pairs.length > 0 && html("div", "bindings", ...pairs);
}

/** @param {Running} plan @param {Running | undefined} below @param {boolean} isTop */
function planItem(plan, below, isTop) {
  const hidden = below ? plan.depth - below.depth - 1 : 0;
  return html(
    "li",
    isTop ? "frame top" : "frame",
    hidden > 0 && html("p", "hint", `${digits(hidden)} more goals`),
    plan.goal && html("code", "goal", plan.goal),
    html("div", "heading", html("code", "reached", plan.text ?? ""), siteLink(plan.step)),
    isTop && bindings(plan),
  );
}

/** @param {Strand} strand @param {Strand[]} all @returns {HTMLElement} */
function strandCard(strand, all) {
  const branches = all.filter(({ parent }) => parent === strand.id);
  const step = strand.plans.at(-1)?.step;
  const graph =
    strand.tokens && state.program.graphs.find(({ site }) => site.file === step?.file && site.start === step?.start);
  const name = `${strand.parent === null ? "intention" : "branch"} ${strand.id}`;
  const plans = strand.plans.map((plan, index) =>
    planItem(plan, strand.plans[index - 1], index === strand.plans.length - 1),
  );
  return html(
    "div",
    `strand${strand.current ? " running" : strand.waiting ? " parked" : ""}`,
    html("div", "heading", html("b", "", name), html("span", "hint", strand.state)),
    html("ol", "frames", ...plans),
    graph &&
      drawGraph(
        graph,
        strand.tokens ?? [],
        branches.map(({ transition }) => transition),
      ),
    ...branches.map((branch) => strandCard(branch, all)),
  );
}

/** @template T @param {string} title @param {Listing<T>} listing @param {(item: T) => string} text */
function queue(title, listing, text) {
  const items = listing.shown.map((item) => html("li", "", html("code", "", text(item))));
  return listing.count > 0 && html("div", "queue", html("h3", "", title), html("ol", "", ...items), more(listing));
}

/** @param {Mind | null} mind */
export function showIntentions(mind) {
  if (!mind) return void fill(byId("intentions"), html("p", "hint", "This agent does not exist at this moment."));
  const { intentions, events, mail } = mind;
  const roots = intentions.shown.filter(({ parent }) => intentions.shown.every(({ id }) => id !== parent));
  fill(
    byId("intentions"),
    ...roots.map((root) => strandCard(root, intentions.shown)),
    more(intentions),
    intentions.count === 0 && html("p", "hint", "No intention."),
    queue("Events", events, (event) => event),
    queue("Unread mail", mail, ([sender, performative, content]) => `${performative} ${content} from ${sender}`),
  );
}
