// Helper functions that answer questions about a room's state.

import { isInOpening, startLength } from "../opening.js";
import { DAY_MS, HOUR_MS } from "./format.js";

/** @import { Cell, Mark, OfferKind, Rules, SeatState, State } from "../types.js" */

const MIN_SLOW_TURN_MS = HOUR_MS;

/**
 * Whether games under these rules are slow: the clock only limits each turn, to an hour or more.
 * @param {Pick<Rules, "clock">} rules
 */
export const isSlow = ({ clock }) =>
  !clock?.initial_ms && (clock?.turn_ms ?? 0) >= MIN_SLOW_TURN_MS;

/**
 * Whether players may come and go: the game is slow, or it allows as long an absence and has days to run.
 * @param {Rules} rules
 */
export function isUnhurried({ clock, away_grace_ms }) {
  const longestPauseMs = Math.min(away_grace_ms ?? 0, clock?.turn_ms ?? Infinity);
  const lastsDays = (clock?.initial_ms ?? Infinity) >= DAY_MS;
  return isSlow({ clock }) || (longestPauseMs >= MIN_SLOW_TURN_MS && lastsDays);
}

/**
 * Whether the game is played with black and white stones. If so, the first mark is black and is drawn in
 * the colour of side 1, whichever seat placed that mark. Exported files call the same player black.
 * @param {Rules} rules
 */
export const hasColours = (rules) =>
  Boolean(rules.renju || rules.opening) ||
  (!rules.gravity &&
    sideCount(rules) <= 2 &&
    rules.win_length >= 5 &&
    Math.min(rules.rows, rules.cols) >= 7);

/** Returns a seat's team, which without teams is the seat. @type {(rules: Rules, seat: number) => number} */
export const teamOf = ({ teams }, seat) =>
  teams ? teams.findIndex((team) => team.includes(seat)) + 1 : seat;

/**
 * Returns the side whose colour a mark is drawn in.
 * @param {Pick<State, "rules" | "moves">} game
 * @param {number} seat The seat that placed the mark, or is about to.
 * @param {number} index The mark's index in the game's moves.
 */
export function sideOfMark({ rules, moves }, seat, index) {
  if (rules.opening) return (index % 2) + 1;
  if (!hasColours(rules)) return teamOf(rules, seat);
  return teamOf(rules, seat) === teamOf(rules, moves[0]?.[0] ?? seat) ? 1 : 2;
}

/** Returns the seat that has or will have the game's first mark, if that is known. @param {State} state */
function openerOf({ rules, status, moves, game, hosted }) {
  const known = moves[0]?.[0] ?? status.black;
  if (known || rules.turns === "free") return known;
  if (status.state === "playing") return status.turn;
  // Seat 1 opens a room's first game, unless the opener is drawn by lot.
  return hosted || (game === 0 && !rules.rated) ? 1 : undefined;
}

/**
 * Returns the side whose colour a seat's marks are drawn in. Undefined while the colours are yet to be
 * chosen or drawn by lot, and after a game in which no stone showed who had them.
 * @param {State} state
 * @param {number} seat
 */
export function sideOfSeat(state, seat) {
  const { rules, lineup } = state;
  if (rules.opening)
    return isInOpening(state) ? undefined : lineup.find((entry) => entry.seat === seat)?.side;
  if (!hasColours(rules)) return teamOf(rules, seat);
  const opener = openerOf(state);
  if (!opener) return undefined;
  return teamOf(rules, seat) === teamOf(rules, opener) ? 1 : 2;
}

/**
 * Returns the renju rule that currently forbids black to play in a cell, if there is such a rule.
 * @param {State} state
 * @param {Cell} cell
 */
export const banAt = ({ status }, [row, col]) =>
  status.forbidden?.find((banned) => banned[0] === row && banned[1] === col)?.[2];

/**
 * Whether `seat` may choose its side now.
 * @param {State} state
 * @param {number | null} seat
 */
export const mayChoose = ({ status }, seat) =>
  status.state === "playing" && Boolean(status.choose) && status.turn === seat;

/**
 * Whether `seat` has a mark that an undo could take back.
 * @param {State} state
 * @param {number | null} seat
 */
