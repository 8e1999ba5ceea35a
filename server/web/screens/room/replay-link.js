// The dialog with the lasting link to a finished game.

import { REPLAY } from "../../text/words.js";
import { closeButton, openDialog } from "../../ui/dialog.js";
import { linkField, pageLink } from "../../ui/link.js";
import { html } from "../../ui/lit.js";

/** @import { Room } from "./context.js" */

/**
 * @param {string} id
 * @param {Room} [room] The one in which the game has just been played.
 */
export function openReplayLink(id, room) {
  const query = `?game=${id}`;
  openDialog({
    title: REPLAY.shareTitle,
    applies: () => !room || room.state.game_id === id,
    body: () => html`
      <p class="muted">${REPLAY.shareDetail}</p>
      ${linkField("replay-link", REPLAY.link, new URL(query, location.href).href)}
      <div class="buttons">
        ${room && pageLink(REPLAY.open, query, room.navigation, { look: "button" })}
        ${closeButton()}
      </div>
    `,
  });
}
