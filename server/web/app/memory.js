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

/** @returns {Guest | null} */
export const savedGuest = () => read("localStorage", "guest");

/** @param {Guest | null} guest */
export const rememberGuest = (guest) => write("localStorage", "guest", guest);

/**
 * The credential that a link has brought from another device, until it is accepted or declined.
 * @returns {string | null}
 */
export const offeredGuest = () => read("sessionStorage", "offered guest");

/** @param {string | null} credential */
export const rememberOfferedGuest = (credential) =>
  write("sessionStorage", "offered guest", credential);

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
  rememberJoining(held.room, null);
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
 * @returns {Search | null}
 */
export const search = () => read("sessionStorage", own("search"));

/** @param {Search | null} waiting */
export const rememberSearch = (waiting) => write("sessionStorage", own("search"), waiting);

/**
 * The tournament whose games this tab is taken to.
 * @returns {string | null}
 */
export const attendedTournament = () => read("sessionStorage", own("tournament"));

/** @param {string | null} id */
export const rememberAttended = (id) => write("sessionStorage", own("tournament"), id);

/**
 * The key that this tab has asked to join a room with, until it hears the answer. A key becomes its
 * seat's token, so a seat whose answer was lost is found again by it.
 * @param {string} room
 * @returns {string | null}
 */
export const joiningKey = (room) => read("sessionStorage", own(`joining ${room}`));

/** @type {(room: string, key: string | null) => void} */
export const rememberJoining = (room, key) => write("sessionStorage", own(`joining ${room}`), key);

/**
 * The token that a link has brought for a room, until the server has been asked about it.
 * @param {string} room
 * @returns {string | null}
 */
export const linkedToken = (room) => read("sessionStorage", `linked ${room}`);

/** @type {(room: string, token: string | null) => void} */
export const rememberLinkedToken = (room, token) =>
  write("sessionStorage", `linked ${room}`, token);
