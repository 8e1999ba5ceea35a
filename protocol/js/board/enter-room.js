// Makes a client join or watch the room that the attributes of `<inarow-board>` specify.

import { randomKey } from "../credential.js";
import { RequestError } from "../error.js";

/** @import { Client } from "../client.js" */
/** @import { BoardDom } from "./dom.js" */

const STORAGE_KEY = "inarow-board:seats";
const MAX_STORED_KEYS = 50;

/** @type {[string, string][]} The join keys, kept in memory in case localStorage is blocked. */
let storedKeys = [];

/**
 * Returns this browser's join key (a secret that reclaims a seat) for a room and a player's name.
 * The key is stored before it is used, so that a reload at any moment returns to the same seat.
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
 * @param {string} room
 * @param {BoardDom} dom
 * @param {(error: RequestError) => void} onRefused
 */
export async function enterRoom(client, room, dom, onRefused) {
  const name = dom.attribute("name");
  const token = dom.attribute("token");
  if (!token && !dom.hasFlag("play")) return client.watch({ room });
  const roomAndName = `${room.replace(/[^\da-z]/gi, "").toUpperCase()} ${name ?? ""}`;
  try {
    // A credential already identifies the player's seat, so store no join key. A stored key would
    // let the next person who uses this browser take that seat.
    const key = token || dom.attribute("credential") ? undefined : joinKeyFor(roomAndName);
    await (token ? client.resume({ room, token }) : client.join({ room, name, key }));
  } catch (error) {
    const hasNoSeat =
      error instanceof RequestError && /room_full|bad_token|unauthorized/.test(error.code);
    if (!hasNoSeat) throw error;
    await client.watch({ room });
    onRefused(error);
  }
}
