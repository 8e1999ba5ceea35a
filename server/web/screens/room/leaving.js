// Makes sure that a player who leaves a room's screen learns what they miss.

import { isInGame, marksAllowed } from "../../../../protocol/js/board/internals.js";
import { noteRoom } from "../../app/storage.js";
import { ROOM } from "../../text/room.js";
import { toast } from "../../ui/notices.js";

/** @import { InarowBoard } from "../../../../protocol/js/board.js" */
/** @import { RoomContext } from "./room.js" */

const WARNING_MS = 8000;

/** Notes what the player has seen, so that the home screen can tell them what is new. @param {RoomContext} room */
export function noteWhatIsSeen({ client, state, signal }) {
  const note = () => {
    if (signal.aborted || !client.room || !client.seat) return;
    const challenged = state.reserved.filter(({ invited }) => invited).map(({ name }) => name);
    const isPlaying = state.status.state === "playing";
    noteRoom(client.room, {
      nextResult: isPlaying ? state.game : state.game + 1,
      isOut: isPlaying && !isInGame(state, client.seat),
      challenged,
    });
  };
  note();
  client.on("change", note);
}

export const hasUnconfirmedMove = () =>
  /** @type {InarowBoard | null} */ (document.querySelector("inarow-board"))?.hasUnconfirmedMove;

/** Leaving closes the connection, and so drops a move that was waiting for it. @param {RoomContext} room */
export function warnOfUnsentMove({ client, state, signal }) {
  const { seat } = client;
  signal.addEventListener("abort", () => {
    if (hasUnconfirmedMove() && marksAllowed(state, seat)) toast(ROOM.leftUnconfirmed, WARNING_MS);
  });
}
