// Enters the room from a link. A player who has a seat there resumes it, and anyone else watches.

import { randomKey, seatOf, takenSeats } from "../../../protocol/js/board/internals.js";
import { RequestError } from "../../../protocol/js/inarow.js";
import { PAGE } from "../text/general.js";
import { forgetSeat, joinKey, linkedToken, seatsIn, thisTabsToken } from "./storage.js";

/** @import { Client } from "../../../protocol/js/inarow.js" */

/**
 * Resumes a seat, and returns whether that worked. An invalid token is removed from storage.
 * @param {Client} client
 * @param {{room: string, token: string}} held
 */
export async function resume(client, { room, token }) {
  try {
    await client.resume({ room, token });
    return true;
  } catch (error) {
    if (!(error instanceof RequestError && /bad_token|no_such_room/.test(error.code))) throw error;
    forgetSeat({ room, token });
    return false;
  }
}

/**
 * Joins with a stored key, so that a retry or a reload gets the same seat if the reply is lost.
 * @param {Client} client
 * @param {{room: string, name?: string}} request
 */
export function join(client, { room, name }) {
  const key = joinKey(room).get() ?? randomKey();
  joinKey(room).set(key);
  return client.join({ room, name, key });
}

/**
 * Enters a room: returns to the player's seat if they have one, and otherwise watches.
 * @param {Client} client
 * @param {string} code The room's code, as the user typed it.
 * @param {boolean} takesOver Whether to take the player's seat even if it is in use elsewhere.
 * @returns {Promise<string | undefined>} A notice to show if an expected seat is gone.
 */
export async function visit(client, code, takesOver) {
  const linked = linkedToken(code).get();
  const hasResumed = linked && (await resume(client, { room: code, token: linked }));
  linkedToken(code).set(null);
  if (hasResumed) return;
  const token = thisTabsToken(code);
  const formerSeat = seatsIn(code).find((held) => held.token === token)?.seat;
  for (const secret of [token, joinKey(code).get()]) {
    if (secret && (await resume(client, { room: code, token: secret }))) return;
  }

  await client.watch({ room: code });
  const room = client.room ?? code;
  const taken = client.state ? takenSeats(client.state) : [];
  // Skip a stored seat whose player is online, because another tab is using that seat.
  const held = seatsIn(room).find(({ seat }) => !taken.some((at) => at.seat === seat && at.online));
  const own = client.state && seatOf(client.state, client.player);
  const isInvited = client.state?.reserved.some((at) => at.seat === own?.seat && at.invited);
  // If the player's seat is in use on another device, take the seat only if this tab had it earlier.
  // A seat that a challenge keeps is taken only when the player accepts.
  const wantsOwn = own && !isInvited && (takesOver || !own.online || own.seat === formerSeat);
  if (held || wantsOwn) {
    await client.leave();
    if (held && (await resume(client, held))) return;
    if (wantsOwn) return void (await join(client, { room, name: own.name }));
    await client.watch({ room });
  }
  if (linked) return PAGE.badLink;
  return held || token ? PAGE.lostSeat : undefined;
}
