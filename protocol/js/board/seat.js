// Takes a client into the room that the element's attributes name.

import { RequestError } from "../error.js";
import { randomKey } from "../key.js";

/** @import { Client } from "../client.js" */

const STORAGE_KEY = "inarow-board:seats";
const SEATS_KEPT = 50;

/** @type {[string, string][]} What stands in for storage where that is forbidden. */
let remembered = [];

/**
 * The secret under which this browser sits in a room. It is stored before it is used, so a reload
 * at any moment finds the same seat.
 * @param {string} place
 */
function keyFor(place) {
  try {
    remembered = JSON.parse(localStorage.getItem(STORAGE_KEY) ?? "[]");
  } catch {
    // The seat then lasts as long as the page.
  }
  const key = new Map(remembered).get(place) ?? randomKey();
  const others = remembered.filter(([other]) => other !== place);
  remembered = [[place, key], ...others.slice(0, SEATS_KEPT - 1)];
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(remembered));
  } catch {
    // As above.
  }
  return key;
}

/**
 * Someone who finds no seat watches instead, and `refused` is told why.
 * @param {Client} client
 * @param {{room: string, plays: boolean, isKnown: boolean, name?: string, token?: string}} wish
 * @param {(error: RequestError) => void} refused
 */
export async function enter(client, { room, plays, isKnown, name, token }, refused) {
  if (!token && !plays) return client.watch({ room });
  const place = `${room.replace(/[^\da-z]/gi, "").toUpperCase()} ${name ?? ""}`;
  try {
    // A player's seat is found by who they are. A key would hand it to the browser's next user.
    await (token
      ? client.resume({ room, token })
      : client.join({ room, name, key: isKnown ? undefined : keyFor(place) }));
  } catch (error) {
    const isSeatless =
      error instanceof RequestError && /room_full|bad_token|unauthorized/.test(error.code);
    if (!isSeatless) throw error;
    await client.watch({ room });
    refused(error);
  }
}
