// The rules that the analysis board plays by: those of a game of two sides, without a room's own.

import { seatAt, teamOf } from "../../../../protocol/js/board/internals.js";

/** @import { Rules, RulesSpec } from "../../../../protocol/js/types.js" */

/** The most rows or columns that the solver takes. */
export const MAX_EDGE = 26;
const MAX_MARKS_PER_TURN = 8;
const MAX_SEATS = 64;

/**
 * Returns the rules for analysing a game. Swap2 is left out, because its marks simply alternate.
 * @param {RulesSpec} game Has the board's size and the length of a line.
 * @param {string} [order] The side of each seat in turn, from the one that opens, such as `1122`.
 * @returns {Rules}
 */
export function analysisRules(game, order = "12") {
  const sides = order.replace(/^(12|21)\1+$/, "$1");
  const seatsOf = (/** @type {string} */ side) =>
    [...sides].flatMap((own, index) => (own === side ? index + 1 : []));
  return {
    rows: Number(game.rows),
    cols: Number(game.cols),
    win_length: Number(game.win_length),
    overline: Boolean(game.renju) || (game.overline ?? true),
    gravity: game.gravity ?? false,
    marks_per_turn: Number(game.marks_per_turn ?? 1),
    ...(game.renju && { renju: true }),
    players: sides.length,
    teams: sides === "12" ? null : ["1", "2"].map(seatsOf),
    turns: "strict",
    undo: "agreed",
    clock: null,
  };
}

/** Returns the `order` that `analysisRules` takes. @param {Rules} rules */
export const orderOf = (rules) =>
  Array.from({ length: rules.players }, (_, index) => teamOf(rules, index + 1)).join("");

/** Drops teams of one, which only record that the second side opened. @param {Rules} rules */
export const plainRules = (rules) => (rules.players === 2 ? { ...rules, teams: null } : rules);

/** @type {(rules: Rules, index: number) => number} The side of the mark with this index. */
export const sideAt = (rules, index) => teamOf(rules, seatAt(rules, index));

/** Returns the least and the greatest value of each numeric rule. @param {Rules} rules */
export const ranges = ({ rows, cols }) => ({
  rows: [1, MAX_EDGE],
  cols: [1, MAX_EDGE],
  win_length: [1, Math.min(Math.max(rows, cols, 1), MAX_EDGE)],
  marks_per_turn: [1, MAX_MARKS_PER_TURN],
});

/**
 * Returns the name of a rule whose value the server would refuse, if there is one.
 * @param {Rules} rules
 */
export function invalidRule(rules) {
  const limits = ranges(rules);
  const outOfRange = /** @type {(keyof limits)[]} */ (Object.keys(limits)).find((name) => {
    const [min, max] = limits[name];
    return !Number.isInteger(rules[name]) || rules[name] < min || rules[name] > max;
  });
  if (outOfRange) return outOfRange;
  if (rules.players > MAX_SEATS || rules.teams?.some((team) => !team.length)) return "teams";
  const { rows, cols, win_length, marks_per_turn, gravity, teams } = rules;
  const suitsRenju =
    Math.min(rows, cols) >= 5 && win_length === 5 && marks_per_turn === 1 && !gravity && !teams;
  return rules.renju && !suitsRenju ? "renju" : undefined;
}
