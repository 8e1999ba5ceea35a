// Renders a sentence about players so that a long name is shortened, and the other words stay whole.

import { bidiIsolate, takenSeats } from "../../../../protocol/js/board/internals.js";
import { html } from "../../ui/lit.js";

/** @import { State } from "../../../../protocol/js/types.js" */

/**
 * Splits `text` around the first use of each name, so that a name cannot also match the sentence's own words.
 * @param {string} text
 * @param {string[]} names
 * @returns {unknown[]}
 */
function withNames(text, names) {
  const index = names.findIndex((name) => text.includes(name));
  if (index < 0) return [text];
  const [name, others] = [names[index], names.slice(index + 1)];
  const start = text.indexOf(name);
  const [before, after] = [text.slice(0, start), text.slice(start + name.length)];
  if (/\S$/.test(before) || /^[^ .,’]/.test(after)) return withNames(text, others);
  const nameView = html`<span class="name-in-sentence ellipsis">${name}</span>`;
  return [withNames(before, others), nameView, withNames(after, others)];
}

/**
 * @param {State} state
 * @param {string} text
 * @param {{seat: number, name: string}[]} [others] People in `text` whom the state does not list.
 */
export function sentenceView(state, text, others = []) {
  const everyone = [...takenSeats(state), ...state.lineup, ...others];
  const nameByPerson = new Map(everyone.map(({ seat, name }) => [`${seat} ${name}`, name]));
  const longestFirst = [...nameByPerson.values()].sort((a, b) => b.length - a.length);
  return withNames(text, longestFirst.map(bidiIsolate));
}
