// Follows every unfinished tournament that the player is in, whichever screen is showing.
//
// A browser allows six connections to a host for all its tabs, so these tournaments get no long polls.
// One short request lists the versions of them all, and only a tournament that has changed is fetched.

import { RETRYABLE_CODES, sleep } from "../../../protocol/js/board/internals.js";
import { redraw } from "../ui/redraw.js";
import { credential, myApi, myPlayerId } from "./identity.js";
import { pages } from "./server.js";
import { savedGuest, siteUser } from "./storage.js";
import { onTournamentUpdate, subscribeToTournament } from "./tournament-updates.js";
import { currentRoom, entryOf } from "./tournament.js";

/** @import { TournamentSummary } from "../../../protocol/js/types.js" */
/** @import { TournamentSubscription } from "./tournament-updates.js" */

const POLL_INTERVAL_MS = 4000;
/** How many pages of the player's tournaments are searched when the page opens. */
const MAX_PAGES = 5;
/** During the player's game, a larger tournament is fetched less often, to keep the connection free for moves. */
const FETCH_INTERVAL_PER_ENTRANT_MS = 100;

/** @type {Map<string, {subscription: TournamentSubscription, abort: AbortController}>} */
const followed = new Map();

/** Returns the subscriptions to the unfinished tournaments that the player has entered. */
export const enteredTournaments = () =>
  [...followed.values()]
    .map(({ subscription }) => subscription)
    .filter(({ tournament, me }) => tournament && entryOf(tournament, me));

/** @param {string} id */
function follow(id) {
  if (followed.has(id)) return;
  const abort = new AbortController();
  const subscription = subscribeToTournament(id, abort.signal, undefined, () => false);
  followed.set(id, { subscription, abort });
}

/** @param {TournamentSubscription} subscription */
function followOrDrop({ id, tournament, me, error }) {
  // Without the player's id, as after a failed request, there is no telling whether they have entered.
  if (!error && !(tournament && me)) return;
  const isMine = tournament && (entryOf(tournament, me) || tournament.organiser === me);
  if (!error && isMine && tournament.state !== "finished") return follow(id);
  followed.get(id)?.abort.abort();
  followed.delete(id);
}

/** Fetches the tournaments that the player organises or has entered, and follows the unfinished ones. */
export async function loadMyTournaments(maxPages = 1) {
  const player = await myPlayerId();
  /** @type {TournamentSummary[]} */
  const mine = [];
  for await (const page of pages(maxPages, (after) => myApi().playerTournaments(player, { after })))
    mine.push(...page.tournaments);
  for (const { id, state } of mine) if (state !== "finished") follow(id);
  return mine;
}

/**
 * @param {TournamentSubscription} subscription
 * @param {TournamentSummary | undefined} listed
 */
function needsFetching({ tournament, me, isLive, updatedAt }, listed) {
  if (isLive || !tournament || tournament.version === listed?.version) return false;
  const intervalMs = tournament.entrant_count * FETCH_INTERVAL_PER_ENTRANT_MS;
  return !currentRoom(tournament, me) || performance.now() - updatedAt > intervalMs;
}

async function fetchChangedTournaments() {
  const mine = await loadMyTournaments().catch(() => []);
  for (const [id, { subscription }] of [...followed]) {
    const listed = mine.find((summary) => summary.id === id);
    if (needsFetching(subscription, listed)) await subscription.restart();
  }
}

/** Finds the player's tournaments, and keeps them up to date for as long as the page is open. */
export async function followMyTournaments() {
  onTournamentUpdate(followOrDrop);
  let searchedCredential = "";
  for (; ; await sleep(POLL_INTERVAL_MS)) {
    // A guest whose id this browser has never fetched cannot have entered a tournament.
    if (searchedCredential !== credential() && (siteUser() || savedGuest.get()?.player)) {
      searchedCredential = credential();
      await loadMyTournaments(MAX_PAGES).catch(({ code }) => {
        if (RETRYABLE_CODES.includes(code)) searchedCredential = "";
      });
    } else if (enteredTournaments().some(({ isLive }) => !isLive)) {
      await fetchChangedTournaments();
    }
    // Redraw even if nothing has changed, because a start that has come near needs the wake lock.
    if (followed.size) redraw();
  }
}
