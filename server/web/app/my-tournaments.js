// Follows every unfinished tournament that the player is in, whichever screen is showing.
//
// A browser allows six connections to a host for all its tabs, so these tournaments get no long polls.
// The live lists give the version of each, and only a tournament that has changed is fetched.

import { redraw } from "../ui/redraw.js";
import { followLists, live, onListsChange } from "./live.js";
import { navigation } from "./navigation.js";
import { keepGuest } from "./own-profile.js";
import { credential } from "./player.js";
import { seatsIn } from "./storage.js";
import {
  onTournamentUpdate,
  restartSubscriptions,
  subscribeToTournament,
} from "./tournament-updates.js";
import { entryOf, isUnfinished, roomsAwaitingRound } from "./tournament.js";

/** @import { TournamentSubscription } from "./tournament-updates.js" */

/**
 * @typedef {object} Followed
 * @property {TournamentSubscription} subscription
 * @property {AbortController} abort
 * @property {{version?: number, outline: string}} fetchedFor What the live lists said at the latest fetch.
 */

const CHECK_INTERVAL_MS = 4000;
/** Most changes are other people's entries and results. They cause at most one fetch in this time. */
const MINOR_FETCH_INTERVAL_MS = 60_000;
/** In a room they are fetched sooner, but a large tournament must leave the connection free for moves. */
const ROOM_FETCH_INTERVAL_PER_ENTRANT_MS = 100;

/** @type {Map<string, Followed>} */
const followed = new Map();
let lastMinorFetchAt = -Infinity;

/** Returns the subscriptions to the unfinished tournaments that the player has entered. */
export const enteredTournaments = () =>
  [...followed.values()]
    .map(({ subscription }) => subscription)
    .filter(({ tournament, me }) => tournament && entryOf(tournament, me));

/** @param {string} id */
const summaryOf = (id) => live.mine?.tournaments.find((summary) => summary.id === id);

/** @param {string} id */
function follow(id) {
  if (followed.has(id)) return;
  const abort = new AbortController();
  const subscription = subscribeToTournament(id, abort.signal, undefined, () => false);
  followed.set(id, { subscription, abort, fetchedFor: listedState(id) });
  followLists(abort.signal);
  navigation.screens.room.preload();
}

/** @param {TournamentSubscription} subscription */
function followOrDrop({ id, tournament, me, error }) {
  // Without the player's id, as after a failed request, there is no telling whether they have entered.
  if (!error && !(tournament && me)) return;
  const isMine = !error && tournament && (entryOf(tournament, me) || tournament.organiser === me);
  if (isMine) keepGuest();
  if ((isMine && isUnfinished(tournament)) || isUnfinished(summaryOf(id))) return follow(id);
  followed.get(id)?.abort.abort();
  followed.delete(id);
}

/**
 * Returns what the live lists say of a tournament. The `outline` changes whenever the player should hear
 * at once: when the schedule changes, or a game of theirs opens or ends.
 * @param {string} id
 */
function listedState(id) {
  const { version, state, paused, settings, next_round_at } = summaryOf(id) ?? {};
  const rooms = live.mine?.rooms.map(({ room }) => room).sort();
  return { version, outline: JSON.stringify([state, paused, settings, next_round_at, rooms]) };
}

/** Whether a tournament's next change may show a round in which the player has a game. @param {string} id */
function mayBeOpeningRound(id) {
  if (summaryOf(id)?.state !== "running") return false;
  const tournaments = [...followed.values()].flatMap((one) => one.subscription.tournament ?? []);
  const rooms = roomsAwaitingRound(live.mine?.rooms ?? [], tournaments);
  // The player has a seat already in a challenge that they have sent or accepted.
  return rooms.some(({ room }) => !seatsIn(room).length);
}

/** @param {Followed} entry */
function fetchIfChanged(entry) {
  const { subscription, fetchedFor } = entry;
  const { id, tournament, isLive } = subscription;
  const listed = listedState(id);
  if (isLive || !tournament || [tournament.version, fetchedFor.version].includes(listed.version))
    return;
  if (listed.outline === fetchedFor.outline && !mayBeOpeningRound(id)) {
    const intervalMs = navigation.client
      ? tournament.entrant_count * ROOM_FETCH_INTERVAL_PER_ENTRANT_MS
      : MINOR_FETCH_INTERVAL_MS;
    if (performance.now() - lastMinorFetchAt < intervalMs) return;
    lastMinorFetchAt = performance.now();
  }
  entry.fetchedFor = listed;
  subscription.restart();
}

function checkTournaments() {
  if (!live.mine) return;
  for (const summary of live.mine.tournaments) if (isUnfinished(summary)) follow(summary.id);
  const stalestFirst = [...followed.values()].sort(
    (a, b) => a.subscription.updatedAt - b.subscription.updatedAt,
  );
  for (const entry of stalestFirst) {
    fetchIfChanged(entry);
    if (entry.subscription.tournament?.state === "finished") followOrDrop(entry.subscription);
  }
}

/** Finds the player's tournaments, and keeps them up to date for as long as the page is open. */
export function followMyTournaments() {
  onTournamentUpdate(followOrDrop);
  onListsChange(checkTournaments);
  checkTournaments();
  let followedAs = credential();
  navigation.onChange(() => {
    if (followedAs !== credential()) restartSubscriptions();
    followedAs = credential();
  });
  setInterval(() => {
    checkTournaments();
    // Redraw even if nothing has changed, because a start that has come near needs the wake lock.
    if (followed.size) redraw();
  }, CHECK_INTERVAL_MS);
}
