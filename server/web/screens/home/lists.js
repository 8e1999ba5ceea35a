// The home screen's lists: the player's own rooms, the lobby, and tournaments.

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
import { loadMyTournaments } from "../../app/my-tournaments.js";
import { ENTER_ROOM, navigation } from "../../app/navigation.js";
import { routeTo } from "../../app/routes.js";
import { fetchLobby, fetchState, pages, publicApi } from "../../app/server.js";
import { forgetSeat, heldSeats, isStillHeld, seatsIn, setGameOver } from "../../app/storage.js";
import { info } from "../../info.js";
import { errorMessage } from "../../text/errors.js";
import { LISTS, PAGE } from "../../text/general.js";
import { HOME } from "../../text/home.js";
import { NEW_TOURNAMENT, TOURNAMENTS } from "../../text/tournaments.js";
import { button } from "../../ui/button.js";
import { gameList } from "../../ui/game-list.js";
import { html } from "../../ui/lit.js";
import { linkButton, titledCard } from "../../ui/page.js";
import { every, redraw } from "../../ui/redraw.js";
import { asGuestButton } from "../error.js";

/** @import { Listing, Rules, State, TournamentSummary } from "../../../../protocol/js/types.js" */

/**
 * @typedef {object} Row
 * @property {string} room
 * @property {string} who
 * @property {Rules} rules
 * @property {string} status
 * @property {string} action
 * @property {number} rank The sort order, from `SORT_ORDER`. Urgent rows are highlighted.
 */

const LIST_REFRESH_INTERVAL_MS = 10_000;
const LOBBY_REFRESH_MS = 3000;
const MAX_FINISHED_GAMES_SHOWN = 3;
const MAX_COLLAPSED_TOURNAMENTS = 3;
const MAX_PAGES_OF_PLAYERS_ROOMS = 5;
const LOBBY_PAGE_SIZE = 20;
const SORT_ORDER = { urgent: 0, ordinary: 1, finished: 2 };

