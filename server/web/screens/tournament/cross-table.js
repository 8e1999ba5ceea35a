// The cross-table's result columns: one for each round in a Swiss, and one for each opponent in a
// round robin.

import { gameQuery, isSwiss, resultsOf } from "../../app/tournament.js";
import { STANDINGS, pointsText } from "../../text/tournaments.js";
import { pageLink } from "../../ui/link.js";
import { html } from "../../ui/lit.js";

/** @import { Standing } from "../../../../protocol/js/types.js" */
/** @import { TournamentData } from "./context.js" */
/** @import { Result } from "../../app/tournament.js" */

/** @param {number | undefined} points */
const classOf = (points) => (points === undefined ? "live" : points === 1 ? "won" : "");

/**
 * @param {TournamentData} data
 * @returns {{headings: (string | number)[], cells: (entrant: Standing) => unknown}}
 */
export function crossTable({ tournament, nameOf }) {
  const { standings, rounds } = tournament;
  const numbers = new Map(standings.map(({ player }, index) => [player, player && index + 1]));

  /** @type {(entrant: Standing, result: Result, note?: unknown) => unknown} */
  const resultView = ({ name }, { game, opponent, points }, note) => {
    const content = html`${points === undefined ? "•" : pointsText(points)}${note}`;
    const query = gameQuery(game);
    const classes = `result ${classOf(points)}`;
    if (!query) return html`<span class=${classes}>${content}</span>`;
    const label = STANDINGS.result(name, nameOf(opponent), points);
    const labelled = html`<span aria-hidden="true">${content}</span
      ><span class="visually-hidden">${label}</span>`;
    return pageLink(labelled, query, { classes });
  };

  const byRound = (/** @type {Standing} */ entrant) =>
    resultsOf(tournament, entrant.player).map((result) => {
      if (result === "bye")
        return html`<td>
          <span class="result">1<small>${STANDINGS.bye}</small></span>
        </td>`;
      const note = html`<small>${result && numbers.get(result.opponent)}</small>`;
      return html`<td>${result && resultView(entrant, result, note)}</td>`;
    });

  const byOpponent = (/** @type {Standing} */ entrant) => {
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
    ? { headings: rounds.map((_, index) => STANDINGS.round(index + 1)), cells: byRound }
    : { headings: standings.map((_, index) => index + 1), cells: byOpponent };
}
