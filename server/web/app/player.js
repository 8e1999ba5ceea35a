// Who is playing: the user in this tab's JWT if there is one, or else the browser's guest.

import { guestCredential } from "../../../protocol/js/credential.js";
import { Subscription } from "../../../protocol/js/subscription.js";
import { info } from "../info.js";
import {
  changeGuest,
  clearTabStorage,
  forgetPlayer,
  savedGuest,
  savedPush,
  siteUser,
} from "./storage.js";

const COOKIE_TIMEOUT_MS = 5000;

/** @type {string | undefined} The credential of the last erased player that this tab has cleared. */
let erasedCredential;
let playerErasedListener = () => {};

/** Returns the browser's guest, creating one on first use. */
export function currentGuest() {
  const known = savedGuest.get();
  if (known) return known;
  const credential = guestCredential();
  savedGuest.set({ credential });
  return { credential, player: undefined };
}

/** Returns the secret that identifies the player: this tab's JWT, or else the guest's secret. */
export const credential = () => siteUser()?.jwt ?? currentGuest().credential;

/** Whether the server requires a JWT to play, and this tab has none. */
export const isWatchOnly = () => Boolean(info.require_jwt) && !siteUser();

/** @param {() => void} listener Called when this tab finds that its player was erased elsewhere. */
export function onErased(listener) {
  playerErasedListener = listener;
}

/**
 * Clears an erased player's data from this tab and the cookie, and from localStorage unless the player has since changed.
 * @param {string} erased The erased player's credential.
 */
export function clearErased(erased) {
  erasedCredential = erased;
  const user = siteUser();
  if (erased === (user?.jwt ?? savedGuest.get()?.credential)) {
    if (savedPush.get()?.player === knownPlayerId()) savedPush.set(null);
    forgetPlayer();
    if (!user) savedGuest.set(null);
  }
  clearTabStorage();
  if (!user) updateCookie({ replaces: erased });
}

/**
 * @param {string} sentCredential The credential that the request used.
 * @param {{why?: string | null} | null} error The error that the server returned, if any.
 */
export function forgetPlayerIfErased(sentCredential, error) {
  if (error?.why !== "erased" || sentCredential === erasedCredential) return;
  clearErased(sentCredential);
  playerErasedListener();
}

/**
 * Stores the id that the server gave for a credential, unless another tab has changed the guest meanwhile.
 * @param {string} credential
 * @param {string} player
 */
export function saveGuestId(credential, player) {
  const guest = savedGuest.get();
  if (guest?.credential === credential && !guest.player) changeGuest({ player });
}

/** Returns the player's id without a request. Undefined for a guest whom the server has not yet identified. */
export const knownPlayerId = () => (siteUser() ?? savedGuest.get())?.player;

/** Opens a subscription to the current player's lists. @param {{lobby: boolean}} options */
export function mySubscription({ lobby }) {
  const used = credential();
  const subscription = new Subscription(".", { credential: used, lobby });
  subscription.on("change", () => {
    if (subscription.player) saveGuestId(used, subscription.player);
    forgetPlayerIfErased(used, subscription.closeReason);
  });
  return subscription;
}

/**
 * Renews the cookie that holds a copy of the guest's credential. Scripts cannot touch it, so the server does.
 * Removes the credential `replaces` from it, and then stores `credential` if it is empty.
 * @param {{credential?: string, replaces?: string}} change
 * @returns {Promise<string | null | undefined>} The credential now in the cookie, or null if there is none.
 *   Undefined if the server could not answer, so that the request is worth repeating.
 */
export async function updateCookie(change) {
  try {
    const response = await fetch("guest", {
      method: "POST",
      body: JSON.stringify({ ...change, path: new URL(".", location.href).pathname }),
      signal: AbortSignal.timeout(COOKIE_TIMEOUT_MS),
    });
    if (response.ok) return (await response.json()).credential;
    return response.status < 500 && response.status !== 429 ? null : undefined;
  } catch {
    return undefined;
  }
}
