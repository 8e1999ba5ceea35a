// Talks to the server as the current player.

import { Api, Client, RequestError } from "../../../protocol/js/inarow.js";
import {
  clearErased,
  credential,
  currentGuest,
  forgetPlayerIfErased,
  saveGuestId,
} from "./player.js";
import { SERVER } from "./server.js";
import { siteUser } from "./storage.js";

/** @type {(client: Client) => void} */
let seatedListener = () => {};

/** @param {typeof seatedListener} listener Called on each change in a room where the player has a seat. */
export function onSeated(listener) {
  seatedListener = listener;
}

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
