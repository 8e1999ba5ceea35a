// Buttons that remove a bot or an offline player from their seat, between games.

import {
  PLAYERS,
  formatWait,
  nameInText,
  takenSeats,
} from "../../../../protocol/js/board/internals.js";
import { button } from "../../ui/button.js";
import { toast } from "../../ui/notices.js";
import { html } from "../../vendor/lit-html/lit-html.js";
import { playerName } from "../player-name.js";

/** @import { SeatState } from "../../../../protocol/js/types.js" */
/** @import { RoomContext } from "./room.js" */

/**
 * Awaits a request to remove an offline player. If they still have time to return, shows how much time.
 * @param {Promise<void>} request
 * @param {string} name
 */
const reportGracePeriod = (request, name) =>
  request.catch((error) => {
    if (error.why !== "in_grace") throw error;
    toast(PLAYERS.inGrace(nameInText(name), formatWait(error.retryAfterMs)));
  });

/** Lists bots and offline players, each with a Remove button. @param {RoomContext} room */
export function removableSeatsView({ client, state }) {
  if (!client.seat || state.hosted || state.status.state === "playing") return null;
  const removablePlayerView = (/** @type {SeatState} */ { seat, player, name, online }) => html`
    <div class="removal row">
      ${playerName({ player, name })}
      <span class="muted">${online ? "" : PLAYERS.offline}</span>
      ${button(PLAYERS.remove, () => reportGracePeriod(client.unseat(seat), name), {
        key: PLAYERS.remove,
        name: `${PLAYERS.remove}: ${nameInText(name)}`,
      })}
    </div>
  `;
  return takenSeats(state)
    .filter(({ online, bot, invited }) => bot || !(online || invited))
    .map(removablePlayerView);
}
