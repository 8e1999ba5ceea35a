// The table of entrants, as standings or as a cross-table.

import { routeTo } from "../../app/routes.js";
import { entryOf, gameQuery, isSwiss, resultsOf } from "../../app/tournament.js";
import { PLAYERS } from "../../text/general.js";
import { STANDINGS, TOURNAMENTS, pointsText } from "../../text/tournaments.js";
import { button } from "../../ui/button.js";
import { html, nothing, repeat } from "../../ui/lit.js";
import { pageLink } from "../../ui/page.js";
import { pager } from "../../ui/pager.js";
import { mayOrganise, removeButton } from "./organiser-controls.js";

/** @import { Standing } from "../../../../protocol/js/types.js" */
/** @import { TournamentContext, TournamentData } from "./tournament.js" */
/** @import { Result } from "../../app/tournament.js" */

const PLAYERS_PER_PAGE = 16;
const PLAYERS_PER_PROJECTOR_PAGE = 14;
const MAX_PLAYERS_IN_SHORT_TABLE = 8;

/** @param {number | undefined} points */
const cssClassForResult = (points) => (points === undefined ? "live" : points === 1 ? "won" : "");

/**
 * Returns the cross-table's result columns: one per round in a Swiss tournament, or one per
 * opponent in a round robin.
 * @param {TournamentData} data
 */
export function crossTable({ tournament, nameOf }) {
  const { standings, rounds } = tournament;
  const numbers = new Map(standings.map(({ player }, index) => [player, player && index + 1]));

  /** @type {(entrant: Standing, result: Result, note?: unknown) => unknown} */
  const resultView = ({ name }, { game, opponent, points }, note) => {
    const content = html`${points === undefined ? "•" : pointsText(points)}${note}`;
    const query = gameQuery(game);
    const classes = `result ${cssClassForResult(points)}`;
    if (!query) return html`<span class=${classes}>${content}</span>`;
    const label = STANDINGS.result(name, nameOf(opponent), points);
    const labelled = html`<span aria-hidden="true">${content}</span
      ><span class="visually-hidden">${label}</span>`;
    return pageLink(labelled, query, { classes });
  };

  const resultCellsByRound = (/** @type {Standing} */ entrant) =>
    resultsOf(tournament, entrant.player).map((result) => {
      if (result === "bye")
        return html`<td>
          <span class="result">1<small>${STANDINGS.bye}</small></span>
        </td>`;
      const note = html`<small>${result && numbers.get(result.opponent)}</small>`;
      return html`<td>${result && resultView(entrant, result, note)}</td>`;
    });

  const resultCellsByOpponent = (/** @type {Standing} */ entrant) => {
    const results = resultsOf(tournament, entrant.player).flatMap((result) =>
      result && result !== "bye" ? [result] : [],
    );
    return standings.map((other) => {
      const games = results.filter(({ opponent }) => opponent && opponent === other.player);
      return html`<td class=${other === entrant ? "self" : ""}>
        <div>${games.map((result) => resultView(entrant, result))}</div>
      </td>`;
    });
  };

  return isSwiss(tournament)
    ? { headings: rounds.map((_, index) => STANDINGS.round(index + 1)), cells: resultCellsByRound }
    : { headings: standings.map((_, index) => index + 1), cells: resultCellsByOpponent };
}

/** @type {(entrant: {player?: string | null, name: string, withdrawn?: boolean}, isMe: boolean) => unknown} */
export function nameCell({ player, name, withdrawn }, isMe) {
  const own = html`<bdi class="ellipsis">${name}</bdi>`;
  const notes = [isMe && PLAYERS.you, withdrawn && STANDINGS.withdrawn].filter(Boolean);
  return html`<th scope="row" class="who">
    <div class="entrant">
      ${player ? pageLink(own, routeTo("player", player), { classes: "ellipsis" }) : own}
      ${notes.length ? html`<small>${notes.join(" · ")}</small>` : null}
    </div>
  </th>`;
}

