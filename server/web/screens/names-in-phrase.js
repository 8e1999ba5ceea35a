// A phrase with players' names in it, such as "With Ann and Bo".

import { PERSON } from "../text/people.js";
import { html } from "../vendor/lit-html/lit-html.js";
import { playerName } from "./player-name.js";

/** A phrase names at most this many people, since more would leave no room for any of their names. */
const MAX_NAMES_IN_PHRASE = 3;

/**
 * Renders the phrase on one line, where only the names shrink.
 * @param {(names: string[]) => string} phrase
 * @param {{player?: string | null, name: string}[]} people
 */
export function namesInPhrase(phrase, people) {
  const count = people.length > MAX_NAMES_IN_PHRASE ? MAX_NAMES_IN_PHRASE - 1 : people.length;
  const placeholders = people.slice(0, count).map((_, index) => `{${index}}`);
  if (count < people.length) placeholders.push(PERSON.more(people.length - count));
  const parts = phrase(placeholders)
    .split(/\{(\d)\}/)
    .map((part, index) => (index % 2 ? playerName(people[Number(part)]) : part));
  return html`<span class="names-in-phrase">${parts}</span>`;
}
