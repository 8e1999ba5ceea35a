// A list of games or tournaments, each with a button that opens it.

import { describeRules } from "../text/describe.js";
import { LISTS } from "../text/general.js";
import { repeat } from "../vendor/lit-html/directives/repeat.js";
import { html } from "../vendor/lit-html/lit-html.js";
import { button } from "./button.js";

/**
 * @typedef {object} ListRow
 * @property {unknown} key
 * @property {unknown} title
 * @property {import("../../../protocol/js/types.js").Rules} rules
 * @property {string} status
 * @property {boolean} [isUrgent] Highlights the status.
 * @property {unknown} button
 */

/** @param {ListRow["rules"]} rules */
const rulesView = (rules) =>
  describeRules(rules)
    .split(/(?<=·) /)
    .map((rule) => html`<span class="rule">${rule}</span> `);

/** @param {ListRow} row */
const rowView = ({ title, rules, status, isUrgent, button }) => html`
  <li class="row">
    <div>
      <p class="who ellipsis">${title}</p>
      <p class="muted">${rulesView(rules)}</p>
      ${status && html`<p class="muted ${isUrgent ? "urgent" : ""}">${status}</p>`}
    </div>
    ${button}
  </li>
`;

/** @param {ListRow[]} rows */
const gameList = (rows) =>
  rows.length
    ? html`<ul class="game-list">
        ${repeat(rows, ({ key }) => key, rowView)}
      </ul>`
    : null;

/** How many rows a list shows at first, so that what follows it stays near. */
const SHORT_LIST_ROWS = 3;

/**
 * Creates a list that is short until its button is pressed, and returns the function that renders it.
 * @param {string} name The list's name, for screen readers.
 * @param {(rows: ListRow[], limit: number) => ListRow[]} [pick] Picks the rows to show.
 */
export function shortList(
  name,
  pick = (rows, limit) => rows.slice(0, limit),
  limit = SHORT_LIST_ROWS,
) {
  return (/** @type {ListRow[]} */ rows) => {
    const shown = pick(rows, limit);
    const options = { name: `${LISTS.more}: ${name}`, classes: "subtle" };
    const showAll = () => (limit = Infinity);
    return [
      gameList(shown),
      rows.length > shown.length ? button(LISTS.more, showAll, options) : null,
    ];
  };
}
