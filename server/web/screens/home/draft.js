// The game that the form describes, and the rules that follow from it.

import { describeClock } from "../../text/describe.js";
import { NEW_GAME, START } from "../../text/words.js";
import { readStart } from "./start-position.js";

/** @import { BotLevel, Rules, RulesSpec, Turns, UndoRule } from "../../../../protocol/js/types.js" */

/**
 * Numbers are kept as they were typed.
 * @typedef {Record<"rows" | "cols" | "win_length" | "players" | "marks_per_turn", string> & {
 *   turns: Turns, undo: UndoRule, gravity: boolean, overline: boolean,
 *   renju: boolean, swap2: boolean, start: string,
 *   teams: string, sides: Record<number, string>,
 * }} Custom `sides` has the team of each seat for which one was picked.
 */
/** @typedef {typeof BLANK_DRAFT} Draft */
/** @typedef {"invite" | "computer" | "match"} Start */
/** @typedef {{field: string, text: string}} Mistake */

export const BLANK_DRAFT = {
  game: "tic-tac-toe",
  /** Null until it is edited. Until then, custom rules start from the game that was chosen last. */
  custom: /** @type {Custom | null} */ (null),
  /** Empty, `other`, or minutes and seconds such as `3+2`. */
  clock: "",
  minutes: "10",
  seconds: "5",
  level: /** @type {BotLevel} */ ("medium"),
  isRated: false,
  isPublic: false,
};

/** @type {[string, string][]} */
export const CLOCKS = [
  [1, 1],
  [3, 2],
  [5, 3],
  [15, 10],
].map(([minutes, seconds]) => [`${minutes}+${seconds}`, describeClock(minutes, seconds)]);

const MAX_EDGE = 1_000_000;
const WEEK_SECONDS = 604_800;
/** Strangers must not be able to keep each other waiting for ever, and a rated game needs a clock. */
const MATCH_CLOCK = "5+3";
const FIRST_TURN_MS = 30_000;
/** A first turn in swap2 is up to three marks, and a newcomer has the guide to read. */
const FIRST_SWAP2_TURN_MS = 90_000;
/** The board that renju, swap2 and `h8` notation are usually for. */
const GOMOKU = { rows: "15", cols: "15", win_length: "5" };

/**
 * @param {Partial<Rules>} [rules]
 * @returns {Custom}
 */
export const customFrom = (rules = {}) => ({
  rows: `${rules.rows ?? 3}`,
  cols: `${rules.cols ?? 3}`,
  win_length: `${rules.win_length ?? 3}`,
  players: `${rules.players ?? 2}`,
  marks_per_turn: `${rules.marks_per_turn ?? 1}`,
  turns: rules.turns ?? "strict",
  undo: rules.undo ?? "agreed",
  gravity: rules.gravity ?? false,
  overline: rules.overline ?? true,
  renju: rules.renju ?? false,
  swap2: rules.opening === "swap2",
  start: "",
  teams: "",
  sides: {},
});

/** @param {Custom} custom */
export const startOf = ({ start, rows, cols }) =>
  readStart(start, { rows: Number(rows), cols: Number(cols) });

/**
 * The settings that renju and swap2 rule out, each with a value that would do.
 * @param {Custom} custom
 * @returns {Partial<Pick<Custom, keyof typeof NEW_GAME.needs>>}
 */
function atOdds(custom) {
  if (!custom.renju && !custom.swap2) return {};
  const fits = (/** @type {string} */ edge) => Number(edge) >= 5 && Number(edge) <= 52;
  return {
    ...(!fits(custom.rows) && { rows: GOMOKU.rows }),
    ...(!fits(custom.cols) && { cols: GOMOKU.cols }),
    ...(Number(custom.win_length) !== 5 && { win_length: GOMOKU.win_length }),
    ...(Number(custom.players) !== 2 && { players: "2" }),
    ...(Number(custom.marks_per_turn) !== 1 && { marks_per_turn: "1" }),
    ...(custom.turns !== "strict" && { turns: "strict" }),
    ...(custom.gravity && { gravity: false }),
  };
}

