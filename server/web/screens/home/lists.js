// The home screen's two lists of rooms: the player's own, and the lobby.

import {
  bidiIsolate,
  formatList,
  headline,
  isCredentialError,
  isOver,
  marksAllowed,
  seatOf,
  takenSeats,
} from "../../../../protocol/js/board/internals.js";
import { isWatchOnly, myApi, myPlayerId } from "../../app/identity.js";
import { ENTER_ROOM } from "../../app/navigation.js";
import { fetchLobby, fetchState, pages } from "../../app/server.js";
import { forgetSeat, heldSeats, isStillHeld, seatsIn, setGameOver } from "../../app/storage.js";
import { describeRules } from "../../text/describe.js";
import { errorMessage } from "../../text/errors.js";
import { LISTS, PAGE } from "../../text/general.js";
import { button } from "../../ui/button.js";
import { gameList } from "../../ui/game-list.js";
import { html } from "../../ui/lit.js";
import { every, redraw } from "../../ui/redraw.js";
import { asGuestButton } from "../error.js";

/** @import { Navigation } from "../../app/navigation.js" */
/** @import { Listing, Rules, State } from "../../../../protocol/js/types.js" */

/**
 * @typedef {object} Row
 * @property {string} room
 * @property {string} who
 * @property {Rules} rules
 * @property {string} status
 * @property {string} action
 * @property {number} rank The sort order, from `RANKS`. Urgent rows are highlighted.
 */

const OWN_REFRESH_MS = 10_000;
const LOBBY_REFRESH_MS = 3000;
const MAX_FINISHED_ROWS = 3;
const MAX_OWN_PAGES = 5;
const LOBBY_PAGE_SIZE = 20;
const RANKS = { urgent: 0, ordinary: 1, finished: 2 };

/**
 * @param {Row[]} rows
 * @param {Navigation} navigation
 */
function listView(rows, navigation) {
  const sorted = rows.toSorted((a, b) => a.rank - b.rank);
  return gameList(
    sorted.map(({ room, who, rules, status, action, rank }) => ({
      key: room,
      title: who,
      rules: describeRules(rules),
      status,
      isUrgent: rank === RANKS.urgent,
      button: button(action, () => navigation.visit(room), {
        key: ENTER_ROOM,
        name: `${action}: ${who}`,
        classes: rank === RANKS.urgent ? "primary" : "",
      }),
    })),
  );
}

/**
 * @param {string} room
 * @param {State} state
 * @param {string | null} player
 * @returns {Row[]} Empty if neither the player nor this browser still has a seat there.
 */
function myRow(room, state, player) {
  const taken = takenSeats(state);
  const mine = seatsIn(room).find((held) => isStillHeld(held, state)) ?? seatOf(state, player);
  if (!mine) return [];
  const others = taken
    .filter(({ seat }) => seat !== mine.seat)
    .map(({ name }) => bidiIsolate(name));
  const who = others.length ? LISTS.against(others) : LISTS.alone;
  const isAwaited = state.hosted && state.status.state === "waiting";
  const isUrgent = isAwaited || marksAllowed(state, mine.seat);
  const rank = RANKS[isOver(state) ? "finished" : isUrgent ? "urgent" : "ordinary"];
  const status = isAwaited ? LISTS.awaited : headline(state, mine.seat).text;
  return [{ room, who, rules: state.rules, status, action: LISTS.open, rank }];
}

/**
 * Returns the rooms in which the player has an unfinished game, on any device.
 * @param {string} player
 */
async function fetchOwnRooms(player) {
  const rooms = [];
  for await (const page of pages(MAX_OWN_PAGES, (after) => myApi().playerRooms(player, { after })))
    rooms.push(...page.rooms.map(({ room }) => room));
  return rooms;
}

/**
 * @param {Navigation} navigation
 * @param {AbortSignal} signal
 */
