// Asking the server, and cursors.

/** The moment at which a turn is over. */
export const END = 2 ** 32 - 1;
/** What the world is called among the agents. */
export const WORLD = "(world)";

/**
 * @template {keyof Questions} Name
 * @param {Name} name
 * @param {object} [details]
 * @returns {Promise<Questions[Name]>}
 */
export async function ask(name, details = {}) {
  const body = JSON.stringify({ ask: name, ...details });
  const sent = fetch("api", { method: "POST", headers: { "content-type": "application/json" }, body });
  const response = await sent.catch(() => Promise.reject(new Error("Conatus is no longer running.")));
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** @param {number} turn @returns {Cursor} */
export const endOf = (turn) => ({ turn, moment: END });

/** The next cursor, from which a search backwards finds the rows at this one. @param {Cursor} at @returns {Cursor} */
export const justAfter = ({ turn, moment }) => (moment === END ? { turn, moment } : { turn, moment: moment + 1 });

/** Below zero if the first is earlier. @param {Cursor} one @param {Cursor} other */
export const compare = (one, other) => one.turn - other.turn || one.moment - other.moment;
