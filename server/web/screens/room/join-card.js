// The card that lets a spectator take a new seat, or return to their own.

import { hasOpenSeat, seatName, seatOf } from "../../../../protocol/js/board/internals.js";
import { RequestError } from "../../../../protocol/js/inarow.js";
import { isWatchOnly } from "../../app/identity.js";
import { ENTER_ROOM } from "../../app/navigation.js";
import { isStillHeld, saveName, savedName, seatsIn, siteUser } from "../../app/storage.js";
import { join, resume } from "../../app/visit.js";
import { info } from "../../info.js";
import { JOIN_CARD, MEMBERS_ONLY } from "../../text/general.js";
import { button } from "../../ui/button.js";
import { nameField } from "../../ui/fields.js";
import { html } from "../../ui/lit.js";
import { isRunning, once } from "../../ui/once.js";

/** @import { RoomContext } from "./context.js" */

/**
 * @param {RoomContext} room
 * @param {() => unknown} dismiss
 */
export function joinCard({ client: spectator, state, navigation, code }, dismiss) {
  let storedSeats = seatsIn(code());
  const own = () => seatOf(state, spectator.player);
  /** The seats that can be resumed: by a stored token, or by the player's credential. */
  const ownSeats = () => {
    const seats = [...storedSeats.filter((seat) => isStillHeld(seat, state)), own()];
    return [...new Set(seats.flatMap((taken) => taken?.seat ?? []))];
  };
  // A second seat would be anonymous, which rated games and servers that require a JWT refuse.
  const mayJoin = () =>
    hasOpenSeat(state) && !isWatchOnly() && !(own() && (info.require_jwt || state.rules.rated));
  // A second tab is a second player, so do not prefill the first player's name.
  let name = ownSeats().length ? "" : savedName();

  const takeSeat = () => {
    if (!ownSeats().length) saveName(name);
    const isAnonymous = Boolean(own());
    return navigation.enter((client) => join(client, { room: code(), name }), { isAnonymous });
  };
  const resumeSeat = (/** @type {number} */ seat) =>
    navigation.enter(async (client) => {
      const known = storedSeats.find((taken) => taken.seat === seat);
      if (known && (await resume(client, known))) return;
      storedSeats = seatsIn(code());
      if (own()?.seat === seat) return join(client, { room: code() });
      throw new RequestError({ code: "bad_token", message: "the seat was freed" });
    });
  const change = (/** @type {string} */ typed) => (name = typed);

  return {
    isOpen: () => hasOpenSeat(state) || ownSeats().length > 0,
    view: () => html`
      <h2>
        ${mayJoin() ? JOIN_CARD.open : ownSeats().length ? JOIN_CARD.resumable : MEMBERS_ONLY.title}
      </h2>
      ${mayJoin() || ownSeats().length ? null : html`<p>${MEMBERS_ONLY.detail}</p>`}
      ${
        mayJoin()
          ? html`
              <form class="stack" @submit=${once(ENTER_ROOM, takeSeat)}>
                ${siteUser()?.name && !own() ? null : nameField({ value: name, change })}
                <button class="primary" aria-disabled=${isRunning(ENTER_ROOM)}>
                  ${JOIN_CARD.join}
                </button>
              </form>
            `
          : null
      }
      ${ownSeats().map((seat) =>
        button(JOIN_CARD.resume(seatName(state, seat)), () => resumeSeat(seat), {
          key: ENTER_ROOM,
        }),
      )}
      ${button(JOIN_CARD.watch, dismiss, { classes: "borderless" })}
    `,
  };
}