/** @param {Row[]} rows */
function roomListView(rows) {
  const sorted = rows.toSorted((a, b) => a.rank - b.rank);
  return gameList(
    sorted.map(({ room, who, rules, status, action, rank }) => ({
      key: room,
      title: who,
      rules,
      status,
      isUrgent: rank === SORT_ORDER.urgent,
      button: button(action, () => navigation.visit(room), {
        key: ENTER_ROOM,
        name: `${action}: ${who}`,
        classes: rank === SORT_ORDER.urgent ? "primary" : "",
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
function rowForPlayersRoom(room, state, player) {
  const taken = takenSeats(state);
  const mine = seatsIn(room).find((held) => isStillHeld(held, state)) ?? seatOf(state, player);
  if (!mine) return [];
  const others = taken
    .filter(({ seat }) => seat !== mine.seat)
    .map(({ name }) => bidiIsolate(name));
  const who = others.length ? LISTS.against(others) : HOME.alone;
  const isAwaited = state.hosted && state.status.state === "waiting";
  const isUrgent = isAwaited || marksAllowed(state, mine.seat);
  const rank = SORT_ORDER[isOver(state) ? "finished" : isUrgent ? "urgent" : "ordinary"];
  const status = isAwaited ? HOME.awaited : headline(state, mine.seat).text;
  return [{ room, who, rules: state.rules, status, action: LISTS.open, rank }];
}

/** Creates the self-refreshing list of the player's rooms. @param {AbortSignal} signal */
export function myGames(signal) {
  /** @type {Map<string, Row[]>} */
  const found = new Map();
  /** @type {{player: string | null, rooms: string[], error?: string}} The player's unfinished games. */
  let own = { player: null, rooms: [] };
  const rooms = () => [...new Set([...heldSeats().map(({ room }) => room), ...own.rooms])];
  const loadRoom = async (/** @type {string} */ room) => {
    const state = await fetchState(room, signal);
    if (state) setGameOver(room, isOver(state));
    else seatsIn(room).forEach(forgetSeat);
    found.set(room, state ? rowForPlayersRoom(room, state, own.player) : []);
    redraw();
  };
  const isFinished = (/** @type {string} */ room) =>
    found.get(room)?.every(({ rank }) => rank === SORT_ORDER.finished);
  const loadRooms = async (/** @type {string[]} */ some) => {
    // Load one room at a time, because the server limits concurrent state downloads per IP address.
    for (const room of some) await loadRoom(room).catch(() => {});
  };
  const loadOwnRooms = async () => {
    const player = await myPlayerId();
    const rooms = [];
    for await (const page of pages(MAX_PAGES_OF_PLAYERS_ROOMS, (after) =>
      myApi().playerRooms(player, { after }),
    ))
      rooms.push(...page.rooms.map(({ room }) => room));
    own = { player, rooms };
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
  every(LIST_REFRESH_INTERVAL_MS, signal, refresh);

  return () => {
    const rows = rooms().flatMap((room) => found.get(room) ?? []);
    const old = rows
      .filter(({ rank }) => rank === SORT_ORDER.finished)
      .slice(MAX_FINISHED_GAMES_SHOWN);
    const shown = rows.filter((row) => !old.includes(row));
    if (!rows.length && !own.error) return null;
    const hint = own.error && [html`<p class="hint">${own.error}</p>`, asGuestButton()];
    return titledCard(HOME.mine, [hint, roomListView(shown)], "mine");
  };
}

/** @param {Listing} listing */
function rowForPublicRoom({ room, rules, seats, open, playing, game }) {
  const row = { room, rules, who: formatList(seats.map(({ name }) => bidiIsolate(name))) };
  const isFinished = game > 0 && !playing;
  const filled = HOME.filled(seats.length, rules.players);
  const status = playing ? HOME.playing : isFinished && !open ? HOME.finished : filled;
  if (seatsIn(room).length)
    return { ...row, status, action: LISTS.open, rank: SORT_ORDER.ordinary };
  if (open && !isWatchOnly())
    return { ...row, status, action: HOME.join, rank: SORT_ORDER.urgent };
  if (isFinished) return { ...row, status, action: HOME.review, rank: SORT_ORDER.finished };
  return { ...row, status, action: HOME.watch, rank: SORT_ORDER.ordinary };
}

/** Creates the self-refreshing list of public rooms. @param {AbortSignal} signal */
export function lobby(signal) {
  /** @type {Listing[]} */
  let listings = [];
  let note = LISTS.looking;
  let wanted = LOBBY_PAGE_SIZE;
  const refresh = async () => {
    try {
      listings = await fetchLobby(wanted, signal);
      note = listings.length ? "" : HOME[isWatchOnly() ? "nothingToWatch" : "emptyLobby"];
    } catch {
      note = HOME.noLobby;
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
    const rows = listings.map(rowForPublicRoom).sort((a, b) => a.rank - b.rank);
    return titledCard(HOME.lobby, [
      roomListView(rows.slice(0, wanted)),
      note && html`<p class="muted">${note}</p>`,
      rows.length > wanted ? button(LISTS.more, showMore) : null,
    ]);
  };
}

/** @param {TournamentSummary} tournament */
const isUnfinished = ({ state }) => state !== "finished";

/** Creates the self-refreshing list of tournaments. @param {AbortSignal} signal */
export function tournamentList(signal) {
  /** @type {Record<"mine" | "listed", TournamentSummary[]>} The first page of each list. */
  const found = { mine: [], listed: [] };
  let me = "";
  let showsAll = false;

  async function loadPlayersTournaments() {
    me = await myPlayerId();
    found.mine = await loadMyTournaments();
  }
  async function loadPublicTournaments() {
    if (info.lobby !== false) found.listed = (await publicApi.tournaments()).tournaments;
  }
  // On an error, keep the old list and show nothing, because the lobby already reports the failure.
  const refresh = () =>
    [loadPlayersTournaments, loadPublicTournaments].map((read) => read().then(redraw, () => {}));
  refresh();
  every(LIST_REFRESH_INTERVAL_MS, signal, refresh);

  const isMine = (/** @type {TournamentSummary} */ { id }) =>
    found.mine.some((one) => one.id === id);

  /** @param {TournamentSummary} tournament */
  function tournamentRow(tournament) {
    const { id, name, state, settings, entrant_count, organiser } = tournament;
    const role = isMine(tournament) && TOURNAMENTS[organiser === me ? "organising" : "entered"];
    const details = [TOURNAMENTS.states[state], TOURNAMENTS.players(entrant_count), role];
    return {
      key: id,
      title: html`<bdi>${name}</bdi>`,
      rules: settings.rules,
      status: details.filter(Boolean).join(" · "),
      isUrgent: Boolean(role) && isUnfinished(tournament),
      button: linkButton(LISTS.open, routeTo("tournament", id), `${LISTS.open}: ${name}`),
    };
  }

  return () => {
    const all = [...found.mine, ...found.listed.filter((one) => !isMine(one))];
    const sorted = [...all.filter(isUnfinished), ...all.filter((one) => !isUnfinished(one))];
    const shown = showsAll ? sorted : sorted.slice(0, MAX_COLLAPSED_TOURNAMENTS);
    if (!all.length && isWatchOnly()) return null;
    const content = [
      gameList(shown.map(tournamentRow)),
      all.length > shown.length ? button(TOURNAMENTS.more, () => (showsAll = true)) : null,
      isWatchOnly() ? null : linkButton(NEW_TOURNAMENT.title, "?organise"),
    ];
    return titledCard(TOURNAMENTS.title, content, found.mine.some(isUnfinished) ? "mine" : "");
  };
}
