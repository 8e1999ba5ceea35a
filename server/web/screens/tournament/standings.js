// The table of entrants, as standings or as a cross-table.

import { formatList, joinSentences, nameInText } from "../../../../protocol/js/board/internals.js";
import { entryOf } from "../../app/tournament.js";
import { TOURNAMENTS } from "../../text/home.js";
import { STANDINGS, describePairing, pointsText } from "../../text/tournaments.js";
import { button } from "../../ui/button.js";
import { pager } from "../../ui/pager.js";
import { placeOf, savePlace } from "../../ui/place.js";
import { repeat } from "../../vendor/lit-html/directives/repeat.js";
import { html, nothing } from "../../vendor/lit-html/lit-html.js";
import { nameCell } from "../ranking.js";
import { crossTable } from "./cross-table.js";
import { editEntrantButton } from "./entrant-dialog.js";

/** @import { Standing } from "../../../../protocol/js/types.js" */
/** @import { TournamentContext, TournamentData } from "./tournament.js" */

/** `projector.css` divides the big screen's height by these two numbers. */
const PLAYERS_PER_PAGE = 16;
const MAX_PLAYERS_IN_SHORT_TABLE = 8;
/** A cross-table with more results in a row takes the whole width of the big screen. */
const MAX_RESULTS_BESIDE_BOARDS = 7;
const MAX_CORRECTIONS_LISTED = 3;

/**
 * Lists the latest rounds' corrected results, and says if any games do not count.
 * @param {TournamentData} data
 */
function rulingsView({ tournament: { rounds }, entrantName }) {
  const corrections = rounds.flatMap(({ games }, index) =>
    games
      .filter(({ corrected }) => corrected)
      .map(({ entrants, points }) => {
        const names = entrants.map((entrant) => nameInText(entrantName(entrant)));
        return STANDINGS.correction(index + 1, describePairing(names, points));
      }),
  );
  const listed = corrections.slice(-MAX_CORRECTIONS_LISTED);
  const others = corrections.length - listed.length;
  if (others) listed.push(STANDINGS.otherResults(others));
  const sentences = [
    listed.length && STANDINGS.corrected(formatList(listed)),
    rounds.some(({ games }) => games.some(({ annulled }) => annulled)) && STANDINGS.annulled,
  ].filter(Boolean);
  return sentences.length ? html`<small class="rulings">${joinSentences(sentences)}</small>` : null;
}

/** Creates the card with the tournament's standings. @param {TournamentContext} context */
export function standings({ isProjector }) {
  const paginate = pager(PLAYERS_PER_PAGE, isProjector);
  const showsCrossTable = () => placeOf("cross-table", false);

  /** @type {(label: string, isCrossTable: boolean) => unknown} */
  function tab(label, isCrossTable) {
    const options = { classes: "borderless", isPressed: showsCrossTable() === isCrossTable };
    return button(label, () => savePlace("cross-table", isCrossTable), options);
  }

  /**
   * @param {TournamentData} data
   * @param {Standing[]} rows
   * @param {ReturnType<typeof crossTable> | null} cross
   */
  function tableView(data, rows, cross) {
    const { tournament, me } = data;
    const isScored = tournament.rounds.length > 0;
    const showsEdit = data.isOrganiser && !cross;
    const rowView = (/** @type {Standing} */ entrant) => {
      const isMe = me !== null && entrant.player === me;
      const person = isProjector ? { name: entrant.name } : entrant;
      const number = isScored && !cross ? entrant.rank : tournament.standings.indexOf(entrant) + 1;
      return html`
        <tr class="${isMe ? "me" : ""} ${entrant.withdrawn ? "withdrawn" : ""}">
          <td class="rank">${number}</td>
          ${nameCell(person, isMe, STANDINGS.statuses[entrant.status])}
          ${isScored ? html`<td class="main-number">${pointsText(entrant.points)}</td>` : null}
          ${cross?.cells(entrant)}
          ${isScored && !cross ? html`<td class="secondary">${pointsText(entrant.tiebreak)}</td>` : null}
          ${showsEdit ? html`<td class="action">${editEntrantButton(data, entrant)}</td>` : null}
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
              ${showsEdit ? html`<th class="action"><span class="visually-hidden">${STANDINGS.edit}</span></th>` : null}
            </tr>
          </thead>
          <tbody>
            ${repeat(rows, ({ player, entrant }) => player ?? entrant, rowView)}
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
    const cross = rounds.length && showsCrossTable() ? crossTable(data) : null;
    const legend = cross?.legend ?? (isProjector ? null : STANDINGS.tiebreaks[settings.system]);
    const classes = [
      all.length <= MAX_PLAYERS_IN_SHORT_TABLE ? "few-players" : "",
      cross && cross.resultsPerRow > MAX_RESULTS_BESIDE_BOARDS ? "many-results" : "",
    ];
    return html`
      <section class="card standings ${classes.join(" ")}" aria-label=${title}>
        ${
          rounds.length
            ? html`<h2 class="visually-hidden">${title}</h2>
                <div class="tabs">${tab(title, false)}${tab(STANDINGS.crossTable, true)}</div>`
            : html`<h2>${all.length ? TOURNAMENTS.players(all.length) : title}</h2>`
        }
        ${all.length ? tableView(data, rows, cross) : html`<p class="muted">${STANDINGS.nobody}</p>`}
        ${controls} ${rulingsView(data)}
        ${rounds.length && legend ? html`<small>${legend}</small>` : null}
      </section>
    `;
  };
}
