// Validates the values of the new game form, and converts its custom rules.

import { cellName } from "../../../../protocol/js/board/internals.js";
import { info } from "../../info.js";
import { FIELD_ERRORS, NEW_GAME, START } from "../../text/home.js";
import { clockError, findOutOfRangeField, startsRatedGame } from "./game-rules.js";
import { parseStartPosition, rulesOfRecord } from "./start-position.js";

/** @import { Rules, RulesSpec, Turns, UndoRule } from "../../../../protocol/js/types.js" */
/** @import { FieldError } from "../../ui/fields.js" */

/**
 * The custom rules' fields. Numbers are kept as the text that was typed.
 * @typedef {Record<"rows" | "cols" | "win_length" | "players" | "marks_per_turn", string> & {
 *   turns: Turns, undo: UndoRule, gravity: boolean, overline: boolean,
 *   renju: boolean, swap2: boolean, start: string,
 *   teams: string, sides: Record<number, string>,
 * }} CustomRules `sides` maps a seat to its team, where the user picked one.
 */
/** @typedef {typeof import("./choices.js").BLANK_DRAFT} Draft */
/** @typedef {"invite" | "computer" | "match" | "challenge"} StartMode */

/** The usual board for renju, swap2 and `h8` notation. */
const GOMOKU = { rows: "15", cols: "15", win_length: "5" };

/**
 * Converts game rules to values for the custom rules form.
 * @param {Partial<Rules>} [rules]
 * @returns {CustomRules}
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
  start: (rules.start ?? []).map((cell) => cellName(/** @type {Rules} */ (rules), cell)).join(" "),
  teams: "",
  sides: {},
});

/** Parses the form's start position into cells, or an error. @param {CustomRules} custom */
export const startPosition = ({ start, rows, cols, marks_per_turn }) =>
  parseStartPosition(start, {
    rows: Number(rows),
    cols: Number(cols),
    marks_per_turn: Number(marks_per_turn),
  });

/**
 * Returns the fields that a start position implies: the rules of a record that names its board or game,
 * or else gomoku's.
 * @param {string} start
 * @returns {Partial<CustomRules>}
 */
function impliedFields(start) {
  const rules = rulesOfRecord(start);
  if (!rules) return GOMOKU;
  const { rows, cols, win_length, marks_per_turn, gravity, overline, renju } = customFrom(rules);
  return { rows, cols, win_length, marks_per_turn, gravity, overline, renju };
}

/**
 * Returns a corrected value for each field whose current value conflicts with renju or swap2.
 * @param {CustomRules} custom
 * @returns {Partial<Pick<CustomRules, keyof typeof FIELD_ERRORS.renju>>}
 */