const hasMarkToUndo = (state, seat) =>
  state.moves.findLastIndex(([mover]) => mover === seat) >= (state.status.fixed_marks ?? 0);

/**
 * Whether `seat` has finished a turn of the running game.
 * @param {State} state
 * @param {number | null} seat
 */
export function hasFinishedTurn(state, seat) {
  // Choosing a side is a turn with no mark, so both seats have had a turn once a swap2 opening is over.
  if (state.rules.opening && !isInOpening(state)) return true;
  const movers = state.moves.slice(startLength(state)).map(([mover]) => mover);
  const first = movers.findIndex((mover) => mover === seat);
  const turn = state.status.state === "playing" ? state.status.turn : seat;
  return first >= 0 && [...movers.slice(first), turn].some((next) => next !== seat);
}

/**
 * Returns the seat that places the mark with this index.
 * @param {Rules} rules
 * @param {number} index
 */
export const seatAt = ({ players, marks_per_turn }, index) =>
  (Math.ceil(index / marks_per_turn) % players) + 1;

/** Gives each cell to the seat whose turn it would be. @type {(rules: Rules, cells: Cell[]) => Mark[]} */
export const marksInTurn = (rules, cells) =>
  cells.map((cell, index) => [seatAt(rules, index), ...cell]);

/** Returns the number of teams, or of players if there are no teams. @param {Rules} rules */
export const sideCount = (rules) => rules.teams?.length ?? rules.players;

/**
 * Returns the occupied and the reserved seats, in seat order. A reserved seat belongs to a player
 * who went offline before the room's first game, or who has been challenged and is `invited`.
 * @param {State} state
 * @returns {(SeatState & {invited?: boolean})[]}
 */
export function takenSeats({ seats, reserved }) {
  const offline = reserved.map((reservation) => ({ ...reservation, online: false, out: false }));
  return [...seats, ...offline].sort((a, b) => a.seat - b.seat);
}

/**
 * Returns the seat that a player occupies or has reserved, if any.
 * @param {State} state
 * @param {string | null} player
 */
export const seatOf = (state, player) =>
  player ? takenSeats(state).find((taken) => taken.player === player) : undefined;

/** Whether the game has ended in a win or a draw. @param {State} state */
export const isOver = ({ status }) => status.state === "won" || status.state === "drawn";

/** Whether a new player could take a seat now. @param {State} state */
export const hasOpenSeat = (state) =>
  state.status.state !== "playing" && takenSeats(state).length < state.rules.players;

/**
 * @param {State} state
 * @param {number | null} seat
 */
export const isInGame = ({ status, seats }, seat) =>
  status.state === "playing" && seats.some((taken) => taken.seat === seat && !taken.out);

/**
 * Returns how many marks `seat` may place now.
 * @param {State} state
 * @param {number | null} seat
 */
export function marksAllowed(state, seat) {
  const { status } = state;
  if (status.state !== "playing" || !isInGame(state, seat)) return 0;
  if (status.turn === null) return Infinity;
  return status.turn === seat ? (status.marks_left ?? 1) : 0;
}

/**
 * Returns how many marks the open undo offer would remove, or 0 if there is no such offer.
 * @param {State} state
 */
export function marksToUndo({ offer, moves }) {
  if (offer?.what !== "undo") return 0;
  const first = moves.findLastIndex(([seat]) => seat === offer.seats[0]);
  return first < 0 ? 0 : moves.length - first;
}

/**
 * Returns the offers that `seat` has a button for, each with whether it can be made now.
 * @param {State} state
 * @param {number | null} seat
 * @returns {Map<OfferKind, boolean>}
 */
export function offersOf(state, seat) {
  const { rules, seats, status, hosted, offer } = state;
  const me = seats.find((taken) => taken.seat === seat);
  const isPlaying = isInGame(state, seat);
  const canReopen = me?.out === false && isOver(state) && !status.final;
  const offers = new Map();
  if (me && !hosted && isOver(state) && seats.length === rules.players) offers.set("rematch", true);
  if (rules.undo !== "off" && (isPlaying || canReopen))
    offers.set("undo", hasMarkToUndo(state, seat));
  if (isPlaying && rules.players > 1) offers.set("draw", true);
  if (offer && offers.has(offer.what)) offers.set(offer.what, false);
  return offers;
}
