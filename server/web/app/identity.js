// Who is playing: the site's user whose JWT this tab was given, or else the browser's guest.

import { Api, Client, RequestError, guestCredential } from "../v1/inarow.js";
import {
  forgetSeat,
  heldSeats,
  rememberGuest,
  rememberJwt,
  saveName,
  savedGuest,
  siteUser,
} from "./memory.js";
import { SERVER, info } from "./server.js";

/** The browser becomes a guest the first time that it needs to be someone. */
export function guest() {
  const known = savedGuest();
  if (known) return known;
  const credential = guestCredential();
  rememberGuest({ credential });
  return { credential, player: undefined };
}

export const credential = () => siteUser()?.jwt ?? guest().credential;

/** Whether the server would refuse this player any new seat. */
export const mayOnlyWatch = () => Boolean(info.require_jwt) && !siteUser();

export const myApi = () => new Api(SERVER, { credential });

/**
 * A guest's id is a hash that a page on plain http cannot work out, so the server is asked.
 * @param {string} secret
 * @param {AbortSignal} signal
 */
async function identify(secret, signal) {
  const client = new Client(SERVER, { credential: secret });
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
  if (user) return user.player || identify(user.jwt, signal);
  const { credential, player } = guest();
  if (player) return player;
  const found = await identify(credential, signal);
  // Another tab may have become someone else meanwhile.
  if (savedGuest()?.credential === credential) rememberGuest({ credential, player: found });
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
  const player = await identify(credential, signal);
  const profile = await new Api(SERVER).player(player).catch(ifUnknown);
  rememberJwt(null);
  rememberGuest({ credential, player });
  saveName(profile?.name ?? "");
}

/**
 * Erases a player at the server and, if the browser is still that player, here.
 * @param {{player: string, credential: string}} who
 */
export async function erase(who) {
  await new Api(SERVER, who).erasePlayer(who.player).catch(ifUnknown);
  if (who.credential !== credential()) return;
  heldSeats().forEach(forgetSeat);
  saveName("");
  if (siteUser()) rememberJwt(null);
  else rememberGuest(null);
}
