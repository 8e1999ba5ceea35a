// Freeing the seat of a bot or of an absent player, between games.

import { isolated, takenSeats } from "../../../../protocol/js/board/internals.js";
import { roughly } from "../../text/describe.js";
import { PLAYERS } from "../../text/words.js";
import { button } from "../../ui/button.js";
import { html } from "../../ui/lit.js";
import { toast } from "../../ui/notices.js";

/** @import { SeatState } from "../../../../protocol/js/types.js" */
/** @import { Room } from "./context.js" */

/**
 * Waits for a request about an absent player. If it is too early, says how long they have left.
 * @param {Promise<void>} request
 * @param {string} name
 */
export const mindingGrace = (request, name) =>
  request.catch((error) => {
    if (error.why !== "in_grace") throw error;
    toast(PLAYERS.inGrace(isolated(name), roughly(error.retryAfterMs)));
  });

/** @param {Room} room */
export function removalsView({ client, state }) {
  if (!client.seat || state.hosted || state.status.state === "playing") return null;
  const row = (/** @type {SeatState} */ { seat, name, online }) => html`
    <div class="removal">
      <p class="name">
        <bdi>${name}</bdi> <span class="muted">${online ? "" : PLAYERS.offline}</span>
      </p>
      ${button(PLAYERS.remove, () => mindingGrace(client.unseat(seat), name), {
        key: PLAYERS.remove,
        name: PLAYERS.removeWho(name),
      })}
    </div>
  `;
  return takenSeats(state)
    .filter(({ online, bot }) => bot || !online)
    .map(row);
}
