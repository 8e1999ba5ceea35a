// The room's toolbar: undo, draw, resign, rematch, review, share, leave and chat.

import {
  CONTROLS,
  hasFinishedTurn,
  isInGame,
  isOver,
  isUnhurried,
  offersOf,
} from "../../../../protocol/js/board/internals.js";
import { navigation } from "../../app/navigation.js";
import { forgetSeat } from "../../app/storage.js";
import { TOURNAMENT_ROOM } from "../../text/entrant.js";
import { PAGE } from "../../text/general.js";
import { REPLAY, ROOM } from "../../text/room.js";
import { button } from "../../ui/button.js";
import { closeDialog, confirmFirst } from "../../ui/dialog.js";
import { icon } from "../../ui/icons.js";
import { toast } from "../../ui/notices.js";
import { clickGuard } from "../../ui/once.js";
import { repeat } from "../../vendor/lit-html/directives/repeat.js";
import { html } from "../../vendor/lit-html/lit-html.js";
import { openReplayLink } from "./finished-game.js";
import { hasUnconfirmedMove } from "./leaving.js";

/** @import { OfferKind } from "../../../../protocol/js/types.js" */
/** @import { RoomContext } from "./room.js" */

/** @param {RoomContext} room */
function confirmResigning({ client, state, tournament }) {
  const { game } = state;
  const resign = () => {
    closeDialog();
    return client.resign();
  };
  const cost = hasFinishedTurn(state, client.seat) ? "resigning" : "resigningEarly";
  const text = { ...CONTROLS.resigning, detail: tournament?.counts() ? TOURNAMENT_ROOM[cost] : "" };
  confirmFirst(text, resign, () => state.game === game && isInGame(state, client.seat));
}

/** @param {RoomContext} room */
async function leaveRoom({ client, state }) {
  const { room, token } = client;
  // In a room that a site created (`hosted`), keep the seat until the game ends, so the player can return.
  if (room && token && (!state.hosted || isOver(state))) {
    await client.leave();
    forgetSeat({ room, token });
  }
  navigation.home();
}

/** @param {RoomContext} room */
function confirmLeavingIfCostly(room) {
  const risksForfeit = () => Boolean(room.client.seat) && room.client.startLeft() !== null;
  if (!risksForfeit()) return leaveRoom(room);
  confirmFirst(ROOM.leavingHosted, () => leaveRoom(room), risksForfeit);
}

/** Goes to the home screen, and keeps the seat. @param {RoomContext} room */
async function putGameAside({ client, signal }) {
  // The ping's answer follows that of any move which is still on its way.
  if (hasUnconfirmedMove()) await client.ping();
  if (signal.aborted) return;
  // A warning that the move was lost replaces this.
  toast(ROOM.putAside);
  navigation.home();
}

/** Creates the row of buttons such as Undo, Draw and Resign. @param {RoomContext} room */
export function toolbar(room) {
  const isNew = clickGuard();
  /** @type {(openers: Record<"card" | "review" | "chat", unknown>) => unknown} */
  return ({ card, review, chat }) => {
    const tools = Object.entries({ card, ...gameButtons(room, review), chat });
    // The buttons move when a game starts or ends or the player is eliminated, so block clicks briefly.
    const phase = `${room.state.status.state} ${isInGame(room.state, room.client.seat)}`;
    return html`
      <section class="toolbar ${isNew(phase) ? "guarded" : ""}" aria-label=${CONTROLS.actions}>
        ${repeat(
          tools.filter(([, tool]) => tool),
          ([name]) => name,
          ([, tool]) => tool,
        )}
      </section>
    `;
  };
}

/** Returns null if the player has no such offer. @type {(room: RoomContext, what: OfferKind, classes?: string) => unknown} */
function offerButton({ client, state }, what, classes = "") {
  const isEnabled = offersOf(state, client.seat).get(what);
  if (isEnabled === undefined) return null;
  const options = { key: "answer", icon: icon(what), classes, isDisabled: !isEnabled };
  return button(CONTROLS[what], () => client.offer(what), options);
}

/** @param {RoomContext} room */
export const rematchButton = (room) => offerButton(room, "rematch", "primary");

/**
 * @param {RoomContext} room
 * @param {unknown} review The button that opens the game's review.
 */
function gameButtons(room, review) {
  const { client, state } = room;
  const { rules, seats, game_id } = state;
  const me = seats.find(({ seat }) => seat === client.seat);
  const isPlaying = isInGame(state, client.seat);
  const canPutAside = me && isUnhurried(rules) && !isOver(state);
  const isChallenger = client.seat === 1 && state.reserved.some(({ invited }) => invited);
  const leaveLabel = isChallenger ? PAGE.cancel : ROOM.leave;
  return {
    later:
      canPutAside &&
      !room.tournament &&
      button(ROOM.later, () => putGameAside(room), { icon: icon("later") }),
    standings: room.tournament?.button(isOver(state)),
    rematch: rematchButton(room),
    review,
    undo: offerButton(room, "undo"),
    draw: offerButton(room, "draw"),
    resign:
      isPlaying && button(CONTROLS.resign, () => confirmResigning(room), { icon: icon("resign") }),
    share:
      isOver(state) &&
      game_id &&
      button(REPLAY.share, () => openReplayLink(game_id, room), { icon: icon("share") }),
    leave:
      !isPlaying &&
      !room.tournament &&
      button(leaveLabel, () => confirmLeavingIfCostly(room), { icon: icon("leave") }),
  };
}
