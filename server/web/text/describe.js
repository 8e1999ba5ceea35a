// Formats rules, dates and durations as text.

import { DAY_MS, HOUR_MS, formatCount } from "../../../protocol/js/board/internals.js";
import { info } from "../info.js";
import { GAMES } from "./general.js";
import { SYSTEMS, TOURNAMENT } from "./tournaments.js";

/** @import { Rules, TimeControl, Tournament } from "../../../protocol/js/types.js" */

const MINUTE_MS = 60_000;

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
  if (ms && ms % DAY_MS === 0) return formatCount(ms / DAY_MS, "day");
  if (ms && ms % HOUR_MS === 0) return `${ms / HOUR_MS} h`;
  return unit === "s" ? `${ms / 1000} s` : `${+(ms / MINUTE_MS).toFixed(2)} min`;
}

/** @param {TimeControl} clock */
export function describeClock({ initial_ms, increment_ms = 0, turn_ms }) {
  const turn = turn_ms && formatSetTime(turn_ms, turn_ms > 2 * MINUTE_MS ? "min" : "s");
  if (!initial_ms) return `${turn} a move`;
  const whole = `${formatSetTime(initial_ms, "min")} + ${formatSetTime(increment_ms, "s")}`;
  return turn ? `${whole} · at most ${turn} a turn` : whole;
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
  const [rows, cols] = [rules.rows, rules.cols].map((length) => length.toLocaleString("en"));
  const line = `${rules.overline ? "" : "Exactly "}${rules.win_length} in a row`;
  const board = [
    `${rules.renju ? GAMES.renju.name : line} on ${cols}×${rows}`,
    rules.gravity && "marks fall",
    rules.marks_per_turn > 1 && `${rules.marks_per_turn} marks a turn`,
  ];
  return [
    ...(known ? [GAMES[known].name] : board),
    rules.opening && !exact && `${rules.opening} opening`,
    rules.start && `starts from ${formatCount(rules.start.length, "mark")}`,
    rules.players > 2 && `${rules.players} players`,
    rules.teams && rules.teams.length > 1 && `${rules.teams.length} teams`,
    rules.turns === "free" && "no turns",
    rules.clock && describeClock(rules.clock),
    rules.rated && "rated",
  ]
    .filter(Boolean)
    .join(" · ");
}

/** @param {Tournament} tournament */
export function describeTournament({ settings, state, round_count, rounds: played }) {
  const { system, rounds, games_per_pairing, rules } = settings;
  // Before the start, show the planned number of rounds, because `round_count` changes as players enter.
  const open = (rounds ?? 0) * games_per_pairing;
  const count = { open, running: round_count, finished: played.length }[state];
  const hasEndedEarly = state === "finished" && count < round_count;
  return [
    SYSTEMS[system],
    count && (hasEndedEarly ? TOURNAMENT.endedEarly(count, round_count) : TOURNAMENT.rounds(count)),
    games_per_pairing > 1 && TOURNAMENT.twoGames,
    describeRules(rules),
  ]
    .filter(Boolean)
    .join(" · ");
}

/** @param {number} at */
export const formatDate = (at) =>
  new Date(at).toLocaleDateString(undefined, { dateStyle: "medium" });

/** @param {number} at */
export const formatDateTime = (at) =>
  new Date(at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** Formats a start time with its weekday, such as "Fri, Jan 8, 7:00 PM". @param {number} at */
export const formatStart = (at) =>
  new Date(at).toLocaleString(undefined, {
    weekday: "short",
    year: new Date(at).getFullYear() === new Date().getFullYear() ? undefined : "numeric",
    month: "short",
    day: "numeric",
    hour: "numeric",
    minute: "2-digit",
  });

/**
 * Formats a duration, rounded up, such as "90 s", "45 min", "5 h 30 min" or "2 days 5 h".
 * @param {number} ms
 */
export function formatWait(ms) {
  const [seconds, minutes, hours] = [1000, MINUTE_MS, HOUR_MS].map((unit) => Math.ceil(ms / unit));
  if (seconds <= 120) return `${seconds} s`;
  if (minutes < 120) return `${minutes} min`;
  /** @type {(count: number, unit: string) => string} */
  const rest = (count, unit) => (count ? ` ${count} ${unit}` : "");
  if (minutes < 24 * 60) return `${Math.floor(minutes / 60)} h${rest(minutes % 60, "min")}`;
  return `${formatCount(Math.floor(hours / 24), "day")}${rest(hours % 24, "h")}`;
}

/** Formats the time left of a wait as 9:05, in whole seconds. @param {number} ms */
export const formatCountdown = (ms) => formatClock(Math.ceil(ms / 1000) * 1000).replace(/\.0$/, "");

/** Formats time left as 1:02:03, 2:03 or 0:03.4. @param {number} ms */
export function formatClock(ms) {
  if (ms < 10_000) return `0:0${(Math.floor(ms / 100) / 10).toFixed(1)}`;
  const [hours, minutes, seconds] = [ms / 3_600_000, (ms / 60_000) % 60, (ms / 1000) % 60].map(
    Math.floor,
  );
  const twoDigits = (/** @type {number} */ number) => String(number).padStart(2, "0");
  return `${hours ? `${hours}:${twoDigits(minutes)}` : minutes}:${twoDigits(seconds)}`;
}
