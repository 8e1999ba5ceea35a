// What the browser remembers: who it is, a name, settings, and the seats that it holds.
//
// Every seat is in localStorage, to outlast the browser. sessionStorage says which one is this
// tab's, so that two tabs can be two players. A site's JWT lasts only as long as its tab, and each
// of a site's users has seats of their own.

import { takenSeats } from "../../../protocol/js/board/internals.js";
import { claimsOf } from "./claims.js";

/** @import { RulesSpec, State } from "../../../protocol/js/types.js" */
/** @typedef {{credential: string, player?: string}} Guest */
/** @typedef {{room: string, seat: number, token: string, name?: string, isOver?: boolean}} HeldSeat */
/** @typedef {{room: string, token: string, rules: RulesSpec, name: string}} Search */
/**
 * @template Value
 * @typedef {{get: () => Value | null, set: (value: Value | null) => void}} Item
 */

const MAX_SEATS = 40;
/** Servers under different paths of one site keep apart. */
const PREFIX = `inarow:${new URL(".", location.href).pathname}:`;

/** Storage can be full or forbidden. What is written then lasts until a reload. */
const unstored = { localStorage: new Map(), sessionStorage: new Map() };

/**
 * @param {"localStorage" | "sessionStorage"} storage
 * @param {string} key
 */
function read(storage, key) {
  try {
    return JSON.parse(
      unstored[storage].get(key) ?? window[storage].getItem(PREFIX + key) ?? "null",
    );
  } catch {
    return null;
  }
}

/**
 * @param {"localStorage" | "sessionStorage"} storage
 * @param {string} key
 * @param {unknown} value
 */
function write(storage, key, value) {
  try {
    window[storage].setItem(PREFIX + key, JSON.stringify(value));
    unstored[storage].delete(key);
  } catch {
    unstored[storage].set(key, JSON.stringify(value));
  }
}

/** @type {(storage: "localStorage" | "sessionStorage", key: () => string) => Item<any>} */
const item = (storage, key) => ({
  get: () => read(storage, key()),
  set: (value) => write(storage, key(), value),
});

/** Forgets whom this tab is signed in as and where it plays, but not what a link has just brought. */
export function forgetThisTab() {
  const keys = [...unstored.sessionStorage.keys()];
  try {
    const stored = Object.keys(sessionStorage).filter((key) => key.startsWith(PREFIX));
    keys.push(...stored.map((key) => key.slice(PREFIX.length)));
  } catch {
    // Storage is forbidden, so nothing is in it.
  }
  for (const key of keys) if (!/^(linked|offered) /.test(key)) write("sessionStorage", key, null);
}

/**
 * Some values that are kept together, with a default for each.
 * @template {object} Values
 * @param {string} key
 * @param {Values} defaults
 */
export function kept(key, defaults) {
  /** @type {Values} */
  const values = { ...defaults, ...read("localStorage", key) };
  const change = (/** @type {Partial<Values>} */ changes) =>
    write("localStorage", key, Object.assign(values, changes));
  return { values, change };
}

export const settings = kept("settings", { sound: true, confirm: false, numbers: false });

/** @type {Item<Guest>} */
export const savedGuest = item("localStorage", () => "guest");

/** @type {Item<string>} A credential from a transfer link, until the user accepts or declines it. */
export const offeredGuest = item("sessionStorage", () => "offered guest");

/** @returns {{jwt: string, player: string, name: string} | null} */
export const siteUser = () => read("sessionStorage", "site user");

/** @param {string | null} jwt */
export const rememberJwt = (jwt) =>
  write("sessionStorage", "site user", jwt && { jwt, ...claimsOf(jwt) });

/** @param {string} key Of something that is the present player's alone. */
function own(key) {
  const user = siteUser();
  return user ? `${key} of ${user.player}` : key;
}

/** @returns {string} */
export const savedName = () => read("localStorage", own("name")) ?? "";

/** @param {string} name */
export const saveName = (name) => write("localStorage", own("name"), name);

/** @returns {HeldSeat[]} The latest first. */
export const heldSeats = () => read("localStorage", own("seats")) ?? [];

/** @param {string} room */
export const seatsIn = (room) => heldSeats().filter((held) => held.room === room);

/**
 * Whether a seat seems to be still this browser's, and has not been freed or gone to a stranger.
 * Only the server can tell for sure.
 * @param {HeldSeat} held
 * @param {State} state
 */
export const isStillHeld = ({ seat, name }, state) =>
  takenSeats(state).some((at) => at.seat === seat && at.name === (name ?? at.name));

/**
 * @param {string} room
 * @returns {string | null}
 */
export const thisTabsToken = (room) => read("sessionStorage", own(room));

/** @param {HeldSeat} held */
export function rememberSeat(held) {
  const others = heldSeats().filter(({ room, seat }) => room !== held.room || seat !== held.seat);
  if (others.length >= MAX_SEATS) {
    const finished = others.filter(({ isOver }) => isOver).at(-1);
    others.splice(finished ? others.indexOf(finished) : -1, 1);
  }
  write("localStorage", own("seats"), [held, ...others]);
  write("sessionStorage", own(held.room), held.token);
  joiningKey(held.room).set(null);
}

/**
 * Notes whether a room's game has ended. When the list is full, such a seat is the first to go.
 * @param {string} room
 * @param {boolean} isOver
 */
export function noteWhetherOver(room, isOver) {
  const seats = heldSeats().map((held) => (held.room === room ? { ...held, isOver } : held));
  if (seatsIn(room).some((held) => Boolean(held.isOver) !== isOver))
    write("localStorage", own("seats"), seats);
}

/** @param {{room: string, token: string}} held */
export function forgetSeat({ room, token }) {
  if (thisTabsToken(room) === token) write("sessionStorage", own(room), null);
  const others = heldSeats().filter((held) => held.token !== token);
  write("localStorage", own("seats"), others);
}

/**
 * The quick match that this tab is waiting for. Its seat is freed as soon as the tab goes, so it is
 * not among the held ones.
 * @type {Item<Search>}
 */
export const search = item("sessionStorage", () => own("search"));

/** @type {Item<string>} The id of the tournament whose games this tab joins automatically. */
export const attendedTournament = item("sessionStorage", () => own("tournament"));

/**
 * The key of a `join` that has had no reply yet. The key becomes the seat's token, so the tab can
 * resume the seat even if the reply is lost.
 * @type {(room: string) => Item<string>}
 */
export const joiningKey = (room) => item("sessionStorage", () => own(`joining ${room}`));

/** @type {(room: string) => Item<string>} A seat token from a link, until it has been tried. */
export const linkedToken = (room) => item("sessionStorage", () => `linked ${room}`);
