// The room's list of players, with their clocks, their wins and any change in their ratings.

import {
  colourName,
  hasColours,
  isOver,
  sideOfSeat,
  sleep,
  takenSeats,
} from "../../../../protocol/js/board/internals.js";
import { publicApi } from "../../app/server.js";
import { formatClock } from "../../text/describe.js";
import { PLAYERS } from "../../text/room.js";
import { RATINGS, signed } from "../../text/people.js";
import { html, nothing } from "../../ui/lit.js";
import { announce } from "../../ui/notices.js";
import { markPicture } from "../../ui/picture.js";
import { redraw } from "../../ui/redraw.js";

/** @import { GameRecord, RecordedPlayer } from "../../../../protocol/js/types.js" */
/** @import { GameContext } from "../../app/record.js" */
/** @import { RoomContext } from "./room.js" */

/** A player with less time than this on their clock is warned. */
export const LOW_CLOCK_MS = 15_000;
/** The delay before each attempt to fetch a game's record. After a crash, archiving can take a minute. */
const RETRY_DELAYS_MS = [300, 700, 1500, 3000, 5000, 10_000, 20_000, 40_000];
const OFFLINE_LABEL = html`<span class="offline">${PLAYERS.offline}</span>`;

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
  <span class="rating" role="img" aria-label=${RATINGS.changed(before + change, change)}>
    ${before + change}
    <small class=${change > 0 ? "gain" : change < 0 ? "loss" : ""}>${signed(change)}</small>
  </span>
`;

/**
 * @param {GameContext} context
 * @param {RecordedPlayer[]} recorded A finished game's players, whose ratings are shown instead of clocks.
 */
export function playersView({ client, state }, recorded) {
  const { rules, status, lineup } = state;
  const taken = takenSeats(state);
  const clocks = client.clocks();
  const isPlaying = status.state === "playing";
  const isStale = isPlaying && (client.connection !== "open" || client.stalled);
  const hasScore = taken.some(({ wins }) => wins);
  const uncounted = recorded.find((player) => player.uncounted)?.uncounted;

  const clockView = (/** @type {number} */ ms) => html`
    <span
      class="clock ${ms < LOW_CLOCK_MS ? "low" : ""} ${isStale ? "stale" : ""}"
      role="timer"
      title=${isStale ? PLAYERS.stale : nothing}
      >${isStale ? "~" : ""}${formatClock(ms)}</span
    >
  `;

  const seatView = (/** @type {number} */ seat) => {
    const player = taken.find((at) => at.seat === seat);
    const leaver = isPlaying && !player ? lineup[seat - 1] : undefined;
    const side = sideOfSeat(state, seat);
    const notes = [
      seat === client.seat && PLAYERS.you,
      side && rules.teams && PLAYERS.team(side),
      side && hasColours(rules) && colourName(side),
      isPlaying && player?.out && PLAYERS.out,
      leaver && PLAYERS.left,
    ];
    const { rating, rating_change } =
      recorded.find((at) => at.seat === seat && at.player === player?.player) ?? {};
    return html`
      <li
        class=${player && !(isPlaying && player.out) ? "" : "absent"}
        aria-current=${status.state === "playing" && status.turn === seat}
      >
        ${markPicture(rules, side)}
        <bdi class="name ellipsis">${(player ?? leaver)?.name ?? PLAYERS.open}</bdi>
        <small class="notes ellipsis">
          ${player?.online === false ? OFFLINE_LABEL : notes.filter(Boolean).join(" · ")}
        </small>
        ${hasScore && player ? winCountView(player.wins ?? 0) : null}
        ${rating == null ? rules.clock && clockView(clocks?.[seat - 1] ?? rules.clock.initial_ms) : ratingChangeView(rating, rating_change ?? 0)}
      </li>
    `;
  };

  return html`
    <section
      class="players"
      aria-label=${PLAYERS.title}
      tabindex=${rules.players > 2 ? 0 : nothing}
    >
      <ul>
        ${Array.from({ length: rules.players }, (_, index) => seatView(index + 1))}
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
  if (turn instanceof HTMLElement && list && turn !== lastScrolledToPlayer) {
    const left = turn.offsetLeft - (list.clientWidth - turn.offsetWidth) / 2;
    list.scrollTo(left, turn.offsetTop - (list.clientHeight - turn.offsetHeight) / 2);
  }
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
      if (mine?.rating != null) announce(RATINGS.changed(mine.rating + change, change));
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
