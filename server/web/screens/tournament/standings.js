// The entrants in order, as plain standings or as a cross-table.

import { routeTo } from "../../app/routes.js";
import { entryOf } from "../../app/tournament.js";
import { STANDINGS, TOURNAMENTS, pointsText } from "../../text/tournaments.js";
import { PLAYERS } from "../../text/words.js";
import { pageLink } from "../../ui/link.js";
import { html, nothing, repeat } from "../../ui/lit.js";
import { once } from "../../ui/once.js";
import { pager } from "../../ui/pager.js";
import { crossTable } from "./cross-table.js";
import { mayOrganise, removeButton } from "./organiser.js";

/** @import { Standing } from "../../../../protocol/js/types.js" */
/** @import { Moment, Setting } from "./context.js" */

const [ROWS, PROJECTED_ROWS] = [16, 14];
const FEW = 8;

/** @param {Setting} setting */
export function standings({ navigation, isProjected }) {
  const paged = pager(isProjected);
  let isCrossed = false;

  /** @type {(label: string, crosses: boolean) => unknown} */
  const tab = (label, crosses) =>
    html`<button
      type="button"
      aria-pressed=${isCrossed === crosses}
      @click=${once(label, () => (isCrossed = crosses))}
    >
      ${label}
    </button>`;

  /** @type {(entrant: Standing, isMe: boolean) => unknown} */
  const nameView = ({ player, name, withdrawn }, isMe) => {
    const own = html`<bdi>${name}</bdi>`;
    const notes = [isMe && PLAYERS.you, withdrawn && STANDINGS.withdrawn].filter(Boolean);
    return html`<div class="entrant">
      ${player ? pageLink(own, routeTo("player", player), navigation) : own}
      ${notes.length ? html`<small>${notes.join(" · ")}</small>` : null}
    </div>`;
  };

  /**
   * @param {Moment} moment
   * @param {Standing[]} rows
   */
  function tableView(moment, rows) {
    const { tournament, me } = moment;
    const isScored = tournament.rounds.length > 0;
    const cross = isScored && isCrossed ? crossTable(moment) : null;
    const removes = mayOrganise(moment) && !cross;
    const rowView = (/** @type {Standing} */ entrant) => {
      const isMe = me !== null && entrant.player === me;
      const number = isScored && !cross ? entrant.rank : tournament.standings.indexOf(entrant) + 1;
      return html`
        <tr class="${isMe ? "me" : ""} ${entrant.withdrawn ? "withdrawn" : ""}">
          <td class="rank">${number}</td>
          <th scope="row" class="who">${nameView(entrant, isMe)}</th>
          ${isScored ? html`<td class="figure">${pointsText(entrant.points)}</td>` : null}
          ${cross?.cells(entrant)}
          ${isScored && !cross ? html`<td class="aside">${pointsText(entrant.tiebreak)}</td>` : null}
          ${removes ? html`<td class="action">${removeButton(moment, entrant)}</td>` : null}
        </tr>
      `;
    };
    return html`
      <div
        class="scroller"
        role=${cross ? "group" : nothing}
        aria-label=${cross ? STANDINGS.crossTable : nothing}
        tabindex=${cross ? 0 : nothing}
      >
        <table class="ranking ${cross ? "crossed" : ""}">
          <thead>
            <tr>
              <th class="rank">${isScored && !cross ? STANDINGS.rank : STANDINGS.number}</th>
              <th class="who">${STANDINGS.name}</th>
              ${isScored ? html`<th class="figure">${STANDINGS.points}</th>` : null}
              ${cross?.headings.map((heading) => html`<th>${heading}</th>`)}
              ${isScored && !cross ? html`<th class="aside">${STANDINGS.tiebreak}</th>` : null}
              ${removes ? html`<th class="action"><span class="unseen">${PLAYERS.remove}</span></th>` : null}
            </tr>
          </thead>
          <tbody>
            ${repeat(rows, (entrant, index) => entrant.player ?? index, rowView)}
          </tbody>
        </table>
      </div>
    `;
  }

  return (/** @type {Moment} */ moment) => {
    const { tournament, me } = moment;
    const { standings: all, rounds, settings } = tournament;
    const title = rounds.length ? STANDINGS.title : STANDINGS.players;
    const { shown, controls } = paged(all, isProjected ? PROJECTED_ROWS : ROWS, title);
    // The player's own row is on every page.
    const mine = entryOf(tournament, me);
    const rows = all.filter((entrant) => entrant === mine || shown.includes(entrant));
    const key = STANDINGS[isCrossed ? "keys" : "tiebreaks"][settings.system];
    return html`
      <section class="card standings ${all.length <= FEW ? "few" : ""}" aria-label=${title}>
        ${
          rounds.length
            ? html`<h2 class="unseen">${title}</h2>
                <div class="tabs">${tab(title, false)}${tab(STANDINGS.crossTable, true)}</div>`
            : html`<h2>${all.length ? TOURNAMENTS.players(all.length) : title}</h2>`
        }
        ${all.length ? tableView(moment, rows) : html`<p class="muted">${STANDINGS.nobody}</p>`}
        ${controls} ${rounds.length && !isProjected ? html`<p class="muted key">${key}</p>` : null}
      </section>
    `;
  };
}
