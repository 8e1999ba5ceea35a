// Messages for the errors that only this page's requests can cause. The messages for errors in
// joining and playing are in `protocol/js/board/messages.js`.

import {
  explainError,
  formatWait,
  isCredentialError,
  joinSentences,
  translatable,
} from "../../../protocol/js/board/internals.js";
import { ERROR_SCREENS } from "./general.js";

/** @import { Problem } from "../../../protocol/js/board/internals.js" */
/** @import { Why } from "../../../protocol/js/types.js" */
/** @import { ErrorText } from "./general.js" */

export const ERRORS = {
  /** @type {Partial<Record<Problem["code"], string>>} */
  byCode: {
    not_found: "The server has no record of that.",
    conflict: "That contradicts something that was done before.",
  },
  /** @type {Partial<Record<Why, string>>} */
  byCause: {
    too_much_chat: "That’s a lot of messages. Wait a moment before the next.",
    chat_off: "This server has no chat.",
    not_yours: "That belongs to another player.",
    does_not_fit: "That format can’t hold this game.",
    too_many_tournaments: "You have five unfinished tournaments. End one of them first.",
    tournament_full: "This tournament is full.",
    tournament_started: "This tournament has already started.",
    tournament_finished: "This tournament is over.",
    too_few_entrants: "A tournament needs at least two players.",
    removed: "You were removed from this tournament.",
    name_taken: "Another player has that name.",
    not_met: "You can challenge only people whom you have met in a game or a tournament.",
    blocked: "This player is not taking challenges from you.",
    too_many_challenges: "That’s a lot of challenges. Wait for an answer, or cancel one of them.",
    series_full: "This series is full. Organise a new tournament from the home screen.",
  },
  /** @param {string} wait */
  walkouts: (wait) => `You keep leaving rated games early. Wait ${wait} for your next rated match.`,
};

/** @param {Problem & {retryAfterMs?: number | null}} problem */
export function errorMessage(problem) {
  if (problem.why === "too_many_walkouts")
    return ERRORS.walkouts(formatWait(problem.retryAfterMs ?? 0));
  return (
    (problem.why && ERRORS.byCause[problem.why]) ??
    explainError(problem, ERRORS.byCode[problem.code])
  );
}

/** Returns the words of the screen that explains an error. @type {(problem: Problem) => ErrorText} */
export function errorScreenText(problem) {
  const { banned, signedOut, elsewhere, closed, freed, failed } = ERROR_SCREENS;
  if (problem.why === "banned") return banned;
  if (isCredentialError(problem))
    return { ...signedOut, detail: joinSentences([errorMessage(problem), signedOut.detail]) };
  /** @type {Record<string, ErrorText>} Keyed by error code or WebSocket close code. */
  const known = { 4001: elsewhere, 4002: closed, no_such_room: closed, bad_token: freed };
  return known[problem.code] ?? { ...failed, detail: errorMessage(problem) };
}

translatable({ ERRORS });
