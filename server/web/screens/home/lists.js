// The two lists of rooms: the player's own, and the lobby.

import {
  blamesCredential,
  headline,
  isOver,
  isolated,
  listed,
  marksAllowed,
  seatOf,
  takenSeats,
} from "../../../../protocol/js/board/internals.js";
import { mayOnlyWatch, myApi, whoAmI } from "../../app/identity.js";
import { forgetSeat, heldSeats, isStillHeld, noteWhetherOver, seatsIn } from "../../app/memory.js";
import { ENTERING } from "../../app/navigation.js";
import { fetchLobby, fetchState, pages } from "../../app/server.js";
import { describeRules } from "../../text/describe.js";
import { explain } from "../../text/errors.js";
import { LISTS, PAGE } from "../../text/words.js";
import { button } from "../../ui/button.js";
import { gameList } from "../../ui/game-list.js";
import { html } from "../../ui/lit.js";
import { every, redraw } from "../../ui/redraw.js";
import { asGuestButton } from "../dead-end.js";

/** @import { Navigation } from "../../app/navigation.js" */
/** @import { Listing, Rules, State } from "../../../../protocol/js/types.js" */

/**
 * @typedef {object} Row
 * @property {string} room
 * @property {string} who
 * @property {Rules} rules
 * @property {string} standing
 * @property {string} action
 * @property {number} rank Rows of rank 0 stand out, and come first.
 */

const [MINE_REFRESH_MS, LOBBY_REFRESH_MS] = [10_000, 3000];
const FINISHED_SHOWN = 3;
const MAX_OWN_PAGES = 5;
const LOBBY_STEP = 20;
const RANKS = { urgent: 0, ordinary: 1, finished: 2 };

/**
 * @param {Row[]} rows
 * @param {Navigation} navigation
 */
function listView(rows, navigation) {
  const sorted = rows.toSorted((a, b) => a.rank - b.rank);
  return gameList(
    sorted.map(({ room, who, rules, standing, action, rank }) => ({
      key: room,
      title: who,
      rules: describeRules(rules),
      status: standing,
      isUrgent: rank === RANKS.urgent,
      button: button(action, () => navigation.visit(room), {
        key: ENTERING,
        name: `${action}: ${who}`,
        look: rank === RANKS.urgent ? "primary" : "",
      }),
    })),
  );
}

/**
 * @param {string} room
 * @param {State} state
 * @param {string | null} player
 * @returns {Row[]} None if neither the player nor this browser has a seat there any more.
 */
function myRow(room, state, player) {
  const taken = takenSeats(state);
  const mine = seatsIn(room).find((held) => isStillHeld(held, state)) ?? seatOf(state, player);
  if (!mine) return [];
  const others = taken.filter(({ seat }) => seat !== mine.seat).map(({ name }) => isolated(name));
  const who = others.length ? LISTS.against(others) : LISTS.alone;
  const isAwaited = state.hosted && state.status.state === "waiting";
  const isUrgent = isAwaited || marksAllowed(state, mine.seat);
  const rank = RANKS[isOver(state) ? "finished" : isUrgent ? "urgent" : "ordinary"];
  const standing = isAwaited ? LISTS.awaited : headline(state, mine.seat).text;
  return [{ room, who, rules: state.rules, standing, action: LISTS.open, rank }];
}

/**
 * The rooms in which the player has a game to finish, on whatever device.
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
  /** @type {{player: string | null, rooms: string[], refusal?: string}} What the server knows. */
  let own = { player: null, rooms: [] };
  const rooms = () => [...new Set([...heldSeats().map(({ room }) => room), ...own.rooms])];
  const look = async (/** @type {string} */ room) => {
    const state = await fetchState(room, signal);
    if (state) noteWhetherOver(room, isOver(state));
    else seatsIn(room).forEach(forgetSeat);
    found.set(room, state ? myRow(room, state, own.player) : []);
    redraw();
  };
  const isSettled = (/** @type {string} */ room) =>
    found.get(room)?.every(({ rank }) => rank === RANKS.finished);
  const lookAt = async (/** @type {string[]} */ some) => {
    // One at a time, since the server limits the states that an address may download at once.
    for (const room of some) await look(room).catch(() => {});
  };
  const askServer = async () => {
    const player = await whoAmI(signal);
    own = { player, rooms: await fetchOwnRooms(player) };
  };
  const refresh = async () => {
    await lookAt(rooms().filter((room) => !isSettled(room)));
    await askServer().catch((error) => {
      if (blamesCredential(error)) own.refusal = `${explain(error)} ${PAGE.signInAgain}`;
    });
    redraw();
    await lookAt(own.rooms.filter((room) => !found.get(room)?.length));
  };
  refresh();
  every(MINE_REFRESH_MS, signal, refresh);

  return () => {
    const rows = rooms().flatMap((room) => found.get(room) ?? []);
    const old = rows.filter(({ rank }) => rank === RANKS.finished).slice(FINISHED_SHOWN);
    const shown = rows.filter((row) => !old.includes(row));
    if (!rows.length && !own.refusal) return null;
    return html`
      <section class="card mine" aria-labelledby="mine-title">
        <h2 id="mine-title">${LISTS.mine}</h2>
        ${
          own.refusal &&
          html`<p class="hint">${own.refusal}</p>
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
  const row = { room, rules, who: listed(seats.map(({ name }) => isolated(name))) };
  const isFinished = game > 0 && !playing;
  const filled = LISTS.filled(seats.length, rules.players);
  const standing = playing ? LISTS.playing : isFinished && !open ? LISTS.finished : filled;
  if (seatsIn(room).length) return { ...row, standing, action: LISTS.open, rank: RANKS.ordinary };
  if (open && !mayOnlyWatch()) return { ...row, standing, action: LISTS.join, rank: RANKS.urgent };
  if (isFinished) return { ...row, standing, action: LISTS.review, rank: RANKS.finished };
  return { ...row, standing, action: LISTS.watch, rank: RANKS.ordinary };
}

/**
 * @param {Navigation} navigation
 * @param {AbortSignal} signal
 */
export function lobby(navigation, signal) {
  /** @type {Listing[]} */
  let listings = [];
  let note = LISTS.looking;
  let wanted = LOBBY_STEP;
  const refresh = async () => {
    try {
      listings = await fetchLobby(wanted, signal);
      note = listings.length ? "" : LISTS[mayOnlyWatch() ? "nothingToWatch" : "emptyLobby"];
    } catch {
      note = LISTS.noLobby;
    }
    redraw();
  };
  const showMore = () => {
    wanted += LOBBY_STEP;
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