function conflicts(custom) {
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
 * Returns the custom rules with one field changed. Turning on renju or swap2 corrects conflicting
 * fields. A start position that does not fit the default 3×3 switches to the game that it implies.
 * @param {CustomRules} before
 * @param {keyof CustomRules} name
 * @param {unknown} value
 * @returns {CustomRules}
 */
export function withField(before, name, value) {
  const custom = { ...before, [name]: value };
  if ((name === "renju" || name === "swap2") && value) return { ...custom, ...conflicts(custom) };
  const isTicTacToe = [custom.rows, custom.cols, custom.win_length].every((text) => text === "3");
  if (name !== "start" || !isTicTacToe || !startPosition(custom).startError) return custom;
  const enlarged = { ...custom, ...impliedFields(custom.start) };
  return startPosition(enlarged).startError ? custom : enlarged;
}

/**
 * Returns the minimum and maximum of each numeric field.
 * @param {CustomRules} custom
 */
export const fieldRanges = ({ rows, cols }) => ({
  rows: [1, info.max_edge ?? Infinity],
  cols: [1, info.max_edge ?? Infinity],
  win_length: [1, Math.max(Number(rows), Number(cols), 1)],
  players: [1, 64],
  marks_per_turn: [1, 8],
});

/**
 * Returns the team counts to offer: from 2 to one less than the number of players.
 * @param {CustomRules} custom
 */
export function teamCounts(custom) {
  const players = Math.min(Number(custom.players), fieldRanges(custom).players[1]);
  return Array.from({ length: Math.max(0, players - 2) }, (_, index) => index + 2);
}

/**
 * Returns each seat's team, or [] if there are no teams. By default, seats are assigned round-robin.
 * @param {CustomRules} custom
 */
export function teamBySeat(custom) {
  const count = Number(custom.teams);
  if (!teamCounts(custom).includes(count)) return [];
  return Array.from({ length: teamCounts(custom).length + 2 }, (_, index) => {
    const picked = Number(custom.sides[index + 1]);
    return picked <= count ? picked : (index % count) + 1;
  });
}

/** @param {CustomRules} custom */
function seatsByTeam(custom) {
  const sides = teamBySeat(custom);
  const seatsOnTeam = (/** @type {number} */ side) =>
    sides.flatMap((own, index) => (own === side ? [index + 1] : []));
  if (!sides.length) return null;
  return Array.from({ length: Number(custom.teams) }, (_, index) => seatsOnTeam(index + 1));
}

/** Returns an error if a numeric field is out of range. @param {CustomRules} custom */
export const numberError = (custom) => findOutOfRangeField(fieldRanges(custom), custom, true);

/** @param {CustomRules} custom */
function ruleClashError(custom) {
  const [field] = /** @type {(keyof typeof FIELD_ERRORS.renju)[]} */ (
    Object.keys(conflicts(custom))
  );
  return field && { field, text: FIELD_ERRORS[custom.renju ? "renju" : "swap2"][field] };
}

/**
 * Returns the first error in the new game form's values, if there is one.
 * @param {Omit<Draft, "level">} draft
 * @param {CustomRules} custom
 * @param {StartMode} start
 * @returns {FieldError | undefined}
 */
export function validateDraft(draft, custom, start) {
  if (draft.game !== "custom") return clockError(draft);
  const rated = startsRatedGame(draft, start);
  const isFree = custom.turns === "free";
  const empty = seatsByTeam(custom)?.findIndex((team) => !team[0]);
  const { cells, startError } = startPosition(custom);
  /** @type {[unknown, string, string | undefined][]} */
  const checks = [
    [startError, "start", startError],
    [cells.length && custom.swap2, "start", START.noOpening],
    [cells.length && isFree, "turns", START.needsTurns],
    [cells.length && seatsByTeam(custom), "teams", START.noTeams],
    [(empty ?? -1) >= 0, "teams", NEW_GAME.emptyTeam((empty ?? 0) + 1)],
    [isFree && Number(custom.marks_per_turn) > 1, "turns", NEW_GAME.marksNeedTurns],
    [isFree && start === "match", "turns", NEW_GAME.matchNeedsTurns],
    [isFree && rated, "turns", NEW_GAME.ratedNeedsTurns],
    [cells.length && rated, "start", START.notRated],
    [rated && Number(custom.players) < 2, "players", NEW_GAME.ratedNeedsPlayers],
    [rated && custom.undo !== "off", "undo", NEW_GAME.ratedNeedsNoUndo],
    [isFree && draft.clock, "turns", NEW_GAME.clockNeedsTurns],
    [start === "computer" && Number(custom.players) < 2, "players", NEW_GAME.computerNeedsPlayers],
    [
      start === "challenge" && Number(custom.players) < 2,
      "players",
      NEW_GAME.challengeNeedsPlayers,
    ],
  ];
  const [, field, text = ""] = checks.find(([fails]) => fails) ?? [];
  const combinationError = field ? { field, text } : undefined;
  return numberError(custom) ?? ruleClashError(custom) ?? combinationError ?? clockError(draft);
}

/**
 * Converts the custom rules form's values to the rules to send to the server.
 * @param {CustomRules} custom
 * @returns {RulesSpec}
 */
export function customRules(custom) {
  const { turns, undo, gravity, overline, renju, swap2 } = custom;
  const numbers = Object.keys(fieldRanges(custom)).map((field) => [
    field,
    Number(custom[/** @type {keyof CustomRules} */ (field)]),
  ]);
  const { cells } = startPosition(custom);
  return {
    ...Object.fromEntries(numbers),
    turns,
    undo,
    gravity,
    teams: seatsByTeam(custom),
    // Omit `overline` (whether six or more in a row wins) for renju, which has its own rule for that.
    ...(renju ? { renju } : { overline }),
    ...(swap2 && { opening: "swap2" }),
    ...(cells.length && { start: cells }),
  };
}

/**
 * Returns the custom rules that the form shows: those last edited, or else those of the preset last chosen.
 * @param {Draft} draft
 * @param {string} lastPreset
 * @returns {CustomRules}
 */
export function currentCustomRules(draft, lastPreset) {
  // Rules stored by an earlier release may lack some fields.
  if (draft.custom) return { ...customFrom(), ...draft.custom };
  return customFrom({ ...info.presets?.[lastPreset], ...(draft.isRated && { undo: "off" }) });
}
