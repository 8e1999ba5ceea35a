// What the browser stores: the player's identity, name, settings and seats.
//
// Seats are in localStorage, so they survive closing the browser. sessionStorage records which seat
// is this tab's, so two tabs can be two players. A JWT is stored only for its tab, and each JWT
// user has a separate list of seats.

import { claimsOf } from "../../../protocol/js/credential.js";
import { preventReloads } from "../ui/part.js";

/** @import { RulesSpec } from "../../../protocol/js/types.js" */
/**
 * @typedef {object} Guest
 * @property {string} credential
 * @property {string} [player]
 * @property {boolean} [hasPlayed] Whether the guest has anything to lose, and so is kept in the cookie.
 * @property {string} [replaces] The credential of a replaced guest, until it has left the cookie.
 * @property {boolean} [knowsOfLink] Whether the guest has opened the recovery link, or skipped its offer.
 */
/**
 * @typedef {object} RoomNotes What this browser last knew of a room, from which it tells what is new.
 * @property {boolean} [isOver] Whether the game has ended and needs no look. When too many seats are
 *   stored, these are dropped first.
 * @property {boolean} [isOut] Whether the player is out of a game that others play on.
 * @property {number} [nextResult] The number of the first game whose result the player has not seen.
 * @property {string[]} [challenged] The names of those who had yet to answer the player's challenge.
 * @property {import("./new-lines.js").Bookmark} [lastRead]
 */
/** @typedef {{room: string, seat: number, token: string, name?: string} & RoomNotes} HeldSeat */
/** @typedef {{room: string, token: string, rules: RulesSpec, name: string}} PendingMatch */
/**
 * @template Value
 * @typedef {{get: () => Value | null, set: (value: Value | null) => void}} StoredItem
 */

const MAX_STORED_SEATS = 40;
/** The prefix of every storage key. It includes the URL's path, to separate servers that share an origin. */
const PREFIX = `inarow:${new URL(".", location.href).pathname}:`;

/** The fallback when storage is full or blocked. Values here last until a reload. */
const memoryFallback = { localStorage: new Map(), sessionStorage: new Map() };

/**
 * @param {"localStorage" | "sessionStorage"} storage
 * @param {string} key
 */
function readStoredJson(storage, key) {
  try {
    return JSON.parse(
      memoryFallback[storage].get(key) ?? window[storage].getItem(PREFIX + key) ?? "null",
    );
  } catch {
    return null;
  }
}

/** @type {(storage: "localStorage" | "sessionStorage", key: string, value: unknown) => void} */
function writeStoredJson(storage, key, value) {
  try {
    window[storage].setItem(PREFIX + key, JSON.stringify(value));
    memoryFallback[storage].delete(key);
  } catch {
    memoryFallback[storage].set(key, JSON.stringify(value));
    if (value != null) preventReloads();
  }
}

/** @type {(storage: "localStorage" | "sessionStorage", key: () => string) => StoredItem<any>} */
const storageEntry = (storage, key) => ({
  get: () => readStoredJson(storage, key()),
  set: (value) => writeStoredJson(storage, key(), value),
});

/** Clears this tab's JWT and seats, but keeps any secret that has just arrived in a link. */
export function clearTabStorage() {
  const keys = [...memoryFallback.sessionStorage.keys()];
  try {
    const stored = Object.keys(sessionStorage).filter((key) => key.startsWith(PREFIX));
    keys.push(...stored.map((key) => key.slice(PREFIX.length)));
  } catch {
    // sessionStorage is blocked, so only the in-memory fallback needs clearing.
  }
  for (const key of keys)
    if (!/^(linked|offered) /.test(key)) writeStoredJson("sessionStorage", key, null);
}

/**
 * Loads an object from localStorage, filling in defaults. The returned `change` function saves updates.
 * @template {object} Values
 * @param {string} key
 * @param {Values} defaults
 */
export function storedObject(key, defaults) {
  /** @type {Values} */
  const values = { ...defaults, ...readStoredJson("localStorage", key) };
  const change = (/** @type {Partial<Values>} */ changes) =>
    writeStoredJson("localStorage", key, Object.assign(values, changes));
  return { values, change };
}

export const settings = storedObject("settings", { sound: true, confirm: false, numbers: false });

/** @type {StoredItem<string>} The tag of the language that the player chose. Without one, the browser's is used. */
export const chosenLanguage = storageEntry("localStorage", () => "language");

/** @type {StoredItem<Guest>} The identity of this browser's player when nobody is signed in. */
export const savedGuest = storageEntry("localStorage", () => "guest");

/** Calls `listener` whenever another tab changes the browser's guest. @param {() => unknown} listener */
export const onGuestChange = (listener) =>
  addEventListener("storage", ({ key }) => key?.endsWith(":guest") && listener());

/** @param {Partial<Guest>} changes */
export function changeGuest(changes) {
  const guest = savedGuest.get();
  if (guest) savedGuest.set({ ...guest, ...changes });
}

/** @type {StoredItem<string>} A guest credential from a link or the cookie, until accepted or declined. */
export const offeredGuest = storageEntry("sessionStorage", () => "offered guest");

/**
 * @typedef {object} SavedPush The push subscription that the server was last told of.
 * @property {string} player
 * @property {boolean} isSiteUser
 * @property {string} key The server's public key.
 * @property {string} endpoint
 * @property {number} renewedAt
 */
/** @type {StoredItem<SavedPush>} */
export const savedPush = storageEntry("localStorage", () => "push");

