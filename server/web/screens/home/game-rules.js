// Adds the new game form's clock and rating to a board's rules.

import { HOUR_MS } from "../../../../protocol/js/board/internals.js";
import { info } from "../../info.js";
import { NEW_GAME, describeRange } from "../../text/home.js";
import { CLOCK_RANGES, WEEK_MS, clockOf } from "./choices.js";

/** @import { RulesSpec, TimeControl } from "../../../../protocol/js/types.js" */
/** @import { Draft, StartMode } from "./draft.js" */

/** The clock for a rated game or a quick match if none is chosen, so that an opponent cannot stall. */
const DEFAULT_CLOCK = "5+3";
const FIRST_TURN_LIMIT_MS = 30_000;
/** The first turn's limit in swap2. It is longer, as the player reads instructions and places three marks. */
const FIRST_SWAP2_TURN_MS = 90_000;

/**
 * @param {Record<string, number[]>} ranges
 * @param {Record<string, unknown>} values
 * @param {boolean} isWhole
 */
export function findOutOfRangeField(ranges, values, isWhole) {
  for (const [field, [min, max]] of Object.entries(ranges)) {
    const number = values[field] === "" ? NaN : Number(values[field]);
    if (number >= min && number <= max && (!isWhole || Number.isInteger(number))) continue;
    const label = NEW_GAME.fields[/** @type {keyof typeof NEW_GAME.fields} */ (field)];
    return { field, text: describeRange(label, min, max, isWhole) };
  }
}

/** Checks a typed time control's range. @param {Pick<Draft, "clock" | "minutes" | "seconds">} draft */
export const clockError = (draft) =>
  draft.clock === "other" ? findOutOfRangeField(CLOCK_RANGES, draft, false) : undefined;

/** @type {(draft: Pick<Draft, "isRated">, start: StartMode) => boolean} */
export const startsRatedGame = (draft, start) => draft.isRated && start !== "computer";

/** Returns the rule that lets a player stay away for a week, unless the server allows that anyway. */
const weekOfGrace = () => ((info.away_grace_ms ?? 0) < WEEK_MS ? { away_grace_ms: WEEK_MS } : {});

/**
 * Returns the rules that go with a clock.
 * @param {TimeControl} clock
 * @param {boolean} isSwap2
 * @returns {RulesSpec}
 */
function timedRules(clock, isSwap2) {
  if (!clock.initial_ms) return { clock };
  // First moves have a separate time limit, so a player who misses the start loses no time from their clock.
  const longest = Math.max(clock.initial_ms, clock.increment_ms ?? 0);
  if (longest < HOUR_MS)
    return {
      clock: { ...clock, first_turn_ms: isSwap2 ? FIRST_SWAP2_TURN_MS : FIRST_TURN_LIMIT_MS },
    };
  // With hours on the clock, people come and go between moves.
  return { clock: { ...clock, first_turn_ms: longest }, wait_for_all: false, ...weekOfGrace() };
}

/** @type {(draft: Draft) => RulesSpec} */
export const presetOf = ({ game }) => ({ preset: /** @type {RulesSpec["preset"]} */ (game) });

/**
 * @param {RulesSpec} board A preset, or custom rules.
 * @param {Draft} draft A draft that has passed validation.
 * @param {StartMode} start
 * @returns {RulesSpec}
 */
export function completeRules(board, draft, start) {
  const rated = startsRatedGame(draft, start);
  const rating = rated && /** @type {const} */ ({ rated, undo: "off" });
  // Bots ask for the server's `quick_rules` too, so they meet whoever chose no clock.
  const quickRules = start === "match" && !draft.clock && info.quick_rules?.[draft.game];
  if (quickRules) return { ...quickRules, ...rating };
  const choice = draft.clock || (start === "match" || rated ? DEFAULT_CLOCK : "");
  if (!choice) return { ...board, ...((board.players ?? 2) === 2 && weekOfGrace()) };
  const isSwap2 = board.opening === "swap2" || board.preset === "gomoku-swap2";
  return { ...board, ...timedRules(clockOf(choice, draft), isSwap2), ...rating };
}
