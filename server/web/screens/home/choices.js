// What the new game form offers: its first values, and the clocks.

import { DAY_MS } from "../../../../protocol/js/board/format.js";

/** @import { BotLevel, TimeControl } from "../../../../protocol/js/types.js" */
/** @import { CustomRules, Draft } from "./draft.js" */

/** The initial values of the new game form. */
export const BLANK_DRAFT = {
  game: "tic-tac-toe",
  /** The custom rules. Null until the user edits them; until then the form shows the last chosen preset. */
  custom: /** @type {CustomRules | null} */ (null),
  /** The chosen clock: "" for none, "other" for typed values, or one of `CLOCKS` or `SLOW_CLOCKS`. */
  clock: "",
  minutes: "10",
  seconds: "5",
  level: /** @type {BotLevel} */ ("medium"),
  isRated: false,
  isPublic: false,
};

/** Minutes each, plus the seconds gained a turn. */
export const CLOCKS = ["1+1", "3+2", "5+3", "15+10"];

/** Days a move. */
export const SLOW_CLOCKS = ["1d", "3d", "7d"];

export const WEEK_MS = 7 * DAY_MS;

export const CLOCK_RANGES = { minutes: [0.05, WEEK_MS / 60_000], seconds: [0, WEEK_MS / 1000] };

/**
 * Converts the form's time control to milliseconds.
 * @param {string} choice One of `CLOCKS` or `SLOW_CLOCKS`, or `other` for the numbers that were typed.
 * @param {Pick<Draft, "minutes" | "seconds">} typed
 * @returns {TimeControl}
 */
export function clockOf(choice, typed) {
  if (choice.endsWith("d")) return { turn_ms: parseInt(choice) * DAY_MS };
  const [minutes, seconds] =
    choice === "other" ? [typed.minutes, typed.seconds] : choice.split("+");
  return {
    initial_ms: Math.round(Number(minutes) * 60_000),
    increment_ms: Math.round(Number(seconds) * 1000),
  };
}
