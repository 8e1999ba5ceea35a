// Exports the standings as CSV.

import { isSwiss, resultsOf } from "../../app/tournament.js";
import { ROUND, STANDINGS } from "../../text/tournaments.js";

/** @import { Tournament } from "../../../../protocol/js/types.js" */

/** Without a byte order mark, Excel does not read the file as UTF-8. */
const BYTE_ORDER_MARK = "\ufeff";
/** Matches where a spreadsheet formula could start. That includes after `;`, a separator in some locales. */
const FORMULA = /(^|;)(?=[\s"]*[=+\-@＝＋－＠])/g;
const NUMBER_OR_DATE = /^(?=[\s$€£(.]*\d|(true|false)$)/i;

/**
 * Quotes a CSV cell. Adds an apostrophe to text that a spreadsheet would treat as a formula or a number.
 * @param {string | number} value
 */
function cell(value) {
  if (typeof value === "number" || !value) return value;
  const text = value.replace(FORMULA, "$1'").replace(NUMBER_OR_DATE, "'");
  return `"${text.replaceAll('"', '""')}"`;
}

/** @param {Tournament} tournament */
export function standingsCsv(tournament) {
  const { rank, name, points, tiebreak, withdrawnColumn, yes } = STANDINGS;
  const rounds = tournament.rounds.map((_, index) => ROUND.title(index + 1));
  const rows = tournament.standings.map((entrant) => [
    entrant.rank,
    entrant.name,
    entrant.points,
    entrant.tiebreak,
    entrant.withdrawn ? yes : "",
    ...resultsOf(tournament, entrant.player).map((result) =>
      result === "bye" ? Number(isSwiss(tournament)) : (result?.points ?? ""),
    ),
  ]);
  const lines = [[rank, name, points, tiebreak, withdrawnColumn, ...rounds], ...rows];
  return BYTE_ORDER_MARK + lines.map((line) => `${line.map(cell).join(",")}\r\n`).join("");
}
