// Says when the server will end a room, once that is near enough to matter.

import { serverNow } from "../../app/server.js";
import { describeMoment, roughly } from "../../text/describe.js";
import { EXPIRY } from "../../text/words.js";
import { every, redraw } from "../../ui/redraw.js";

/** @import { Room } from "./context.js" */
/** @import { Prompt } from "./prompts.js" */

const HOUR_MS = 3_600_000;
/** A warning that was dismissed comes back as each of these is passed. */
const STEPS_MS = [24 * HOUR_MS, HOUR_MS, 300_000];
const CHECK_MS = 1000;

/**
 * @param {Room} room
 * @returns {() => Prompt[]}
 */
export function expiryPrompt({ client, state, signal }) {
  let dismissedStep = -1;
  every(CHECK_MS, signal, () => state.expires_at && redraw());

  return () => {
    if (!state.expires_at) return [];
    const left = Math.max(1, state.expires_at - serverNow());
    const isPlaying = state.status.state === "playing";
    const clocks = (isPlaying && client.clocks()) || [];
    const step = STEPS_MS.filter((ms) => left <= ms).length;
    const isNear = step > 0 || left < clocks.reduce((sum, ms) => sum + ms, 0);
    if (!isNear || step <= dismissedStep) return [];
    const when =
      left > HOUR_MS ? EXPIRY.at(describeMoment(state.expires_at)) : EXPIRY.in(roughly(left));
    const seen = { label: EXPIRY.seen, act: () => (dismissedStep = step) };
    return [{ key: "expiry", text: EXPIRY.warning(when, isPlaying), answers: [seen] }];
  };
}
