// Opens a tournament player's next game as soon as the game is paired, whichever screen is showing.

import { isInGame, isOver, seatOf, sleep } from "../../../protocol/js/board/internals.js";
import { AUTO_JOIN } from "../text/entrant.js";
import { announce } from "../ui/notices.js";
import { redraw } from "../ui/redraw.js";
import { playSound } from "../ui/sound.js";
import { navigation } from "./navigation.js";
import { parseRoute } from "./routes.js";
import { fetchState } from "./server.js";
import { autoJoinTournament, settings } from "./storage.js";
import { subscribeToTournament } from "./tournament-updates.js";
import { currentRoom, isPlayingIn } from "./tournament.js";

/** @import { TournamentSubscription } from "./tournament-updates.js" */

/** The previous game's result stays on screen at least this long. */
const MIN_RESULT_MS = 2500;
/** A hidden tab waits this long before joining, so that a visible tab gets the seat first. */
const HIDDEN_TAB_DELAY_MS = 1500;
const JOIN_RETRY_DELAY_MS = 1000;

/**
 * The tournament whose games this tab joins. Limited to one, because each tournament needs a connection.
 * @type {{subscription: TournamentSubscription, abort: AbortController} | null}
 */
let active = null;
/** @type {Set<string>} The rooms already opened. None is opened twice, so that the player can leave. */
const openedRooms = new Set();
/** @type {string | null} */
let roomWaitingToOpen = null;

/** Returns the tournament room that will open once the player finishes their current timed game. */
export const postponedRoom = () => roomWaitingToOpen;

export const isAutoJoining = () => active !== null;

function isInTimedGameWithPerson() {
  const { state, seat } = navigation.client ?? {};
  if (!state?.rules.clock || !isInGame(state, seat ?? null)) return false;
  return state.seats.some((other) => other.seat !== seat && !other.bot);
}

/**
 * @param {TournamentSubscription} subscription
 * @param {string} room
 * @param {AbortSignal} signal
 */
async function openPairedGameWhenFree(subscription, room, signal) {
  const isInRoom = () => parseRoute(location.search).id === room;
  const isStillPlayersGame = () =>
    !signal.aborted &&
    subscription.tournament &&
    currentRoom(subscription.tournament, subscription.me) === room;
  const { state, seat } = navigation.client ?? {};
  if (state && seat && (isOver(state) || state.tournament)) await sleep(MIN_RESULT_MS, signal);
  else if (document.hidden) await sleep(HIDDEN_TAB_DELAY_MS, signal);

  // Retry, because entering the room can fail, or the player can cancel it by following a link.
  while (isStillPlayersGame() && !isInRoom()) {
    roomWaitingToOpen = isInTimedGameWithPerson() ? room : null;
    redraw();
    const roomState = roomWaitingToOpen ? null : await fetchState(room, signal).catch(() => null);
    if (roomState && (isOver(roomState) || seatOf(roomState, subscription.me)?.online)) break;
    if (roomState && !isInRoom()) await navigation.visit(room).catch(() => {});
    if (!isInRoom()) await sleep(JOIN_RETRY_DELAY_MS, signal);
  }
  if (roomWaitingToOpen === room) roomWaitingToOpen = null;
  redraw();
}

export function stopAutoJoin() {
  active?.abort.abort();
  active = null;
  autoJoinTournament.set(null);
}

/**
 * Starts joining the player's games in a tournament automatically, until the player has no games
 * left. Stops auto-joining any other tournament.
 * @param {string} id
 */
export function startAutoJoin(id) {
  if (active?.subscription.id === id) return;
  stopAutoJoin();
  const abort = new AbortController();
  /** @type {number | undefined} */
  let round;
  const subscription = subscribeToTournament(id, abort.signal, () => {
    const { tournament, me, error } = subscription;
    if (error || (tournament && !isPlayingIn(tournament, me))) return stopAutoJoin();
    if (!tournament) return;
    if (tournament.rounds.length > (round ?? Infinity)) {
      if (settings.values.sound) playSound("round");
      announce(AUTO_JOIN.begun(tournament.rounds.length));
    }
    round = tournament.rounds.length;
    const room = currentRoom(tournament, me);
    if (!room || openedRooms.has(room)) return;
    openedRooms.add(room);
    openPairedGameWhenFree(subscription, room, abort.signal);
  });
  active = { subscription, abort };
  autoJoinTournament.set(id);
}

/**
 * Starts auto-joining the displayed tournament, if the player has entered it. A tournament that has
 * not started does not replace a running tournament that is already being auto-joined.
 * @param {TournamentSubscription} subscription
 */
export function autoJoinIfEntered({ id, tournament, me }) {
  if (!tournament || !isPlayingIn(tournament, me)) return;
  if (tournament.state === "running" || active?.subscription.tournament?.state !== "running")
    startAutoJoin(id);
}

/** Restarts auto-joining after a reload. */
export function resumeAutoJoin() {
  const id = autoJoinTournament.get();
  if (id) startAutoJoin(id);
}
