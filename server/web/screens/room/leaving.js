// Makes sure that a player who leaves a room's screen learns what they miss.

import { isOver, marksAllowed } from "../../../../protocol/js/board/internals.js";
import { noteRoom } from "../../app/storage.js";
import { ROOM } from "../../text/room.js";
import { toast } from "../../ui/notices.js";

/** @import { RoomContext } from "./room.js" */

const WARNING_MS = 8000;

/** Notes what the player has seen, so that the home screen can tell them what is new. @param {RoomContext} room */
export function noteWhatIsSeen({ client, state, signal }) {
  const note = () => {
    if (signal.aborted || !client.room || !client.seat) return;
    const challenged = state.reserved.filter(({ invited }) => invited).map(({ name }) => name);
    noteRoom(client.room, { awaitsResult: !isOver(state), challenged });
  };
  note();
  client.on("change", note);
}

/** Leaving closes the connection, and so drops a move that was waiting for it. @param {RoomContext} room */
export function warnOfUnsentMove({ client, state, signal }) {
  let mayHaveUnsentMove = false;
  client.on("change", () => {
    if (signal.aborted) return;
    const isOffline = client.connection === "reconnecting" || client.stalled;
    mayHaveUnsentMove = isOffline && marksAllowed(state, client.seat) > 0;
  });
  signal.addEventListener("abort", () => mayHaveUnsentMove && toast(ROOM.leftOffline, WARNING_MS));
}
