// The way from watching to playing: a new seat, or one that is the player's already.

import { hasOpenSeat, nameOf, seatOf } from "../../../../protocol/js/board/internals.js";
import { RequestError } from "../../../../protocol/js/inarow.js";
import { mayOnlyWatch } from "../../app/identity.js";
import { isStillHeld, saveName, savedName, seatsIn, siteUser } from "../../app/memory.js";
import { ENTERING } from "../../app/navigation.js";
import { join, resume } from "../../app/visit.js";
import { info } from "../../info.js";
import { DOOR, MEMBERS_ONLY } from "../../text/words.js";
import { button } from "../../ui/button.js";
import { nameField } from "../../ui/fields.js";
import { html } from "../../ui/lit.js";
import { isRunning, once } from "../../ui/once.js";

/** @import { Room } from "./context.js" */

/**
 * @param {Room} room
 * @param {() => unknown} dismiss
 */
export function door({ client: watcher, state, navigation, code }, dismiss) {
  let mine = seatsIn(code());
  const own = () => seatOf(state, watcher.player);
  /** The seats to go back to. The player's own is to be had without a token. */
  const held = () => {
    const seats = [...mine.filter((seat) => isStillHeld(seat, state)), own()];
    return [...new Set(seats.flatMap((taken) => taken?.seat ?? []))];
  };
  // A player has one seat in a room, so a second is nobody's, which not every server or game allows.
  const maySit = () =>
    hasOpenSeat(state) && !mayOnlyWatch() && !(own() && (info.require_jwt || state.rules.rated));
  // A second tab is a second player, who should not take the first one's name.
  let name = held().length ? "" : savedName();

  const sitDown = () => {
    if (!held().length) saveName(name);
    const isNobody = Boolean(own());
    return navigation.enter((client) => join(client, { room: code(), name }), { isNobody });
  };
  const comeBack = (/** @type {number} */ seat) =>
    navigation.enter(async (client) => {
      const known = mine.find((taken) => taken.seat === seat);
      if (known && (await resume(client, known))) return;
      mine = seatsIn(code());
      if (own()?.seat === seat) return join(client, { room: code() });
      throw new RequestError({ code: "bad_token", message: "the seat was freed" });
    });
  const change = (/** @type {string} */ typed) => (name = typed);

  return {
    isOpen: () => hasOpenSeat(state) || held().length > 0,
    view: () => html`
      <h2>${maySit() ? DOOR.open : held().length ? DOOR.held : MEMBERS_ONLY.title}</h2>
      ${maySit() || held().length ? null : html`<p>${MEMBERS_ONLY.detail}</p>`}
      ${
        maySit()
          ? html`
              <form @submit=${once(ENTERING, sitDown)}>
                ${siteUser()?.name && !own() ? null : nameField({ value: name, change })}
                <button class="primary" aria-disabled=${isRunning(ENTERING)}>${DOOR.join}</button>
              </form>
            `
          : null
      }
      ${held().map((seat) =>
        button(DOOR.resume(nameOf(state, seat)), () => comeBack(seat), { key: ENTERING }),
      )}
      ${button(DOOR.watch, dismiss, { look: "bare" })}
    `,
  };
}
