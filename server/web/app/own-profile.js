// The player's own profile: its public name, and keeping, restoring and replacing a guest's credential.
//
// Safari clears localStorage after a week without a visit, and an app on iOS's home screen starts without
// any. So once a guest has played, their credential is also kept in a cookie, which survives both.

import { Api, RequestError } from "../../../protocol/js/inarow.js";
import { redraw } from "../ui/redraw.js";
import { myApi, myPlayerId, nullIfNotFound, onSeated } from "./identity.js";
import { navigation } from "./navigation.js";
import { credential, updateCookie } from "./player.js";
import { isEnteringRoom } from "./rooms.js";
import { SERVER } from "./server.js";
import {
  changeGuest,
  forgetPlayer,
  heldSeats,
  offeredGuest,
  publicName,
  saveJwt,
  savedGuest,
  siteUser,
} from "./storage.js";

/** @import { Client } from "../../../protocol/js/inarow.js" */

const COOKIE_RETRY_DELAY_MS = 10_000;

let retryTimer = 0;
/** @type {string | undefined} A guest in the cookie, if this browser has since played as another. */
let earlierGuest;
/** @type {string | undefined} The last game at whose start the public name was fetched. */
let namedGameId;
/** @type {string | undefined} The last JWT whose name the server was asked for. */
let namedJwt;

/** Asks the server what name a new JWT gives, since it may read another claim, or ignore an email address. */
async function fetchSiteName() {
  const jwt = siteUser()?.jwt;
  if (!jwt || jwt === namedJwt) return;
  namedJwt = jwt;
  // A refusal is left for the screens to report.
  const me = await new Api(SERVER, { credential: jwt }).me().catch(() => null);
  if (!me || siteUser()?.jwt !== jwt) return;
  saveJwt(jwt, { name: me.name ?? "" });
  redraw();
}

/** Whether a credential that is on offer came from the cookie, and not from a link. @param {string} offered */
export const isEarlierGuest = (offered) => offered === earlierGuest;

/** Fetches the player's profile, and remembers their public name. Returns null if they have no profile. */
export async function fetchOwnProfile() {
  const used = credential();
  const profile = await myApi()
    .player(await myPlayerId())
    .catch(nullIfNotFound);
  if (used !== credential()) return profile;
  publicName.set(profile && (profile.named === false ? "" : profile.name));
  if (profile) keepGuest();
  redraw();
  return profile;
}

/** Refreshes the name that forms start from. After a failure they start from the name that was known before. */
export const refreshPublicName = () =>
  fetchOwnProfile().catch((error) => {
    if (!(error instanceof RequestError)) throw error;
  });

/** @param {string} name */
export async function setPublicName(name) {
  await myApi().setName(await myPlayerId(), name);
  return fetchOwnProfile();
}

/** Records that the guest now has something to lose, and so stores their credential in the cookie. */
export function keepGuest() {
  if (siteUser() || savedGuest.get()?.hasPlayed) return;
  changeGuest({ hasPlayed: true });
  syncInBackground();
}

/**
 * Makes the cookie and localStorage agree. A guest who has not played gives way to the guest in the cookie.
 * If both have played, the player is asked to choose.
 * @returns {Promise<boolean>} Whether the screen has to be opened again.
 */
async function syncCookie() {
  clearTimeout(retryTimer);
  const before = savedGuest.get();
  const toKeep = before?.hasPlayed ? before.credential : undefined;
  const kept = await updateCookie({ credential: toKeep, replaces: before?.replaces });
  if (kept === undefined) {
    retryTimer = setTimeout(syncInBackground, COOKIE_RETRY_DELAY_MS);
    return false;
  }
  const guest = savedGuest.get();
  if (before && before.credential !== guest?.credential) return syncCookie();
  if (before?.replaces) changeGuest({ replaces: undefined });
  earlierGuest = undefined;
  if (!kept || kept === guest?.credential) return false;
  if (!guest?.hasPlayed) {
    savedGuest.set({ credential: kept, hasPlayed: true });
    if (!siteUser()) await refreshPublicName();
    return !siteUser();
  }
  // Leave a player in their game, or with the link that they have opened. The next visit asks instead.
  if (siteUser() || navigation.client || isEnteringRoom() || offeredGuest.get()) {
    earlierGuest = kept;
    return false;
  }
  offeredGuest.set((earlierGuest = kept));
  return true;
}

async function syncInBackground() {
  if (await syncCookie()) navigation.reopen();
}

/** @param {Client} client A connection on which the player has a seat. */
function keepSeatedPlayer({ state, player }) {
  keepGuest();
  // The start of an archived game creates the profile, and may give it its first name.
  const gameId = state?.lineup.some((entry) => entry.player === player) ? state.game_id : null;
  if (!gameId || gameId === namedGameId || publicName.get() || siteUser()?.name) return;
  namedGameId = gameId;
  refreshPublicName();
}

/** Restores a guest whom the browser has forgotten. Await it before anything can create a new guest. */
export const restoreGuest = async () => void (await syncCookie());

/** Keeps the profile and the cookie up to date for as long as the page is open. */
export function keepProfile() {
  onSeated(keepSeatedPlayer);
  navigation.onChange(fetchSiteName);
  fetchSiteName();
  if (publicName.get() !== null) refreshPublicName();
  // A release that had no cookie did not record `hasPlayed`.
  if (!siteUser() && heldSeats().length) changeGuest({ hasPlayed: true });
  syncInBackground();
}

/**
 * Replaces this browser's guest, whose name and seats are forgotten.
 * @param {{credential: string, player: string}} guest
 */
export async function switchToGuest(guest) {
  saveJwt(null);
  const replaces = savedGuest.get()?.credential;
  if (replaces !== guest.credential) forgetPlayer();
  savedGuest.set({ ...guest, hasPlayed: true, replaces });
  await Promise.all([syncCookie(), refreshPublicName()]);
}

/** Keeps this browser's guest in place of one that was on offer. @param {string} offered */
export async function declineGuest(offered) {
  if (!isEarlierGuest(offered)) return;
  changeGuest({ replaces: offered });
  await syncCookie();
}
