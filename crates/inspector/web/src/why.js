// Why an agent did what it last did: each goal above that, with its plan, the beliefs that chose it, and the other plans.

import { justAfter } from "./api.js";
import { poseQuestion } from "./beliefs.js";
import { agentChip, button, byId, digits, fill, html, more } from "./dom.js";
import { bindings } from "./intentions.js";
import { groundList, verdictView } from "./reasons.js";
import { siteLink } from "./source.js";
import { LABELS, textOf } from "./trace.js";
import { seek } from "./travel.js";

/** A reason, in which backquotes set code apart. A condition that was false can be asked. @param {string} reason */
function withCode(reason) {
  const quote = (/** @type {string} */ code) =>
    reason.endsWith("is false")
      ? button("condition", "Ask it now", () => poseQuestion(code), html("code", "", code))
      : html("code", "", code);
  return reason.split("`").map((part, index) => (index % 2 ? quote(part) : part));
}

/** @param {Link["rivals"]} rivals @param {boolean} isOpen */
function rivalList(rivals, isOpen) {
  const rows = rivals.shown.map(({ site, fate, reason }) =>
    html("li", `rival ${fate}`, siteLink(site), html("span", "", ...withCode(reason))),
  );
  const summary = html("summary", "", rivals.count === 1 ? "its only plan" : `its ${digits(rivals.count)} plans`);
  return Object.assign(html("details", "rivals", summary, html("ul", "", ...rows), more(rivals)), { open: isOpen });
}

/** @param {Link} link @param {Row} row @param {boolean} isFirst */
function linkCard({ goal, running, intention, because, rivals }, row, isFirst) {
  const [heading, { at, agent }] = [html("code", "goal", goal), row];
  if (!running) {
    return html(
      "li",
      "link lacking",
      html("div", "heading", heading),
      rivals.count > 0 ? rivalList(rivals, true) : html("p", "hint", "There is no plan for it."),
    );
  }
  const choice = { kind: "choice", agent, intention, depth: running.depth };
  const goToChoice = () => seek(choice, true, "That choice was not found.", justAfter(at));
  const hasPassed = rivals.shown.some(({ fate }) => fate === "passed");
  return html(
    "li",
    "link",
    html(
      "div",
      "heading",
      heading,
      siteLink(running.plan),
      button("site", "Go to the moment at which this plan was chosen", goToChoice, "when?"),
    ),
    !isFirst && running.text && html("div", "hint", "at ", html("code", "", running.text)),
    because.length > 0 &&
      html("div", "because", html("span", "hint", "because"), groundList(because, { at, agent, choice })),
    bindings(running),
    rivals.count > 1 && rivalList(rivals, isFirst && (hasPassed || row.kind === "failure")),
  );
}

/** @param {Row | undefined} row @param {Why | null | undefined} why */
export function showWhy(row, why) {
  if (!row || row.kind === "turn") {
    const hint = row
      ? `${row.agent} is about to take its turn.`
      : "Click an action or a failure in the trace to see what led to it.";
    return void fill(byId("why"), html("p", "hint", hint));
  }
  const lead = html(
    "div",
    "lead",
    agentChip(row.agent),
    html("span", "label", LABELS[row.kind]),
    html("span", "when", `turn ${digits(row.at.turn)}`),
  );
  const subject = html("div", `subject ${row.kind}`, lead, html("code", "text", textOf(row)));
  const chain = why?.chain.map((link, index) => linkCard(link, row, index === 0)) ?? [];
  fill(byId("why"), subject, why?.verdict && verdictView(why.verdict), html("ol", "chain", ...chain));
}
