// The current player's identity: the user in this tab's JWT if there is one, or else the browser's guest.

import {
  Api,
  Client,
  RequestError,
  Subscription,
  guestCredential,
} from "../../../protocol/js/inarow.js";
import { info } from "../info.js";
import { updateCookie } from "./guest-cookie.js";
import { SERVER } from "./server.js";
import {
  changeGuest,
  clearTabStorage,
  forgetPlayer,
  savedGuest,
  savedPush,
  siteUser,
} from "./storage.js";

/** @type {string | undefined} The credential of the last erased player that this tab has cleared. */
let erasedCredential;
let playerErasedListener = () => {};
/** @type {(client: Client) => void} */
let seatedListener = () => {};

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

/** @param {typeof seatedListener} listener Called on each change in a room where the player has a seat. */
export function onSeated(listener) {
  seatedListener = listener;
}

/**
 * Clears an erased player's data from this tab and the cookie, and from localStorage unless the player has since changed.
 * @param {string} erased The erased player's credential.
 */
function clearErased(erased) {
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
function forgetPlayerIfErased(sentCredential, error) {
  if (error?.why !== "erased" || sentCredential === erasedCredential) return;
  clearErased(sentCredential);
  playerErasedListener();
}

/**
 * Stores the id that the server gave for a credential, unless another tab has changed the guest meanwhile.
 * @param {string} credential
 * @param {string} player
 */
function saveGuestId(credential, player) {
  const guest = savedGuest.get();
  if (guest?.credential === credential && !guest.player) changeGuest({ player });
}

/** Returns the player's id without a request. Undefined for a guest whom the server has not yet identified. */
export const knownPlayerId = () => (siteUser() ?? savedGuest.get())?.player;

/** Returns an HTTP client that acts as the current player. */
export function myApi() {
  const used = credential();
  return new Api(SERVER, {
    credential: used,
    onError: (error) => forgetPlayerIfErased(used, error),
  });
}

/** Opens a WebSocket client that acts as the current player. */
export function myClient() {
  const used = credential();
  const client = new Client(SERVER, { credential: used });
  client.on("change", () => {
    if (client.player) saveGuestId(used, client.player);
    if (client.seat && used === credential()) seatedListener(client);
    forgetPlayerIfErased(used, client.closeReason);
  });
  return client;
}

/** Opens a subscription to the current player's lists. @param {{lobby: boolean}} options */
export function mySubscription({ lobby }) {
  const used = credential();
  const subscription = new Subscription(SERVER, { credential: used, lobby });
  subscription.on("change", () => {
    if (subscription.player) saveGuestId(used, subscription.player);
    forgetPlayerIfErased(used, subscription.closeReason);
  });
  return subscription;
}

/** Returns the player's id: a JWT's subject, or a guest's id, which is fetched once and stored. */
export async function myPlayerId() {
  const user = siteUser();
  if (user) return user.player || (await myApi().me()).player;
  const guest = currentGuest();
  if (guest.player) return guest.player;
  const { player } = await myApi().me();
  saveGuestId(guest.credential, player);
  return player;
}

/**
 * A `catch` handler that turns a `not_found` error into null. A player with no games causes that error.
 * @param {unknown} error
 */
export function nullIfNotFound(error) {
  if (error instanceof RequestError && error.code === "not_found") return null;
  throw error;
}

/**
 * Erases a player on the server, and then from the browser's storage.
 * @param {{player: string, credential: string}} who
 */
export async function erase(who) {
  try {
    await new Api(SERVER, who).erasePlayer(who.player).catch(nullIfNotFound);
  } catch (error) {
    // Ignore "already erased": another device, or an earlier attempt whose reply was lost, erased the player.
    if (!(error instanceof RequestError && error.why === "erased")) throw error;
  }
  clearErased(who.credential);
}
