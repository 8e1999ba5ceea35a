// What the page asks the server over HTTP.

import { redraw } from "../ui/redraw.js";

/** @import { Info, Listing, LobbyPage, State } from "../../../protocol/js/types.js" */

export const SERVER = new URL(".", location.href);

const RETRY_MS = 3000;
/** The most pages that one look at the lobby reads, while it finds too little to show. */
const MAX_LOBBY_PAGES = 20;

/** @type {Partial<Info> & {isSettled: boolean}} Settled once the first attempt has ended. */
export const info = { isSettled: false };

/** A `Date` header is in whole seconds and takes time to come, so a small difference means nothing. */
const LEAST_SKEW_MS = 3000;
let skewMs = 0;

/** The time by the server's clock, for a device whose own is wrong. */
export const serverNow = () => Date.now() + skewMs;

/**
 * @param {string} path
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>} Null if there is no such thing.
 */
async function get(path, signal) {
  const response = await fetch(`v1/${path}`, { signal, cache: "no-store" });
  const skew = Date.parse(response.headers.get("Date") ?? "") + 500 - Date.now();
  skewMs = Math.abs(skew) > LEAST_SKEW_MS ? skew : 0;
  if (response.status === 404) return null;
  if (!response.ok) throw new Error(`${path}: ${response.status}`);
  return response.json();
}

/**
 * The `performance.now()` of a date that the server has just given. A countdown to that is right
 * whatever then happens to the server's date or this device's.
 * @param {number} date
 * @param {AbortSignal} signal
 */
export async function localTimeOf(date, signal) {
  // The server's date may have stepped since the last answer showed it.
  await get("info", signal).catch(() => null);
  return performance.now() + date - serverNow();
}

export async function loadInfo() {
  Object.assign(info, await get("info").catch(() => null), { isSettled: true });
  if (!info.presets) setTimeout(loadInfo, RETRY_MS);
  redraw();
}

/**
 * @param {string} room
 * @param {AbortSignal} signal
 * @returns {Promise<State | null>} Null if the room has expired.
 */
export const fetchState = async (room, signal) =>
  (await get(`rooms/${room}`, signal))?.state ?? null;

/**
 * The public rooms that have a person in them: more than `wanted`, if there are that many.
 * @param {number} wanted
 * @param {AbortSignal} signal
 */
export async function fetchLobby(wanted, signal) {
  /** @type {Listing[]} */
  const rooms = [];
  let path = "rooms";
  for (let count = 0; path && count < MAX_LOBBY_PAGES && rooms.length <= wanted; count++) {
    /** @type {LobbyPage} */
    const page = await get(path, signal);
    rooms.push(...page.rooms.filter(({ seats }) => seats.some((seat) => seat.online && !seat.bot)));
    path = page.next ? `rooms?after=${page.next}` : "";
  }
  return rooms;
}
