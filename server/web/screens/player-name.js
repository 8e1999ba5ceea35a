// A player's name, wherever it shows, and lists of names.

import { formatList } from "../../../protocol/js/board/format.js";
import { localName, nameInText } from "../../../protocol/js/board/names.js";
import { navigation } from "../app/navigation.js";
import { knownPlayerId } from "../app/player.js";
import { describeCompany } from "../text/general.js";
import { HOME } from "../text/home.js";
import { once } from "../ui/once.js";
import { pageLink } from "../ui/page.js";
import { Part } from "../ui/part.js";
import { html } from "../vendor/lit-html/lit-html.js";

/** @typedef {{name: string, player?: string | null, program?: boolean, bot?: unknown}} Person */

const dialog = new Part(() => import("./player-dialog.js"));

/**
 * Renders a name, which shrinks with an ellipsis. Another player's is a button that opens their dialog.
 * The player's own links to their profile, except in a room. A name without an id is plain text.
 * @param {{player?: string | null, name: string}} person
 */
export function playerName({ player, name }) {
  const text = html`<bdi class="ellipsis">${localName(name)}</bdi>`;
  const isMe = player === knownPlayerId();
  if (!player || (isMe && navigation.client)) return html`<span class="player-name">${text}</span>`;
  if (isMe) return pageLink(text, "?profile", { classes: "player-name" });
  return html`<button
    type="button"
    class="player-name"
    aria-haspopup="dialog"
    @click=${once("name", () => navigation.withCode(dialog, (code) => code.openPlayerDialog(player, name)))}
  >
    ${text}
  </button>`;
}

/** Returns people's names as plain text. @param {Person[]} people */
export const namesOf = (people) => people.map(({ name }) => nameInText(name));

/** Names one of the player's rooms by who else is in it. @param {{others: Person[]}} room */
export const titleOf = ({ others }) =>
  others.length ? describeCompany(namesOf(others)) : HOME.alone;

/** Renders people's names on one line, and marks the programs among them. @param {Person[]} people */
export function peopleView(people) {
  if (people.length > 3) return formatList(namesOf(people));
  const personView = (/** @type {Person} */ person) => html`
    <span class="person row">
      ${playerName(person)}${person.program ? html`<small class="tag">${HOME.program}</small>` : null}
    </span>
  `;
  return html`<span class="people row">${people.map(personView)}</span>`;
}