export function myGames(navigation, signal) {
  /** @type {Map<string, Row[]>} */
  const found = new Map();
  /** @type {{player: string | null, rooms: string[], error?: string}} From the server. */
  let own = { player: null, rooms: [] };
  const rooms = () => [...new Set([...heldSeats().map(({ room }) => room), ...own.rooms])];
  const loadRoom = async (/** @type {string} */ room) => {
    const state = await fetchState(room, signal);
    if (state) setGameOver(room, isOver(state));
    else seatsIn(room).forEach(forgetSeat);
    found.set(room, state ? myRow(room, state, own.player) : []);
    redraw();
  };
  const isFinished = (/** @type {string} */ room) =>
    found.get(room)?.every(({ rank }) => rank === RANKS.finished);
  const loadRooms = async (/** @type {string[]} */ some) => {
    // One at a time, since the server limits concurrent state downloads for each address.
    for (const room of some) await loadRoom(room).catch(() => {});
  };
  const loadOwnRooms = async () => {
    const player = await myPlayerId();
    own = { player, rooms: await fetchOwnRooms(player) };
  };
  const refresh = async () => {
    await loadRooms(rooms().filter((room) => !isFinished(room)));
    await loadOwnRooms().catch((error) => {
      if (isCredentialError(error)) own.error = `${errorMessage(error)} ${PAGE.signInAgain}`;
    });
    redraw();
    await loadRooms(own.rooms.filter((room) => !found.get(room)?.length));
  };
  refresh();
  every(OWN_REFRESH_MS, signal, refresh);

  return () => {
    const rows = rooms().flatMap((room) => found.get(room) ?? []);
    const old = rows.filter(({ rank }) => rank === RANKS.finished).slice(MAX_FINISHED_ROWS);
    const shown = rows.filter((row) => !old.includes(row));
    if (!rows.length && !own.error) return null;
    return html`
      <section class="card mine" aria-labelledby="mine-title">
        <h2 id="mine-title">${LISTS.mine}</h2>
        ${
          own.error &&
          html`<p class="hint">${own.error}</p>
            ${asGuestButton(navigation)}`
        }
        ${listView(shown, navigation)}
      </section>
    `;
  };
}

/**
 * @param {Listing} listing
 * @returns {Row}
 */
function lobbyRow({ room, rules, seats, open, playing, game }) {
  const row = { room, rules, who: formatList(seats.map(({ name }) => bidiIsolate(name))) };
  const isFinished = game > 0 && !playing;
  const filled = LISTS.filled(seats.length, rules.players);
  const status = playing ? LISTS.playing : isFinished && !open ? LISTS.finished : filled;
  if (seatsIn(room).length) return { ...row, status, action: LISTS.open, rank: RANKS.ordinary };
  if (open && !isWatchOnly()) return { ...row, status, action: LISTS.join, rank: RANKS.urgent };
  if (isFinished) return { ...row, status, action: LISTS.review, rank: RANKS.finished };
  return { ...row, status, action: LISTS.watch, rank: RANKS.ordinary };
}

/**
 * @param {Navigation} navigation
 * @param {AbortSignal} signal
 */
export function lobby(navigation, signal) {
  /** @type {Listing[]} */
  let listings = [];
  let note = LISTS.looking;
  let wanted = LOBBY_PAGE_SIZE;
  const refresh = async () => {
    try {
      listings = await fetchLobby(wanted, signal);
      note = listings.length ? "" : LISTS[isWatchOnly() ? "nothingToWatch" : "emptyLobby"];
    } catch {
      note = LISTS.noLobby;
    }
    redraw();
  };
  const showMore = () => {
    wanted += LOBBY_PAGE_SIZE;
    return refresh();
  };
  refresh();
  every(LOBBY_REFRESH_MS, signal, refresh);

  return () => {
    const rows = listings.map(lobbyRow).sort((a, b) => a.rank - b.rank);
    return html`
      <section class="card" aria-labelledby="lobby-title">
        <h2 id="lobby-title">${LISTS.lobby}</h2>
        ${listView(rows.slice(0, wanted), navigation)} ${note && html`<p class="muted">${note}</p>`}
        ${rows.length > wanted ? button(LISTS.more, showMore) : null}
      </section>
    `;
  };
}
