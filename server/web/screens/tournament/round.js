// One round's games: a few as small boards, and the rest as a list.

import { nameInText, sideOfSeat } from "../../../../protocol/js/board/internals.js";
import { gameQuery } from "../../app/tournament.js";
import {
  RESULT_NOTES,
  ROUND,
  describePairing,
  pointsText,
  scoreText,
} from "../../text/tournaments.js";
import { iconButton } from "../../ui/icons.js";
import { pageLink } from "../../ui/page.js";
import { pager } from "../../ui/pager.js";
import { gamePicture, markPicture } from "../../ui/picture.js";
import { placeOf, savePlace } from "../../ui/place.js";
import { redraw } from "../../ui/redraw.js";
import { repeat } from "../../vendor/lit-html/directives/repeat.js";
import { html } from "../../vendor/lit-html/lit-html.js";
import { namesInPhrase } from "../names-in-phrase.js";
import { playerName } from "../player-name.js";
import { positionLoader } from "./positions.js";

/** @import { State, TournamentGame } from "../../../../protocol/js/types.js" */
/** @import { TournamentContext, TournamentData } from "./tournament.js" */

/** How many live boards to show. Kept low, as each needs a connection and viewers may share an IP address. */
const MAX_BOARDS = { narrow: 2, wide: 6, projected: 3 };
const GAMES_PER_PAGE = 12;
const GAMES_PER_PROJECTOR_PAGE = 5;
const WIDE_SCREEN_QUERY = matchMedia("(width >= 640px)");

/**
 * Picks the games to show as boards, preferring running games. The games stay in the round's order.
 * @param {TournamentGame[]} games
 * @param {number} max
 */
function gamesWithBoards(games, max) {
  const played = games.filter(({ room, forfeit }) => room && !forfeit);
  const running = played.filter(({ points }) => !points);
  const chosen = [...new Set([...running, ...played])].slice(0, max);
  return played.filter((game) => chosen.includes(game));
}

/**
 * Returns the notes that apply to a game's result: that it is a forfeit, was corrected, or does not count.
 * @param {TournamentGame} game
 */
export const notesOf = (game) =>
  /** @type {const} */ (["forfeit", "corrected", "annulled"]).flatMap((flag) =>
    game[flag] ? [RESULT_NOTES[flag]] : [],
  );

/** @param {TournamentGame} game */
function notesView(game) {
  const words = notesOf(game).map(({ word }) => word);
  return words.length ? html`<small class="note">${words.join(", ")}</small>` : null;
}

/**
 * Returns an entrant for `playerName`. On the big screen they have no id, since nobody presses a name there.
 * @param {TournamentData} data
 * @param {string | null | undefined} player
 * @param {number} entrant
 */
const personOf = ({ entrantName, isProjector }, player, entrant) => ({
  player: isProjector ? null : player,
  name: entrantName(entrant),
});

/** @type {(data: TournamentData, game: TournamentGame, index: number) => unknown} */
const nameView = (data, { players, entrants }, index) =>
  playerName(personOf(data, players[index], entrants[index]));

/**
 * Renders `content` as the link to a game. The link's area covers the game's whole box, except the names.
 * @type {(data: TournamentData, game: TournamentGame, content: unknown) => unknown}
 */
function gameLinkView({ entrantName }, game, content) {
  const query = gameQuery(game);
  if (!query) return html`<span class="game-link" title=${ROUND.unplayed}>${content}</span>`;
  const names = game.entrants.map((entrant) => nameInText(entrantName(entrant)));
  const summary = [describePairing(names, game.points), ...notesOf(game).map(({ word }) => word)];
  const name = `${game.points ? ROUND.replay : ROUND.watch}: ${summary.join(", ")}`;
  const parts = html`<span class="stack" aria-hidden="true">${content}</span
    ><span class="visually-hidden">${name}</span>`;
  return pageLink(parts, query, { classes: "game-link" });
}

