// A list of games or tournaments, each with a button that opens it.

import { describeRules } from "../text/describe.js";
import { html, repeat } from "./lit.js";

/**
 * @typedef {object} ListRow
 * @property {unknown} key
 * @property {unknown} title
 * @property {import("../../../protocol/js/types.js").Rules} rules
 * @property {string} status
 * @property {boolean} [isUrgent] Highlights the status.
 * @property {string} [note] A sentence to show below the status.
 * @property {unknown} button
 */

/** @param {ListRow["rules"]} rules */
const rulesView = (rules) =>
  describeRules(rules)
    .split(/(?<=·) /)
    .map((rule) => html`<span class="rule">${rule}</span> `);

/** @param {ListRow} row */
const rowView = ({ title, rules, status, isUrgent, note, button }) => html`
  <li class="row">
    <div>
      <p class="who ellipsis">${title}</p>
      <p class="muted">${rulesView(rules)}</p>
      ${status && html`<p class="muted ${isUrgent ? "urgent" : ""}">${status}</p>`}
      ${note && html`<p class="muted">${note}</p>`}
    </div>
    ${button}
  </li>
`;

/** @param {ListRow[]} rows */
export const gameList = (rows) =>
  rows.length
    ? html`<ul class="game-list">
        ${repeat(rows, ({ key }) => key, rowView)}
      </ul>`
    : null;
