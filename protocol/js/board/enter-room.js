// Takes a client into the room that the element's attributes name.

import { RequestError } from "../error.js";
import { randomKey } from "../key.js";

/** @import { Client } from "../client.js" */

const STORAGE_KEY = "inarow-board:seats";
const MAX_STORED_KEYS = 50;

/** @type {[string, string][]} The keys, kept in memory in case localStorage is blocked. */
let storedKeys = [];

/**
 * Returns this browser's join key for a room and name. The key is stored before it is used, so a
 * reload at any moment returns to the same seat.
 * @param {string} roomAndName
 */
function joinKeyFor(roomAndName) {
  try {
    storedKeys = JSON.parse(localStorage.getItem(STORAGE_KEY) ?? "[]");
  } catch {
    // Storage is blocked, so the key lasts only until a reload.
  }
  const key = new Map(storedKeys).get(roomAndName) ?? randomKey();
  const others = storedKeys.filter(([other]) => other !== roomAndName);
  storedKeys = [[roomAndName, key], ...others.slice(0, MAX_STORED_KEYS - 1)];
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(storedKeys));
  } catch {
    // Storage is blocked or full, so the key lasts only until a reload.
  }
  return key;
}

/**
 * Joins, resumes or watches a room. If no seat is available, watches and calls `onRefused`.
 * @param {Client} client
 * @param {{room: string, wantsSeat: boolean, hasCredential: boolean, name?: string, token?: string}} target
 * @param {(error: RequestError) => void} onRefused
 */
export async function enterRoom(
  client,
  { room, wantsSeat, hasCredential, name, token },
  onRefused,
) {
  if (!token && !wantsSeat) return client.watch({ room });
  const roomAndName = `${room.replace(/[^\da-z]/gi, "").toUpperCase()} ${name ?? ""}`;
  try {
    // With a credential, the server finds the player's seat. A stored key would give that seat to
    // the next person who uses this browser.
    await (token
      ? client.resume({ room, token })
      : client.join({ room, name, key: hasCredential ? undefined : joinKeyFor(roomAndName) }));
  } catch (error) {
    const hasNoSeat =
      error instanceof RequestError && /room_full|bad_token|unauthorized/.test(error.code);
    if (!hasNoSeat) throw error;
    await client.watch({ room });
    onRefused(error);
  }
}
