// Formats rules, dates and durations as text.

import {
  DAY_MS,
  HOUR_MS,
  MINUTE_MS,
  formatNumber,
  plural,
} from "../../../protocol/js/board/format.js";
import { regionalLocale, translatable } from "../../../protocol/js/board/language.js";
import { DURATION } from "../../../protocol/js/board/messages.js";
import { info } from "../info.js";
import { GAMES } from "./general.js";

/** @import { Rules, TimeControl } from "../../../protocol/js/types.js" */

/** The items of a one-line summary of a game's rules, which are joined with " · ". */
export const SUMMARY = {
  /** @type {(length: number, size: string) => string} */
  line: (length, size) => `${length} in a row on ${size}`,
  /** @type {(length: number, size: string) => string} */
  exactLine: (length, size) => `Exactly ${length} in a row on ${size}`,
  /** @param {string} size */
  renju: (size) => `Renju on ${size}`,
  gravity: "marks fall",
  /** @param {number} count */
  marksPerTurn: (count) => plural(count, { one: "# mark a turn", other: "# marks a turn" }),
  /** @param {string} name Such as "swap2". */
  opening: (name) => `${name} opening`,
  /** @param {number} count */
  start: (count) => plural(count, { one: "starts from # mark", other: "starts from # marks" }),
  /** @param {number} count */
  players: (count) => plural(count, { one: "# player", other: "# players" }),
  /** @param {number} count */
  teams: (count) => plural(count, { one: "# team", other: "# teams" }),
  noTurns: "no turns",
  /** @param {string} time */
  perMove: (time) => `${time} a move`,
  /** @param {string} time */
  turnLimit: (time) => `at most ${time} a turn`,
  rated: "rated",
};

translatable({ SUMMARY });

/** @type {(keyof Rules)[]} */
const RULES_THAT_IDENTIFY_A_PRESET = [
  "rows",
  "cols",
  "win_length",
  "overline",
  "gravity",
  "marks_per_turn",
  "renju",
  "opening",
];

/** Returns the names of the presets that both the server and this page support, in display order. */
export const presetNames = () => Object.keys(GAMES).filter((name) => info.presets?.[name]);

/**
 * Formats a time that the rules set: in days or hours if it is a whole number of them, or else in `unit`.
 * @param {number} ms
 * @param {"min" | "s"} unit
 */
function formatSetTime(ms, unit) {
  if (ms && ms % DAY_MS === 0) return DURATION.days(ms / DAY_MS);
  if (ms && ms % HOUR_MS === 0) return DURATION.hours(ms / HOUR_MS);
  return unit === "s"
    ? DURATION.seconds(ms / 1000)
    : DURATION.minutes(+(ms / MINUTE_MS).toFixed(2));
}

/** @param {TimeControl} clock */
export function describeClock({ initial_ms, increment_ms = 0, turn_ms }) {
  const turn = turn_ms ? formatSetTime(turn_ms, turn_ms > 2 * MINUTE_MS ? "min" : "s") : "";
  if (!initial_ms) return SUMMARY.perMove(turn);
  const whole = `${formatSetTime(initial_ms, "min")} + ${formatSetTime(increment_ms, "s")}`;
  return turn ? `${whole} · ${SUMMARY.turnLimit(turn)}` : whole;
}

/**
 * Returns the name of the preset that has this board and opening, if there is one.
 * @param {Rules} rules
 */
export const exactPreset = (rules) =>
  presetNames().find((name) =>
    RULES_THAT_IDENTIFY_A_PRESET.every((key) => info.presets?.[name][key] === rules[key]),
  );

/** @param {Rules} rules */
export function describeRules(rules) {
  const exact = exactPreset(rules);
  const known = exact ?? exactPreset({ ...rules, opening: undefined });
  const size = `${formatNumber(rules.cols)}×${formatNumber(rules.rows)}`;
  const line = rules.overline ? SUMMARY.line : SUMMARY.exactLine;
  const board = [
    rules.renju ? SUMMARY.renju(size) : line(rules.win_length, size),
    rules.gravity && SUMMARY.gravity,
    rules.marks_per_turn > 1 && SUMMARY.marksPerTurn(rules.marks_per_turn),
  ];
  return [
    ...(known ? [GAMES[known].name] : board),
    rules.opening && !exact && SUMMARY.opening(rules.opening),
    rules.start && SUMMARY.start(rules.start.length),
    rules.players > 2 && SUMMARY.players(rules.players),
    rules.teams && rules.teams.length > 1 && SUMMARY.teams(rules.teams.length),
    rules.turns === "free" && SUMMARY.noTurns,
    rules.clock && describeClock(rules.clock),
    rules.rated && SUMMARY.rated,
  ]
    .filter(Boolean)
    .join(" · ");
}

/** @param {number} at */
export const formatDate = (at) =>
  new Date(at).toLocaleDateString(regionalLocale(), { dateStyle: "medium" });

/** @param {number} at */
export const formatDateTime = (at) =>
  new Date(at).toLocaleString(regionalLocale(), { dateStyle: "medium", timeStyle: "short" });

/** @param {number} at */
export const formatTime = (at) =>
  new Date(at).toLocaleTimeString(regionalLocale(), { timeStyle: "short" });

/** Formats a start time with its weekday, such as "Fri, Jan 8, 7:00 PM". @param {number} at */
export const formatStart = (at) =>
  new Date(at).toLocaleString(regionalLocale(), {
    weekday: "short",
    year: new Date(at).getFullYear() === new Date().getFullYear() ? undefined : "numeric",
    month: "short",
    day: "numeric",
    hour: "numeric",
    minute: "2-digit",
  });
