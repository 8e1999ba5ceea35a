// The operator's list of rooms, with their players and addresses.

import { formatList, localName, nameInText } from "../../../../protocol/js/board/internals.js";
import { parseRoomCode, routeTo } from "../../app/routes.js";
import { PLAYER_ADMIN, ROOMS } from "../../text/admin.js";
import { describeRules } from "../../text/describe.js";
import { html } from "../../vendor/lit-html/lit-html.js";
import { banAndEraseButtons, confirmBanningAddress, confirmChange, rowButton } from "./changes.js";
import { hostApi } from "./key.js";
import { pagedList } from "./loading.js";
import { networkOf } from "./parsing.js";
import { actionForm, newTabLink, rowsView } from "./parts.js";

/** @import { RoomReport, SeatState } from "../../../../protocol/js/types.js" */

/** A room's seats or addresses are folded away if there are more than this. */
const MAX_UNFOLDED_ROWS = 4;

/** @type {(rows: Parameters<typeof rowsView>[0], summary: (count: number) => string) => unknown} */
const foldedIfLong = (rows, summary) =>
  rows.length <= MAX_UNFOLDED_ROWS
    ? rowsView(rows)
    : html`<details>
        <summary>${summary(rows.length)}</summary>
        ${rowsView(rows)}
      </details>`;

export function roomsSection() {
  /** @type {import("./loading.js").Loader} */
  const list = pagedList(
    { title: ROOMS.open, empty: ROOMS.empty },
    async (after) => {
      const { rooms, next } = await hostApi().adminRooms({ after });
      return { items: rooms, next };
    },
    (rooms) => rowsView(rooms.map(roomRow)),
  );

  /** @param {string} room */
  const confirmClosing = (room) =>
    confirmChange(ROOMS.closing(room), (api) => api.closeRoom(room), list.refresh);

  /** @param {SeatState} seat */
  const seatRow = (seat) => ({
    key: seat.seat,
    title: localName(seat.name),
    details: [
      seat.player ?? (seat.bot ? ROOMS.bot : ROOMS.anonymous),
      !seat.online && ROOMS.offline,
    ],
    buttons: banAndEraseButtons(seat, list.refresh),
  });

  /**
   * @param {RoomReport} room
   * @param {string} address
   */
  function addressRow({ seats, seat_addresses }, address) {
    const names = seats
      .filter(({ seat }) => seat_addresses.some((at) => at.seat === seat && at.address === address))
      .map(({ name }) => nameInText(name));
    const ban = () => confirmBanningAddress(networkOf(address), list.refresh);
    return {
      key: address,
      title: address,
      details: [names.length ? ROOMS.addressOf(formatList(names)) : ROOMS.spectator],
      buttons: rowButton(PLAYER_ADMIN.ban, address, ban),
    };
  }

  /** @param {RoomReport} report */
  function roomRow(report) {
    const { room, rules, game, playing, seats, addresses } = report;
    const state = ROOMS.states[playing ? "playing" : game ? "finished" : "waiting"];
    const addressRows = addresses.map((address) => addressRow(report, address));
    return {
      key: room,
      title: room,
      details: [state, report.public ? ROOMS.public : ROOMS.private, describeRules(rules)],
      buttons: [
        newTabLink(ROOMS.watch, room, routeTo("room", room)),
        rowButton(ROOMS.close, room, () => confirmClosing(room)),
      ],
      below: html`<div class="members">
        ${foldedIfLong(seats.map(seatRow), ROOMS.seats)}
        ${foldedIfLong(addressRows, ROOMS.addresses)}
      </div>`,
    };
  }

  const formView = actionForm(
    { name: "room", label: ROOMS.field, parse: parseRoomCode, invalid: ROOMS.invalid },
    [[ROOMS.close, confirmClosing]],
  );
  return () => [html`<div class="card">${formView()}</div>`, list.view()];
}
