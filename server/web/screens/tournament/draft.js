// Validates the values of the tournament form, and converts them to and from a tournament's settings.

import { info } from "../../info.js";
import { exactPreset } from "../../text/describe.js";
import { NEW_TOURNAMENT } from "../../text/tournaments.js";
import { CLOCKS, clockOf } from "../home/choices.js";
import { customFrom, customRules, validateDraft } from "../home/draft.js";

/** @import { PairingSystem, Preset, Tournament, TournamentRequest } from "../../../../protocol/js/types.js" */
/** @import { CustomRules } from "../home/draft.js" */
/** @typedef {typeof BLANK_DRAFT} Draft */

/** The initial values of the form. */
export const BLANK_DRAFT = {
  title: "",
  /** The start time as a `datetime-local` input holds it, or "" for none. */
  startsAt: "",
  /** Swap2 is the default because it gives neither player an advantage, as moving first otherwise does. */
  game: "gomoku-swap2",
  /** The custom rules. Null until the user chooses them. */
  custom: /** @type {CustomRules | null} */ (null),
  clock: "5+3",
  minutes: "10",
  seconds: "5",
  system: /** @type {PairingSystem} */ ("swiss"),
  rounds: "5",
  games: "1",
  /** The seconds that players have to join their game. `pause` is the seconds between rounds. */
  wait: "120",
  pause: "20",
  isRated: false,
  isPublic: false,
};

/**
 * Converts a time to the value of a `datetime-local` input, in the browser's time zone.
 * @param {number | null | undefined} at
 */
export function startInputOf(at) {
  if (!at) return "";
  const offsetMs = new Date(at).getTimezoneOffset() * 60_000;
  return new Date(at - offsetMs).toISOString().slice(0, "2000-01-01T00:00".length);
}

/** Converts the value of a `datetime-local` input to Unix milliseconds. @param {string} value */
export const startTimeOf = (value) => (value ? new Date(value).getTime() : null);

/**
 * Returns the first future time that has the same weekday and local time as `at`, and is later than `at`.
 * @param {number} at
 */
function nextWeekly(at) {
  const date = new Date(at);
  // Add days and not milliseconds, so that the hour stays the same when daylight saving begins or ends.
  do date.setDate(date.getDate() + 7);
  while (date.getTime() <= Date.now());
  return date.getTime();
}

/**
 * Returns the form's values for a tournament with the same settings as `previous`, a week later.
 * @param {Tournament} previous
 * @returns {Draft}
 */
export function draftAfter({ settings }) {
  const { rules, starts_at } = settings;
  const minutes = `${(rules.clock?.initial_ms ?? 0) / 60_000}`;
  const seconds = `${(rules.clock?.increment_ms ?? 0) / 1000}`;
  const preset = rules.start ? undefined : exactPreset(rules);
  return {
    title: settings.name,
    startsAt: startInputOf(starts_at && nextWeekly(starts_at)),
    game: preset ?? "custom",
    custom: preset ? null : customFrom(rules),
    clock: CLOCKS.find((choice) => choice === `${minutes}+${seconds}`) ?? "other",
    minutes,
    seconds,
    system: settings.system,
    rounds: `${settings.rounds ?? BLANK_DRAFT.rounds}`,
    games: `${settings.games_per_pairing}`,
    wait: `${settings.start_within_ms / 1000}`,
    pause: `${settings.break_ms / 1000}`,
    isRated: Boolean(rules.rated),
    isPublic: settings.public,
  };
}

/** @param {string} title */
export const titleError = (title) =>
  title.trim() ? undefined : { field: "title", text: NEW_TOURNAMENT.unnamed };

/** @param {string} startsAt */
export const pastStartError = (startsAt) =>
  (startTimeOf(startsAt) ?? Infinity) > Date.now()
    ? undefined
    : { field: "startsAt", text: NEW_TOURNAMENT.pastStart };

/** Returns the first error in the form's values, if there is one. @param {Draft} draft */
export const draftError = (draft) =>
  titleError(draft.title) ??
  pastStartError(draft.startsAt) ??
  validateDraft(draft, { ...(draft.custom ?? customFrom()), undo: "off" }, "invite");

/** @param {string} seconds */
export const millisecondsOf = (seconds) => Math.round(Number(seconds) * 1000);

/**
 * Converts the form's values to a request. The form sets no `first_turn_ms`, because exceeding that
 * limit aborts the game, and the opponent would then get no point.
 * @param {Draft} draft A draft that has passed validation.
 * @param {Tournament} [previous] The tournament to follow. Its limits on a turn, which the form lacks, are kept.
 * @returns {TournamentRequest}
 */
export const requestOf = (draft, previous) => ({
  name: draft.title.trim(),
  starts_at: startTimeOf(draft.startsAt),
  follows: previous?.id,
  system: draft.system,
  rounds: draft.system === "swiss" ? Number(draft.rounds) : null,
  rules: {
    ...(draft.game === "custom" && draft.custom
      ? customRules(draft.custom)
      : { preset: /** @type {Preset} */ (draft.game) }),
    clock: { ...previous?.settings.rules.clock, ...clockOf(draft.clock, draft) },
    rated: draft.isRated,
  },
  games_per_pairing: Number(draft.games),
  start_within_ms: millisecondsOf(draft.wait),
  break_ms: millisecondsOf(draft.pause),
  public: draft.isPublic && info.lobby !== false,
});