/**
 * The rules after one field is edited. Turning on renju or swap2 sets what they need, and a gomoku
 * position that is given to a board for tic-tac-toe brings its own board.
 * @param {Custom} before
 * @param {keyof Custom} name
 * @param {unknown} value
 * @returns {Custom}
 */
export function edited(before, name, value) {
  const custom = { ...before, [name]: value };
  if ((name === "renju" || name === "swap2") && value) return { ...custom, ...atOdds(custom) };
  const isTicTacToe = [custom.rows, custom.cols, custom.win_length].every((text) => text === "3");
  const grown = { ...custom, ...GOMOKU };
  const outgrows =
    name === "start" && isTicTacToe && startOf(custom).fault && !startOf(grown).fault;
  return outgrows ? grown : custom;
}

/**
 * The least and the most that each of the custom numbers may be.
 * @param {Custom} custom
 */
export const rangesOf = ({ rows, cols }) => ({
  rows: [1, MAX_EDGE],
  cols: [1, MAX_EDGE],
  win_length: [1, Math.max(Number(rows), Number(cols), 1)],
  players: [1, 64],
  marks_per_turn: [1, 8],
});
export const CLOCK_RANGES = { minutes: [0.05, WEEK_SECONDS / 60], seconds: [0, WEEK_SECONDS] };

/**
 * The numbers of teams to choose from. With as many teams as players, there are none.
 * @param {Custom} custom
 */
export function teamCounts(custom) {
  const players = Math.min(Number(custom.players), rangesOf(custom).players[1]);
  return Array.from({ length: Math.max(0, players - 2) }, (_, index) => index + 2);
}

/**
 * Each seat's team, seat 1 first; empty without teams. Unless picked, seats go round the teams.
 * @param {Custom} custom
 */
export function sidesOf(custom) {
  const count = Number(custom.teams);
  if (!teamCounts(custom).includes(count)) return [];
  return Array.from({ length: teamCounts(custom).length + 2 }, (_, index) => {
    const picked = Number(custom.sides[index + 1]);
    return picked <= count ? picked : (index % count) + 1;
  });
}

/** @param {Custom} custom */
function teamsOf(custom) {
  const sides = sidesOf(custom);
  const seatsOn = (/** @type {number} */ side) =>
    sides.flatMap((own, index) => (own === side ? [index + 1] : []));
  if (!sides.length) return null;
  return Array.from({ length: Number(custom.teams) }, (_, index) => seatsOn(index + 1));
}

/**
 * @param {Record<string, number[]>} ranges
 * @param {Record<string, unknown>} values
 * @param {boolean} isWhole
 * @returns {Mistake | undefined}
 */
function firstOutside(ranges, values, isWhole) {
  for (const [field, [least, most]] of Object.entries(ranges)) {
    const number = values[field] === "" ? NaN : Number(values[field]);
    if (number >= least && number <= most && (!isWhole || Number.isInteger(number))) continue;
    const label = NEW_GAME.fields[/** @type {keyof typeof NEW_GAME.fields} */ (field)];
    return { field, text: NEW_GAME.outOfRange(label, least, most, isWhole) };
  }
}

/** @param {Custom} custom */
export const numberOutside = (custom) => firstOutside(rangesOf(custom), custom, true);

/** @param {Pick<Draft, "clock" | "minutes" | "seconds">} draft */
export const clockMistake = (draft) =>
  draft.clock === "other" ? firstOutside(CLOCK_RANGES, draft, false) : undefined;

/**
 * @param {string} choice One of `CLOCKS`, or `other` for the numbers that were typed.
 * @param {Pick<Draft, "minutes" | "seconds">} typed
 */
