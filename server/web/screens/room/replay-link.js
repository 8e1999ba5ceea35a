// The dialog with the permanent link to a finished game.

import { REPLAY } from "../../text/general.js";
import { closeButton, openDialog } from "../../ui/dialog.js";
import { linkField, pageLink } from "../../ui/link.js";
import { html } from "../../ui/lit.js";

/** @import { RoomContext } from "./context.js" */

/**
 * @param {string} id
 * @param {RoomContext} [room] The room in which the game was just played.
 */
export function openReplayLink(id, room) {
  const query = `?game=${id}`;
  openDialog({
    title: REPLAY.shareTitle,
    isRelevant: () => !room || room.state.game_id === id,
    body: () => html`
      <p class="muted">${REPLAY.shareDetail}</p>
      ${linkField("replay-link", REPLAY.link, new URL(query, location.href).href)}
      <div class="buttons">
        ${room && pageLink(REPLAY.open, query, { classes: "button" })} ${closeButton()}
      </div>
    `,
  });
}
