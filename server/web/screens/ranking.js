// Tables that rank players: a leaderboard or a series, and the name cell that a tournament's standings share.

import { PLAYERS } from "../../../protocol/js/board/internals.js";
import { html } from "../vendor/lit-html/lit-html.js";
import { playerName } from "./player-name.js";

/** @import { Person } from "./player-name.js" */

/** @typedef {Person & {rank: number, score: number | string, count: number}} RankedPlayer */

/** @type {(person: Person, isMe: boolean, note?: string) => unknown} */
export function nameCell({ player, name }, isMe, note) {
  const notes = [isMe && PLAYERS.you, note].filter(Boolean);
  return html`<th scope="row" class="who">
    <div class="entrant">
      ${playerName({ player, name })}
      ${notes.length ? html`<small>${notes.join(" · ")}</small>` : null}
    </div>
  </th>`;
}

/**
 * @param {Record<"rank" | "name" | "score" | "count", string>} headings
 * @param {RankedPlayer[]} rows
 * @param {string} me The viewer's id, whose row is highlighted.
 */
export function rankingTable(headings, rows, me) {
  const rowView = (/** @type {RankedPlayer} */ row) => html`
    <tr class=${row.player === me ? "me" : ""}>
      <td class="rank">${row.rank}</td>
      ${nameCell(row, row.player === me)}
      <td class="main-number">${row.score}</td>
      <td class="secondary">${row.count}</td>
    </tr>
  `;
  return html`
    <table class="ranking">
      <thead>
        <tr>
          <th class="rank">${headings.rank}</th>
          <th class="who">${headings.name}</th>
          <th class="main-number">${headings.score}</th>
          <th class="secondary">${headings.count}</th>
        </tr>
      </thead>
      <tbody>
        ${rows.map(rowView)}
      </tbody>
    </table>
  `;
}
