// Renders a sentence about players so that a long name is shortened, and the other words stay whole.

import { nameInText, takenSeats } from "../../../../protocol/js/board/internals.js";
import { html } from "../../vendor/lit-html/lit-html.js";

/** @import { State } from "../../../../protocol/js/types.js" */

/** A name beside one of these is only part of a word. Chinese and Japanese put no space beside a name. */
const WORD_CHARACTER = /[\p{Script=Latin}\p{Script=Cyrillic}\d]/u;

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
  if (WORD_CHARACTER.test(before.slice(-1) + after.slice(0, 1))) return withNames(text, others);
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
  return withNames(text, longestFirst.map(nameInText));
}
