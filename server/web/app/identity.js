// Who is playing: the site's user whose JWT this tab was given, or else the browser's guest.

import { Api, Client, RequestError, guestCredential } from "../../../protocol/js/inarow.js";
import { info } from "../info.js";
import {
  forgetSeat,
  forgetThisTab,
  heldSeats,
  rememberJwt,
  saveName,
  savedGuest,
  siteUser,
} from "./memory.js";
import { SERVER, publicApi } from "./server.js";

/** @type {string | undefined} The last credential that this tab has stopped using as erased. */
let erasedCredential;
let erasedListener = () => {};

/** The browser becomes a guest the first time that it needs to be someone. */
export function guest() {
  const known = savedGuest.get();
  if (known) return known;
  const credential = guestCredential();
  savedGuest.set({ credential });
  return { credential, player: undefined };
}

export const credential = () => siteUser()?.jwt ?? guest().credential;

/** Whether the server would refuse this player any new seat. */
export const mayOnlyWatch = () => Boolean(info.require_jwt) && !siteUser();

/** @param {() => void} listener Called once a guest who was erased elsewhere has been forgotten. */
export function whenErased(listener) {
  erasedListener = listener;
}

/**
 * Forgets an erased player in this tab and, if the browser is still that player, in the others.
 * @param {string} erased Their credential.
 */
function forget(erased) {
  erasedCredential = erased;
  if (erased === (siteUser()?.jwt ?? savedGuest.get()?.credential)) {
    heldSeats().forEach(forgetSeat);
    saveName("");
    if (!siteUser()) savedGuest.set(null);
  }
  forgetThisTab();
}

/**
 * @param {string} used The credential that was sent.
 * @param {{why?: string | null} | null} refusal
 */
function noteIfErased(used, refusal) {
  if (refusal?.why !== "erased" || used === erasedCredential) return;
  forget(used);
  erasedListener();
}

export function myApi() {
  const used = credential();
  return new Api(SERVER, { credential: used, onError: (error) => noteIfErased(used, error) });
}

export function myClient() {
  const used = credential();
  const client = new Client(SERVER, { credential: used });
  client.on("change", () => noteIfErased(used, client.closeReason));
  return client;
}

/**
 * A guest's id is a hash that a page on plain http cannot work out, so the server is asked.
 * @param {Client} client A new one, which is closed afterwards.
 * @param {AbortSignal} signal
 */
async function identify(client, signal) {
  signal.addEventListener("abort", () => client.close());
  try {
    await client.ping();
    return client.player ?? "";
  } catch (error) {
    const { closeReason: reason } = client;
    if (!reason) throw error;
    throw new RequestError({
      ...reason,
      code: typeof reason.code === "string" ? reason.code : "not_allowed",
    });
  } finally {
    client.close();
  }
}

/**
 * The player's id.
 * @param {AbortSignal} signal
 */
export async function whoAmI(signal) {
  const user = siteUser();
  if (user) return user.player || identify(myClient(), signal);
  const { credential, player } = guest();
  if (player) return player;
  const found = await identify(myClient(), signal);
  // Another tab may have become someone else meanwhile.
  if (savedGuest.get()?.credential === credential) savedGuest.set({ credential, player: found });
  return found;
}

/**
 * Takes `not_found` for the answer that it is: the player has had no game yet.
 * @param {unknown} error
 */
export function ifUnknown(error) {
  if (error instanceof RequestError && error.code === "not_found") return null;
  throw error;
}

/**
 * Makes this browser the guest who came from another device.
 * @param {string} credential
 * @param {AbortSignal} signal
 */
export async function becomeGuest(credential, signal) {
  const player = await identify(new Client(SERVER, { credential }), signal);
  const profile = await publicApi.player(player).catch(ifUnknown);
  rememberJwt(null);
  savedGuest.set({ credential, player });
  saveName(profile?.name ?? "");
}

/**
 * Erases a player at the server and, if the browser is still that player, here.
 * @param {{player: string, credential: string}} who
 */
export async function erase(who) {
  try {
    await new Api(SERVER, who).erasePlayer(who.player).catch(ifUnknown);
  } catch (error) {
    // Another device got there first, or the answer to an earlier try was lost.
    if (!(error instanceof RequestError && error.why === "erased")) throw error;
  }
  forget(who.credential);
}
