// The card shown over the board for inviting players, joining, or waiting for a match.

import { hasOpenSeat } from "../../../../protocol/js/board/internals.js";
import { PAGE, ROOM } from "../../text/general.js";
import { button } from "../../ui/button.js";
import { clickGuard } from "../../ui/click-guard.js";
import { html } from "../../ui/lit.js";
import { invitation } from "./invite.js";
import { joinCard } from "./join-card.js";
import { removableSeatsView } from "./remove-player.js";

/** @import { RoomContext } from "./context.js" */

/** @param {RoomContext} room */
export function cards(room) {
  const { client, state } = room;
  const join = joinCard(room, () => (isOpened = false));
  const inviteView = invitation(room);
  /**
   * Whether an optional card is open: at first for a spectator who can join, and later on request.
   * @type {boolean}
   */
  let isOpened = !client.seat && join.isOpen();
  const isNew = clickGuard();
  const isWaiting = () => state.status.state === "waiting";
  const isOptional = () => (client.seat ? hasOpenSeat(state) && !isWaiting() : join.isOpen());

  function content() {
    isOpened &&= isOptional();
    if (!client.seat) return isOpened ? join.view() : null;
    if (room.isSearching())
      return html`<div class="searching" aria-hidden="true"><i></i><i></i><i></i></div>
        <p>${ROOM.searchingDetail}</p>`;
    if (isWaiting() && hasOpenSeat(state)) return [inviteView(), removableSeatsView(room)];
    if (isWaiting()) return state.reserved.length ? removableSeatsView(room) : null;
    return isOpened ? [inviteView(), button(PAGE.close, () => (isOpened = false))] : null;
  }

  return {
    view() {
      const body = content();
      // Block clicks on the board just after a card or the previous screen has gone.
      if (isNew(body ? "card" : "board") && !body) return html`<div class="click-guard"></div>`;
      return body && html`<div class="over-board"><div class="card">${body}</div></div>`;
    },
    openButton: () =>
      isOptional() &&
      !isOpened &&
      button(client.seat ? ROOM.invite : ROOM.join, () => (isOpened = true), {
        icon: "person",
        classes: "primary",
      }),
  };
}
