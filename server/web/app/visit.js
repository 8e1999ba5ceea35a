// Enters the room that a link names: in the player's own seat if they have one, or else to watch.

import { randomKey, seatOf, takenSeats } from "../../../protocol/js/board/internals.js";
import { RequestError } from "../../../protocol/js/inarow.js";
import { PAGE } from "../text/words.js";
import { forgetSeat, joiningKey, linkedToken, search, seatsIn, thisTabsToken } from "./memory.js";

/** @import { Client } from "../../../protocol/js/inarow.js" */

/**
 * Says whether the seat was still there. One that is gone is forgotten.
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
 * Takes the player's seat or a new one, which a reload or a second try finds even if the answer never comes.
 * @param {Client} client
 * @param {{room: string, name?: string}} wish
 */
export function join(client, { room, name }) {
  const key = joiningKey(room).get() ?? randomKey();
  joiningKey(room).set(key);
  return client.join({ room, name, key });
}

/**
 * @param {Client} client
 * @param {string} code As it was typed.
 * @returns {Promise<string | undefined>} A word about a seat that was expected, and is not to be had.
 */
export async function visit(client, code) {
  const waiting = search.get();
  if (waiting?.room === code) {
    const { rules, name } = waiting;
    if (!(await resume(client, waiting))) await client.match({ rules, name });
    return;
  }
  const linked = linkedToken(code).get();
  const isLinkGood = linked && (await resume(client, { room: code, token: linked }));
  linkedToken(code).set(null);
  if (isLinkGood) return;
  const token = thisTabsToken(code);
  const formerSeat = seatsIn(code).find((held) => held.token === token)?.seat;
  for (const secret of [token, joiningKey(code).get()]) {
    if (secret && (await resume(client, { room: code, token: secret }))) return;
  }

  await client.watch({ room: code });
  const [room, taken] = [client.room ?? code, client.state ? takenSeats(client.state) : []];
  // A seat of this browser's that is online is being played in another tab.
  const held = seatsIn(room).find(({ seat }) => !taken.some((at) => at.seat === seat && at.online));
  const own = client.state && seatOf(client.state, client.player);
  // The player's seat is taken from another device only by a tab that has had it before.
  const wantsOwn = own && (!own.online || own.seat === formerSeat);
  if (held || wantsOwn) {
    await client.leave();
    if (held && (await resume(client, held))) return;
    if (wantsOwn) return void (await join(client, { room, name: own.name }));
    await client.watch({ room });
  }
  if (linked) return PAGE.badLink;
  return held || token ? PAGE.lostSeat : undefined;
}