/** @type {StoredItem<number>} The date until which notifications are not suggested. */
export const pushDeclinedUntil = storageEntry("localStorage", () => "push declined");

/** @type {StoredItem<string>} The server's API key, once the operator has given it to this tab. */
export const apiKey = storageEntry("sessionStorage", () => "api key");

/** Returns the user signed in by JWT. @returns {{jwt: string, player: string, name: string} | null} */
export const siteUser = () => readStoredJson("sessionStorage", "site user");

/**
 * @param {string | null} jwt
 * @param {{name?: string}} [known] What the server has read in it. Otherwise the claim `name` is assumed.
 */
export const saveJwt = (jwt, known) =>
  writeStoredJson("sessionStorage", "site user", jwt && { jwt, ...claimsOf(jwt), ...known });

/** @param {string} key A storage key, to which a JWT user's id is appended. */
function perUserKey(key) {
  const user = siteUser();
  return user ? `${key} of ${user.player}` : key;
}

/** @type {StoredItem<string>} The player's public name; "" if their profile has none, or null with no profile. */
export const publicName = storageEntry("localStorage", () => perUserKey("public name"));

/** @type {string | undefined} */
let nameTypedOnThisScreen;

/**
 * Returns the name to play under: one typed on this screen, or else the public name. Until the player has a
 * public name, the name last typed stands in for it.
 * @returns {string}
 */
export const savedName = () =>
  nameTypedOnThisScreen ??
  (publicName.get() || (readStoredJson("localStorage", perUserKey("name")) ?? ""));

/** @param {string} name A name that was typed for a game or a tournament. */
export function saveName(name) {
  nameTypedOnThisScreen = name;
  writeStoredJson("localStorage", perUserKey("name"), name);
}

/** Makes the next screen's form start from the public name again. */
export function forgetTypedName() {
  nameTypedOnThisScreen = undefined;
}

/** @returns {HeldSeat[]} The seats that this browser has stored, most recent first. */
export const heldSeats = () => readStoredJson("localStorage", perUserKey("seats")) ?? [];

/** Returns the seats that this browser has stored for a room. @param {string} room */
export const seatsIn = (room) => heldSeats().filter((held) => held.room === room);

/**
 * Returns the secret that reclaims this tab's seat in a room, if the tab has one.
 * @param {string} room
 * @returns {string | null}
 */
export const thisTabsToken = (room) => readStoredJson("sessionStorage", perUserKey(room));

/** Stores a seat and its token, so that the player can return to it. @param {HeldSeat} held */
export function saveSeat(held) {
  const others = heldSeats().filter(({ room, seat }) => room !== held.room || seat !== held.seat);
  if (others.length >= MAX_STORED_SEATS) {
    const finished = others.filter(({ isOver }) => isOver).at(-1);
    others.splice(finished ? others.indexOf(finished) : -1, 1);
  }
  const { lastRead } = seatsIn(held.room)[0] ?? {};
  writeStoredJson("localStorage", perUserKey("seats"), [{ ...held, lastRead }, ...others]);
  writeStoredJson("sessionStorage", perUserKey(held.room), held.token);
  joinKey(held.room).set(null);
}

/**
 * Adds notes to the seats that this browser has stored for a room.
 * @param {string} room
 * @param {RoomNotes} notes
 */
export function noteRoom(room, notes) {
  const before = heldSeats();
  const after = before.map((held) => (held.room === room ? { ...held, ...notes } : held));
  if (JSON.stringify(after) !== JSON.stringify(before))
    writeStoredJson("localStorage", perUserKey("seats"), after);
}

/** @param {{room: string, token: string}} held */
export function forgetSeat({ room, token }) {
  if (thisTabsToken(room) === token) writeStoredJson("sessionStorage", perUserKey(room), null);
  const others = heldSeats().filter((held) => held.token !== token);
  writeStoredJson("localStorage", perUserKey("seats"), others);
}

/** Forgets the current player's names and seats, and what this tab holds for them. */
export function forgetPlayer() {
  heldSeats().forEach(forgetSeat);
  saveName("");
  forgetTypedName();
  publicName.set(null);
  clearTabStorage();
}

/**
 * The quick match that this tab is waiting for. Its seat is not stored in `heldSeats`, because the
 * server frees that seat as soon as the tab disconnects.
 * @type {StoredItem<PendingMatch>}
 */
export const pendingMatch = storageEntry("sessionStorage", () => perUserKey("search"));

/**
 * The key of a `join` that has had no reply yet. The key becomes the seat's token, so the tab can
 * resume the seat even if the reply is lost.
 * @type {(room: string) => StoredItem<string>}
 */
export const joinKey = (room) =>
  storageEntry("sessionStorage", () => perUserKey(`joining ${room}`));

/** @type {(room: string) => StoredItem<string>} A seat token from a link, stored until it is used. */
export const linkedToken = (room) => storageEntry("sessionStorage", () => `linked ${room}`);

/**
 * Moves any credential or seat token from the URL's fragment to sessionStorage, so that the secret survives
 * a reload. Links carry secrets in the fragment because browsers never send the fragment to a server.
 */
export function storeUrlSecrets() {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const [jwt, token, guest] = ["jwt", "token", "guest"].map((name) => fragment.get(name));
  const room = new URLSearchParams(location.search).get("room");
  if (location.hash) history.replaceState(null, "", location.pathname + location.search);
  if (jwt) saveJwt(jwt);
  if (token && room) linkedToken(room).set(token);
  if (guest) offeredGuest.set(guest);
}
