// The cross-table's columns of results: one for each round, or one for each opponent.

import { joinSentences, nameInText } from "../../../../protocol/js/board/internals.js";
import { gameQuery, isSwiss, resultsOf } from "../../app/tournament.js";
import { RESULT_NOTES, STANDINGS, describePoints, pointsText } from "../../text/tournaments.js";
import { pageLink } from "../../ui/page.js";
import { html } from "../../vendor/lit-html/lit-html.js";
import { notesOf } from "./round.js";

/** @import { Standing } from "../../../../protocol/js/types.js" */
/** @import { Result } from "../../app/tournament.js" */
/** @import { TournamentData } from "./tournament.js" */

/** How many results fit in a row on the big screen, where nobody can scroll. */
const MAX_PROJECTED_RESULTS = 20;

/** @param {Result} result */
function cssClassForResult({ game, points }) {
  if (game.annulled) return "annulled";
  return points === undefined ? "live" : points === 1 ? "won" : "";
}

/** @type {(data: TournamentData, entrant: Standing, result: Result, caption?: unknown) => unknown} */
function resultView({ entrantName }, { name }, result, caption) {
  const { game, opponent, points } = result;
  const notes = notesOf(game);
  const signs = notes.map(({ sign }) => sign).join("");
  const [own, other] = [name, entrantName(opponent)].map(nameInText);
  const label = [
    points === undefined
      ? STANDINGS.playing(own, other)
      : STANDINGS.result(own, describePoints(points), other),
    ...notes.map(({ word }) => word),
  ];
  const content = html`<span aria-hidden="true"
      ><span>${points === undefined ? "•" : pointsText(points)}</span
      ><sup>${signs}</sup>${caption}</span
    ><span class="visually-hidden">${label.join(", ")}</span>`;
  const query = gameQuery(game);
  const classes = `result ${cssClassForResult(result)}`;
  return query
    ? pageLink(content, query, { classes })
    : html`<span class=${classes}>${content}</span>`;
}

/**
 * @param {TournamentData} data
 * @param {number} maxRounds Only this many of the latest rounds are shown.
 */
function columnsByRound(data, maxRounds) {
  const { tournament, isProjector } = data;
  const rowNumbers = new Map(
    tournament.standings.map(({ entrant }, index) => [entrant, index + 1]),
  );
  const byeView = html`<span class="result"
    >${isSwiss(tournament) ? 1 : null}<small>${STANDINGS.bye}</small></span
  >`;
  /** @type {(entrant: Standing, result: Result | "bye" | null) => unknown} */
  function cellView(entrant, result) {
    if (!result || result === "bye") return result && byeView;
    // The big screen's rows are too low for the opponent's number.
    const opponent = isProjector ? null : html`<small>${rowNumbers.get(result.opponent)}</small>`;
    return resultView(data, entrant, result, opponent);
  }
  const headings = tournament.rounds
    .map((_, index) => STANDINGS.round(index + 1))
    .slice(-maxRounds);
  return {
    key: isProjector ? STANDINGS.byRoundOnProjector : STANDINGS.byRound,
    resultsPerRow: headings.length,
    headings,
    cells: (/** @type {Standing} */ entrant) =>
      resultsOf(tournament, entrant)
        .slice(-maxRounds)
        .map((result) => html`<td>${cellView(entrant, result)}</td>`),
  };
}

/** @param {TournamentData} data */
function columnsByOpponent(data) {
  const { tournament } = data;
  const { standings, settings } = tournament;
  return {
    key: STANDINGS.byOpponent,
    resultsPerRow: standings.length * settings.games_per_pairing,
    headings: standings.map((_, index) => `${index + 1}`),
    cells(/** @type {Standing} */ entrant) {
      const results = resultsOf(tournament, entrant).flatMap((result) =>
        result && result !== "bye" ? [result] : [],
      );
      return standings.map((other) => {
        const games = results.filter(({ opponent }) => opponent === other.entrant);
        return html`<td class=${other === entrant ? "self" : ""}>
          <div>${games.map((result) => resultView(data, entrant, result))}</div>
        </td>`;
      });
    },
  };
}

/**
 * Returns the columns, and a legend that explains them. A round robin has a column for each
 * opponent, unless those would not fit on the big screen.
 * @param {TournamentData} data
 */
export function crossTable(data) {
  const { tournament, isProjector } = data;
  const maxResults = isProjector ? MAX_PROJECTED_RESULTS : Infinity;
  const byOpponent = isSwiss(tournament) ? null : columnsByOpponent(data);
  const columns =
    byOpponent && byOpponent.resultsPerRow <= maxResults
      ? byOpponent
      : columnsByRound(data, maxResults);
  const notes = new Set(tournament.rounds.flatMap(({ games }) => games.flatMap(notesOf)));
  const keys = Object.values(RESULT_NOTES).flatMap((note) => (notes.has(note) ? [note.key] : []));
  return { ...columns, legend: joinSentences([columns.key, ...keys]) };
}
