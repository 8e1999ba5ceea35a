// The card that lies over the board while there are seats to fill or to take.

import { hasOpenSeat } from "../../../../protocol/js/board/internals.js";
import { PAGE, ROOM } from "../../text/words.js";
import { button } from "../../ui/button.js";
import { html } from "../../ui/lit.js";
import { novelty } from "../../ui/novelty.js";
import { door } from "./door.js";
import { invitation } from "./invite.js";
import { removalsView } from "./removals.js";

/** @import { Room } from "./context.js" */

/** @param {Room} room */
export function cards(room) {
  const { client, state } = room;
  const [entrance, inviteView] = [door(room, () => (isWanted = false)), invitation(room)];
  /**
   * A card that someone can do without shows only on arriving, or when it is asked for.
   * @type {boolean}
   */
  let isWanted = !client.seat && entrance.isOpen();
  const isNew = novelty();
  const isWaiting = () => state.status.state === "waiting";
  const isOptional = () => (client.seat ? hasOpenSeat(state) && !isWaiting() : entrance.isOpen());

  function content() {
    isWanted &&= isOptional();
    if (!client.seat) return isWanted ? entrance.view() : null;
    if (room.isSearching())
      return html`<div class="searching" aria-hidden="true"><i></i><i></i><i></i></div>
        <p>${ROOM.searchingDetail}</p>`;
    if (isWaiting() && hasOpenSeat(state)) return [inviteView(), removalsView(room)];
    if (isWaiting()) return state.reserved?.length ? removalsView(room) : null;
    return isWanted ? [inviteView(), button(PAGE.close, () => (isWanted = false))] : null;
  }

  return {
    view() {
      const inside = content();
      // A press meant for the card, or for the screen before this one, must not reach the board.
      if (isNew(inside ? "card" : "board") && !inside) return html`<div class="shield"></div>`;
      return inside && html`<div class="over-board"><div class="card">${inside}</div></div>`;
    },
    opener: () =>
      isOptional() &&
      !isWanted &&
      button(client.seat ? ROOM.invite : ROOM.join, () => (isWanted = true), {
        icon: "person",
        look: "primary",
      }),
  };
}