/** Creates the card with the tournament's standings. @param {TournamentContext} context */
export function standings({ isProjector }) {
  const paginate = pager(isProjector ? PLAYERS_PER_PROJECTOR_PAGE : PLAYERS_PER_PAGE, isProjector);
  let showsCrossTable = false;

  /** @type {(label: string, isCrossTable: boolean) => unknown} */
  function tab(label, isCrossTable) {
    const options = { classes: "borderless", isPressed: showsCrossTable === isCrossTable };
    return button(label, () => (showsCrossTable = isCrossTable), options);
  }

  /**
   * @param {TournamentData} data
   * @param {Standing[]} rows
   */
  function tableView(data, rows) {
    const { tournament, me } = data;
    const isScored = tournament.rounds.length > 0;
    const cross = isScored && showsCrossTable ? crossTable(data) : null;
    const showsRemove = mayOrganise(data) && !cross;
    const rowView = (/** @type {Standing} */ entrant) => {
      const isMe = me !== null && entrant.player === me;
      const number = isScored && !cross ? entrant.rank : tournament.standings.indexOf(entrant) + 1;
      return html`
        <tr class="${isMe ? "me" : ""} ${entrant.withdrawn ? "withdrawn" : ""}">
          <td class="rank">${number}</td>
          ${nameCell(entrant, isMe)}
          ${isScored ? html`<td class="main-number">${pointsText(entrant.points)}</td>` : null}
          ${cross?.cells(entrant)}
          ${isScored && !cross ? html`<td class="secondary">${pointsText(entrant.tiebreak)}</td>` : null}
          ${showsRemove ? html`<td class="action">${removeButton(data, entrant)}</td>` : null}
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
        <table class="ranking ${cross ? "cross-table" : ""}">
          <thead>
            <tr>
              <th class="rank">${isScored && !cross ? STANDINGS.rank : STANDINGS.number}</th>
              <th class="who">${STANDINGS.name}</th>
              ${isScored ? html`<th class="main-number">${STANDINGS.points}</th>` : null}
              ${cross?.headings.map((heading) => html`<th>${heading}</th>`)}
              ${isScored && !cross ? html`<th class="secondary">${STANDINGS.tiebreak}</th>` : null}
              ${showsRemove ? html`<th class="action"><span class="visually-hidden">${PLAYERS.remove}</span></th>` : null}
            </tr>
          </thead>
          <tbody>
            ${repeat(rows, (entrant, index) => entrant.player ?? index, rowView)}
          </tbody>
        </table>
      </div>
    `;
  }

  return (/** @type {TournamentData} */ data) => {
    const { tournament, me } = data;
    const { standings: all, rounds, settings } = tournament;
    const title = rounds.length ? STANDINGS.title : STANDINGS.players;
    const { shown, controls } = paginate(all, title);
    // Show the player's own row on every page of the standings.
    const mine = entryOf(tournament, me);
    const rows = all.filter((entrant) => entrant === mine || shown.includes(entrant));
    const legend = STANDINGS[showsCrossTable ? "keys" : "tiebreaks"][settings.system];
    return html`
      <section
        class="card standings ${all.length <= MAX_PLAYERS_IN_SHORT_TABLE ? "few-players" : ""}"
        aria-label=${title}
      >
        ${
          rounds.length
            ? html`<h2 class="visually-hidden">${title}</h2>
                <div class="tabs">${tab(title, false)}${tab(STANDINGS.crossTable, true)}</div>`
            : html`<h2>${all.length ? TOURNAMENTS.players(all.length) : title}</h2>`
        }
        ${all.length ? tableView(data, rows) : html`<p class="muted">${STANDINGS.nobody}</p>`}
        ${controls} ${rounds.length && !isProjector ? html`<small>${legend}</small>` : null}
      </section>
    `;
  };
}
