// The room's list of players, with their clocks, their wins and any change in their ratings.

import {
  PLAYERS,
  describeSeats,
  isOver,
  scrollToMiddle,
  sleep,
} from "../../../../protocol/js/board/internals.js";
import { publicApi } from "../../app/server.js";
import { RATINGS, describeRatingChange, signed } from "../../text/people.js";
import { icon } from "../../ui/icons.js";
import { announce } from "../../ui/notices.js";
import { markPicture } from "../../ui/picture.js";
import { redraw } from "../../ui/redraw.js";
import { html, nothing } from "../../vendor/lit-html/lit-html.js";
import { playerName } from "../player-name.js";

/** @import { SeatDescription } from "../../../../protocol/js/board/internals.js" */
/** @import { GameRecord, RecordedPlayer } from "../../../../protocol/js/types.js" */
/** @import { GameContext } from "../../app/archived-game.js" */
/** @import { RoomContext } from "./room.js" */

const MAX_UNCROWDED_SEATS = 4;
/** The delay before each attempt to fetch a game's record. After a crash, archiving can take a minute. */
const RETRY_DELAYS_MS = [300, 700, 1500, 3000, 5000, 10_000, 20_000, 40_000];

const programIcon = () =>
  html`<span class="row" role="img" aria-label=${PLAYERS.program} title=${PLAYERS.program}
    >${icon("program")}</span
  >`;

/** @param {SeatDescription["clock"]} clock */
const clockView = (clock) =>
  clock &&
  html`<span class="clock ${clock.classes}" role="timer" title=${clock.title ?? nothing}
    >${clock.text}</span
  >`;

/** @param {number} wins */
function winCountView(wins) {
  const label = PLAYERS.wins(wins);
  return html`<span class="score" role="img" aria-label=${label} title=${label}>${wins}</span>`;
}

/**
 * @param {number} before
 * @param {number} change
 */
const ratingChangeView = (before, change) => html`
  <span class="rating" role="img" aria-label=${describeRatingChange(before + change, change)}>
    ${before + change}
    <small class=${change > 0 ? "gain" : change < 0 ? "loss" : ""}>${signed(change)}</small>
  </span>
`;

/**
 * @param {GameContext} context
 * @param {RecordedPlayer[]} recorded A finished game's players, whose ratings are shown instead of clocks.
 */
export function playersView({ client, state }, recorded) {
  const { rules } = state;
  const uncounted = recorded.find((player) => player.uncounted)?.uncounted;

  /** @param {SeatDescription} description */
  const seatView = ({ seat, person, side, isToMove, wins, notes, classes, clock }) => {
    const { rating, rating_change } =
      recorded.find((at) => at.seat === seat && at.player === person?.player) ?? {};
    return html`
      <li class=${classes} aria-current=${isToMove}>
        ${markPicture(rules, side)}
        <span class="name row">
          ${playerName(person ?? { name: PLAYERS.open })}${person?.program ? programIcon() : null}
          ${wins === null ? null : winCountView(wins)}
        </span>
        <small class="notes ellipsis">${notes}</small>
        ${rating == null ? clockView(clock) : ratingChangeView(rating, rating_change ?? 0)}
      </li>
    `;
  };

  return html`
    <section
      class="players"
      aria-label=${PLAYERS.title}
      tabindex=${rules.players > 2 ? 0 : nothing}
    >
      <ul class=${rules.players > MAX_UNCROWDED_SEATS ? "crowded" : ""}>
        ${describeSeats(client, state).map(seatView)}
      </ul>
      ${uncounted && html`<p class="uncounted muted" role="status">${RATINGS.uncounted[uncounted]}</p>`}
    </section>
  `;
}

/** @type {Element | null} */
let lastScrolledToPlayer = null;

/** Scrolls a long list of players to show the player whose turn it is. */
export function keepTurnInView() {
  const turn = document.querySelector(".players [aria-current=true]");
  const list = turn?.closest(".players");
  if (turn instanceof HTMLElement && list && turn !== lastScrolledToPlayer)
    scrollToMiddle(list, turn);
  lastScrolledToPlayer = turn;
}

/**
 * Fetches a finished game's archived record, because only the record has the rating changes.
 * Returns a function that returns the record's players, or [] until the record has arrived.
 * @param {RoomContext} room
 */
export function ratingChanges({ client, state, signal }) {
  /** @type {GameRecord | null} */
  let record = null;
  /** @type {string | undefined} */
  let polledGameId;

  /** @param {string} id */
  async function pollForRecord(id) {
    for (const ms of RETRY_DELAYS_MS) {
      await sleep(ms, signal);
      if (signal.aborted || state.game_id !== id) return;
      const found = await publicApi.game(id).catch(() => null);
      if (!found) continue;
      record = found;
      const mine = found.players.find((at) => at.player === client.player);
      const change = mine?.rating_change ?? 0;
      if (mine?.rating != null) announce(describeRatingChange(mine.rating + change, change));
      return redraw();
    }
  }

  const fetchRecordIfRatedGameEnded = () => {
    if (state.rules.rated && isOver(state) && state.game_id && state.game_id !== polledGameId)
      pollForRecord((polledGameId = state.game_id));
  };
  fetchRecordIfRatedGameEnded();
  client.on("change", fetchRecordIfRatedGameEnded);
  return () => (record && record.id === state.game_id ? record.players : []);
}