export function clockOf(choice, typed) {
  const [minutes, seconds] =
    choice === "other" ? [typed.minutes, typed.seconds] : choice.split("+");
  return {
    initial_ms: Math.round(Number(minutes) * 60_000),
    increment_ms: Math.round(Number(seconds) * 1000),
  };
}

/** @type {(draft: Draft, start: Start) => boolean} */
const isRated = (draft, start) => draft.isRated && start !== "computer";

/**
 * @param {Draft} draft
 * @param {Custom} custom
 * @param {Start} start
 * @returns {Mistake | undefined}
 */
export function findMistake(draft, custom, start) {
  const [inClock, rated] = [clockMistake(draft), isRated(draft, start)];
  if (draft.game !== "custom") return inClock;
  const [isFree, empty] = [custom.turns === "free", teamsOf(custom)?.findIndex((team) => !team[0])];
  const [odd] = /** @type {(keyof typeof NEW_GAME.needs)[]} */ (Object.keys(atOdds(custom)));
  const { cells, fault } = startOf(custom);
  /** @type {[unknown, string, string | undefined][]} */
  const faults = [
    [odd, odd, odd && NEW_GAME.competitionNeeds(custom.renju, NEW_GAME.needs[odd])],
    [fault, "start", fault],
    [cells.length && custom.swap2, "start", START.noOpening],
    [cells.length && isFree, "turns", START.needsTurns],
    [cells.length && teamsOf(custom), "teams", START.noTeams],
    [(empty ?? -1) >= 0, "teams", NEW_GAME.emptyTeam((empty ?? 0) + 1)],
    [isFree && Number(custom.marks_per_turn) > 1, "turns", NEW_GAME.marksNeedTurns],
    [isFree && start === "match", "turns", NEW_GAME.matchNeedsTurns],
    [isFree && rated, "turns", NEW_GAME.ratedNeedsTurns],
    [cells.length && rated, "start", START.notRated],
    [rated && Number(custom.players) < 2, "players", NEW_GAME.ratedNeedsPlayers],
    [isFree && draft.clock, "turns", NEW_GAME.clockNeedsTurns],
    [start === "computer" && Number(custom.players) < 2, "players", NEW_GAME.computerNeedsPlayers],
  ];
  const [, field, text = ""] = faults.find(([holds]) => holds) ?? [];
  return numberOutside(custom) ?? (field ? { field, text } : inClock);
}

/**
 * @param {Custom} custom
 * @returns {RulesSpec}
 */
export function customRules(custom) {
  const { turns, undo, gravity, overline, renju, swap2 } = custom;
  const numbers = Object.keys(rangesOf(custom)).map((field) => [
    field,
    Number(custom[/** @type {keyof Custom} */ (field)]),
  ]);
  const { cells } = startOf(custom);
  return {
    ...Object.fromEntries(numbers),
    turns,
    undo,
    gravity,
    teams: teamsOf(custom),
    // Renju has its own rule for longer lines.
    ...(renju ? { renju } : { overline }),
    ...(swap2 && { opening: "swap2" }),
    ...(cells.length && { start: cells }),
  };
}

/**
 * @param {Draft} draft One with no mistake.
 * @param {Custom} custom
 * @param {Start} start
 * @returns {RulesSpec}
 */
export function rulesOf(draft, custom, start) {
  const preset = /** @type {RulesSpec["preset"]} */ (draft.game);
  const board = draft.game === "custom" ? customRules(custom) : { preset };
  const rated = isRated(draft, start);
  const choice = draft.clock || (start === "match" || rated ? MATCH_CLOCK : "");
  if (!choice) return board;
  // Each first move is off the clock, so that a player who has looked away loses no time.
  const isSwap2 = draft.game === "custom" ? custom.swap2 : draft.game === "gomoku-swap2";
  const clock = {
    ...clockOf(choice, draft),
    first_turn_ms: isSwap2 ? FIRST_SWAP2_TURN_MS : FIRST_TURN_MS,
  };
  return { ...board, clock, ...(rated && { rated, undo: "off" }) };
}