/** @type {(data: TournamentData, player: string | null | undefined, entrant: number) => unknown} */
function byeView(data, player, entrant) {
  const sentence = namesInPhrase(([name]) => ROUND.bye(name), [personOf(data, player, entrant)]);
  return html`<p class="muted">${sentence}</p>`;
}

/** Creates the card that shows one round's games. @param {TournamentContext} context */
export function roundCard({ signal, isProjector }) {
  const statesOf = positionLoader(signal);
  const paginate = pager(isProjector ? GAMES_PER_PROJECTOR_PAGE : GAMES_PER_PAGE, isProjector);
  WIDE_SCREEN_QUERY.addEventListener("change", redraw, { signal });

  /** @type {(data: TournamentData, game: TournamentGame, state?: State | null) => unknown} */
  function smallBoardView(data, game, state) {
    const { rules } = data.tournament.settings;
    const seatView = (/** @type {number} */ index) => {
      const sideWhileLoading = rules.opening ? null : index + 1;
      const side = state ? sideOfSeat(state, index + 1) : sideWhileLoading;
      const isToMove = state?.status.state === "playing" && state.status.turn === index + 1;
      return html`<span class="seat row ${isToMove ? "to-move" : ""}">
        ${markPicture(rules, side)} ${nameView(data, game, index)}
        <b>${game.points && pointsText(game.points[index])}</b>
      </span>`;
    };
    return html`<li>
      <div class="small-board stack">
        ${gameLinkView(data, game, gamePicture(rules, state))} ${notesView(game)} ${seatView(0)}
        ${seatView(1)}
      </div>
    </li>`;
  }

  /** @type {(data: TournamentData, game: TournamentGame) => unknown} */
  function playersAndScoreView(data, game) {
    const middle = game.points
      ? html`<b>${scoreText(game.points)}${notesView(game)}</b>`
      : html`<i>${ROUND.versus}</i>`;
    return html`<li>
      <div class="pairing">
        ${nameView(data, game, 0)} ${gameLinkView(data, game, middle)} ${nameView(data, game, 1)}
      </div>
    </li>`;
  }

  return (/** @type {TournamentData} */ data) => {
    const { rounds } = data.tournament;
    if (!rounds.length) return null;
    const number = Math.min(placeOf("round", Infinity), rounds.length);
    const { games, bye, bye_entrant } = rounds[number - 1];
    const isCrowded = isProjector && games.length > MAX_BOARDS.wide;
    const width = WIDE_SCREEN_QUERY.matches ? "wide" : "narrow";
    const boards = gamesWithBoards(games, MAX_BOARDS[isCrowded ? "projected" : width]);
    const states = statesOf(boards);
    const rest = games.filter((game) => !boards.includes(game));
    const { shown, controls } = paginate(rest, ROUND.games);
    /** @type {(direction: "previous" | "next", to: number) => unknown} */
    const arrowButton = (direction, to) => {
      const showRound = () => savePlace("round", to < rounds.length ? to : null);
      return iconButton(direction, ROUND[direction], showRound, to < 1 || to > rounds.length);
    };
    const pairings = html`<ul class="pairings">
      ${shown.map((game) => playersAndScoreView(data, game))}
    </ul>`;
    return html`
      <section class="card round" aria-labelledby="round-title">
        <header class="row">
          <h2 id="round-title">${ROUND.title(number)}</h2>
          ${rounds.length > 1 && !isProjector ? [arrowButton("previous", number - 1), arrowButton("next", number + 1)] : null}
        </header>
        <ul class="small-boards">
          ${repeat(
            boards,
            ({ room }) => room,
            (game, index) => smallBoardView(data, game, states[index]),
          )}
        </ul>
        ${shown.length ? pairings : null} ${controls}
        ${typeof bye_entrant === "number" ? byeView(data, bye, bye_entrant) : null}
      </section>
    `;
  };
}
