// Takes an entrant to each of their games, whichever screen they are on when it is paired.

import { isInGame, isOver, pause, seatOf } from "../../../protocol/js/board/internals.js";
import { ESCORT } from "../text/tournaments.js";
import { announce } from "../ui/notices.js";
import { redraw } from "../ui/redraw.js";
import { play } from "../ui/sound.js";
import { follow } from "./following.js";
import { attendedTournament, settings } from "./memory.js";
import { parseRoute } from "./routes.js";
import { fetchState } from "./server.js";
import { dueRoom, isPlayingIn } from "./tournament.js";

/** @import { Followed } from "./following.js" */
/** @import { Navigation } from "./navigation.js" */

/** However short the break, a game's result shows for this long. */
const RESULT_MS = 2500;
/** Of two tabs or devices, the one that is being looked at gets the seat. */
const HIDDEN_MS = 1500;
const RETRY_MS = 1000;

/** @type {{followed: Followed, end: AbortController} | null} Each holds a connection, so a tab has one. */
let attended = null;
/** @type {Set<string>} Nobody is taken to a room twice, so that they can leave it. */
const summoned = new Set();
/** @type {string | null} */
let postponed = null;

/** The room that waits while its player is in a timed game with someone else. */
export const postponedRoom = () => postponed;

export const isAttending = () => attended !== null;

/** @param {Navigation} navigation */
function isBusy(navigation) {
  const { state, seat } = navigation.client ?? {};
  if (!state?.rules.clock || !isInGame(state, seat ?? null)) return false;
  return state.seats.some((other) => other.seat !== seat && !other.bot);
}

/**
 * @param {Navigation} navigation
 * @param {Followed} followed
 * @param {string} room
 * @param {AbortSignal} signal
 */
async function takeTo(navigation, followed, room, signal) {
  const isThere = () => parseRoute(location.search).id === room;
  const isDue = () =>
    !signal.aborted && followed.tournament && dueRoom(followed.tournament, followed.me) === room;
  const { state, seat } = navigation.client ?? {};
  if (state && seat && (isOver(state) || state.tournament)) await pause(RESULT_MS, signal);
  else if (document.hidden) await pause(HIDDEN_MS, signal);

  // Entering can fail, or be overtaken by a press on a link.
  while (isDue() && !isThere()) {
    postponed = isBusy(navigation) ? room : null;
    redraw();
    const there = postponed ? null : await fetchState(room, signal).catch(() => null);
    if (there && (isOver(there) || seatOf(there, followed.me)?.online)) break;
    if (there && !isThere()) await navigation.visit(room).catch(() => {});
    if (!isThere()) await pause(RETRY_MS, signal);
  }
  if (postponed === room) postponed = null;
  redraw();
}

export function stopAttending() {
  attended?.end.abort();
  attended = null;
  attendedTournament.set(null);
}

/**
 * Attends a tournament in place of any other, for as long as the player has games to come in it.
 * @param {Navigation} navigation
 * @param {string} id
 */
export function attend(navigation, id) {
  if (attended?.followed.id === id) return;
  stopAttending();
  const end = new AbortController();
  /** @type {number | undefined} */
  let round;
  const followed = follow(id, end.signal, () => {
    const { tournament, me, refusal } = followed;
    if (refusal || (tournament && !isPlayingIn(tournament, me))) return stopAttending();
    if (!tournament) return;
    if (tournament.rounds.length > (round ?? Infinity)) {
      if (settings.values.sound) play("round");
      announce(ESCORT.begun(tournament.rounds.length));
    }
    round = tournament.rounds.length;
    const room = dueRoom(tournament, me);
    if (!room || summoned.has(room)) return;
    summoned.add(room);
    takeTo(navigation, followed, room, end.signal);
  });
  attended = { followed, end };
  attendedTournament.set(id);
}

/**
 * Attends a tournament that is on the screen, if the player is in it. One that is running is not
 * given up for one that has yet to start.
 * @param {Navigation} navigation
 * @param {Followed} followed
 */
export function attendIfEntered(navigation, { id, tournament, me }) {
  if (!tournament || !isPlayingIn(tournament, me)) return;
  if (tournament.state === "running" || attended?.followed.tournament?.state !== "running")
    attend(navigation, id);
}

/**
 * Goes on after a reload.
 * @param {Navigation} navigation
 */
export function resumeAttending(navigation) {
  const id = attendedTournament.get();
  if (id) attend(navigation, id);
}
