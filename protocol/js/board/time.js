// Writes the time that is left, and says when it is short.

import { DAY_MS, HOUR_MS, MINUTE_MS } from "./format.js";
import { isSlow } from "./game.js";
import { DURATION } from "./messages.js";

/** @import { Client } from "../client.js" */
/** @import { Rules, State } from "../types.js" */

/** A player with less time than this on their clock is warned. */
export const LOW_CLOCK_MS = 15_000;
/** The same for the limit on a turn, which starts again with each turn. */
export const LOW_TURN_MS = 5000;

/** Returns how often a countdown needs redrawing. @param {Rules} rules */
export const countdownIntervalMs = (rules) => (isSlow(rules) ? 1000 : 100);

/**
 * Returns the time in which the viewer must move, if it is short enough for a warning, and otherwise null.
 * @type {(client: Client, state: State) => number | null}
 */
export function shortTimeLeft(client, { status }) {
  if (status.state !== "playing" || !client.seat || status.turn !== client.seat) return null;
  const clockMs = client.clocks()?.[client.seat - 1] ?? Infinity;
  const turnMs = client.turnLeft() ?? Infinity;
  return clockMs < LOW_CLOCK_MS || turnMs < LOW_TURN_MS ? Math.min(clockMs, turnMs) : null;
}

/**
 * Returns the time left of a turn's limit that runs beside the clocks. If it is the only clock, the seat shows it.
 * @type {(client: Client, state: State) => number | null}
 */
export const turnLimitLeft = (client, { rules }) =>
  rules.clock?.initial_ms ? client.turnLeft() : null;

/** Whether a time is shown as days, hours or minutes. @type {(rules: Rules, ms: number) => boolean} */
export const isInWords = (rules, ms) => isSlow(rules) || ms >= DAY_MS;

/** @type {(rules: Rules, ms: number) => string} */
export const formatTimeLeft = (rules, ms) => (isInWords(rules, ms) ? formatWait : formatClock)(ms);

/**
 * Formats a duration, rounded up, such as "90 s", "45 min", "5 h 30 min" or "2 days 5 h".
 * @param {number} ms
 */
export function formatWait(ms) {
  const [seconds, minutes, hours] = [1000, MINUTE_MS, HOUR_MS].map((unit) => Math.ceil(ms / unit));
  if (seconds <= 120) return DURATION.seconds(seconds);
  if (minutes < 120) return DURATION.minutes(minutes);
  /** @type {(larger: string, rest: number, unit: (count: number) => string) => string} */
  const withRest = (larger, rest, unit) => (rest ? DURATION.both(larger, unit(rest)) : larger);
  if (minutes < 24 * 60)
    return withRest(DURATION.hours(Math.floor(minutes / 60)), minutes % 60, DURATION.minutes);
  return withRest(DURATION.days(Math.floor(hours / 24)), hours % 24, DURATION.hours);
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
