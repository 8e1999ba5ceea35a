// One round's games: a few as small boards, and the rest as a list.

import { isolated, sideOfSeat } from "../../../../protocol/js/board/internals.js";
import { gameQuery } from "../../app/tournament.js";
import { ROUND, pointsText } from "../../text/tournaments.js";
import { button } from "../../ui/button.js";
import { pageLink } from "../../ui/link.js";
import { html, repeat } from "../../ui/lit.js";
import { pager } from "../../ui/pager.js";
import { gamePicture, markPicture } from "../../ui/picture.js";
import { redraw } from "../../ui/redraw.js";
import { positions } from "./positions.js";

/** @import { State, TournamentGame } from "../../../../protocol/js/types.js" */
/** @import { Moment, Setting } from "./context.js" */

/** Each live board is a connection, and a hall's phones may all have one address. */
const BOARDS = { narrow: 2, wide: 6, projected: 3 };
const [LISTED, PROJECTED_LISTED] = [12, 4];
const WIDE = matchMedia("(width >= 640px)");

/**
 * The games that get a board: running ones first, in the round's own order.
 * @param {TournamentGame[]} games
 * @param {number} most
 */
function featured(games, most) {
  const played = games.filter(({ room }) => room);
  const running = played.filter(({ points }) => !points);
  const chosen = [...new Set([...running, ...played])].slice(0, most);
  return played.filter((game) => chosen.includes(game));
}

/** @param {TournamentGame} game */
const scoreOf = ({ points }) => points?.map(pointsText).join("–") ?? "";

/** @param {Setting} setting */
export function round({ navigation, signal, isProjected }) {
  const [statesOf, paged] = [positions(signal), pager(isProjected)];
  /** @type {number | null} An earlier round that is being looked at, from 1. */
  let chosen = null;
  WIDE.addEventListener("change", redraw, { signal });

  /** @type {(game: TournamentGame, content: unknown, look: string) => unknown} */
  function linkView(game, content, look) {
    const query = gameQuery(game);
    if (!query) return html`<li><div class=${look} title=${ROUND.unplayed}>${content}</div></li>`;
    const action = html`<span class="unseen">${game.points ? ROUND.replay : ROUND.watch}: </span>`;
    return html`<li>${pageLink([action, content], query, navigation, { look })}</li>`;
  }

  /** @type {(moment: Moment, game: TournamentGame, state?: State | null) => unknown} */
  function boardView(moment, game, state) {
    const { rules } = moment.tournament.settings;
    const seatView = (/** @type {number} */ index) => {
      const side = state && sideOfSeat(state, index + 1);
      const isToMove = state?.status.state === "playing" && state.status.turn === index + 1;
      return html`<span class="seat ${isToMove ? "to-move" : ""}">
        ${side ? markPicture(rules, side) : html`<span class="mark undecided"></span>`}
        <bdi>${moment.nameOf(game.players[index])}</bdi>
        <b>${game.points && pointsText(game.points[index])}</b>
      </span>`;
    };
    return linkView(game, [gamePicture(rules, state), seatView(0), seatView(1)], "small-board");
  }

  /** @type {(moment: Moment, game: TournamentGame) => unknown} */
  function lineView(moment, game) {
    const [first, second] = game.players.map(moment.nameOf);
    const middle = game.points ? html`<b>${scoreOf(game)}</b>` : html`<i>${ROUND.versus}</i>`;
    return linkView(game, html`<bdi>${first}</bdi>${middle}<bdi>${second}</bdi>`, "pairing");
  }

  return (/** @type {Moment} */ moment) => {
    const { rounds } = moment.tournament;
    if (!rounds.length) return null;
    const number = Math.min(chosen ?? Infinity, rounds.length);
    const { games, bye } = rounds[number - 1];
    const size =
      isProjected && games.length > BOARDS.wide ? "projected" : WIDE.matches ? "wide" : "narrow";
    const boards = featured(games, BOARDS[size]);
    const states = statesOf(boards);
    const rest = games.filter((game) => !boards.includes(game));
    const { shown, controls } = paged(rest, isProjected ? PROJECTED_LISTED : LISTED, ROUND.games);
    /** @type {(way: "previous" | "next", to: number) => unknown} */
    const step = (way, to) =>
      button("", () => (chosen = to < rounds.length ? to : null), {
        name: ROUND[way],
        icon: way,
        look: "bare",
        isOff: to < 1 || to > rounds.length,
      });
    return html`
      <section class="card round" aria-labelledby="round-title">
        <header>
          <h2 id="round-title">${ROUND.title(number)}</h2>
          ${rounds.length > 1 && !isProjected ? [step("previous", number - 1), step("next", number + 1)] : null}
        </header>
        <ul class="small-boards">
          ${repeat(
            boards,
            ({ room }) => room,
            (game, index) => boardView(moment, game, states[index]),
          )}
        </ul>
        ${
          shown.length
            ? html`<ul class="pairings">
                ${shown.map((game) => lineView(moment, game))}
              </ul>`
            : null
        }
        ${controls} ${bye && html`<p class="muted">${ROUND.bye(isolated(moment.nameOf(bye)))}</p>`}
      </section>
    `;
  };
}
