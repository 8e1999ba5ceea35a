// A room's part in notifications: offering them when the player has to wait, and calling back a player
// whose tab is hidden.

import {
  isInGame,
  isSlow,
  isUnhurried,
  seatOf,
  startLength,
  takenSeats,
} from "../../../../protocol/js/board/internals.js";
import { navigation } from "../../app/navigation.js";
import { notifyOfTurn } from "../../app/notified-rooms.js";
import { pushState } from "../../app/push.js";
import { redraw } from "../../ui/redraw.js";
import { pushOffer } from "../push.js";

/** @import { RoomContext } from "./room.js" */

/** In an untimed game, a wait this long shows that the other player is in no hurry. */
const LONG_WAIT_MS = 30_000;

/** @param {RoomContext} room */
export function notifyWhileHidden({ client, state, signal }) {
  const isMyTurn = () =>
    state.status.state === "playing" &&
    state.status.turn === client.seat &&
    state.moves.length >= startLength(state);
  let wasMyTurn = isMyTurn();
  client.on("change", () => {
    const hasBegun = !wasMyTurn && isMyTurn();
    wasMyTurn = isMyTurn();
    if (hasBegun && document.hidden && client.room && pushState() === "on")
      notifyOfTurn(client.room);
  });
  // A frozen tab can show nothing, yet its browser keeps the connection alive. Leave, so that the server calls.
  const disconnect = () => {
    if (pushState() !== "on" || !isUnhurried(state.rules)) return;
    client.close();
    document.addEventListener("resume", () => navigation.reopen(), { signal });
  };
  document.addEventListener("freeze", disconnect, { signal });
}

/**
 * Returns a function that gives the prompt to show, or null. Once notifications have been useful, the
 * prompt stays until it is answered, so that the board does not change its size with each move.
 * @param {RoomContext} room
 */
export function pushPrompt({ client, state, signal }) {
  let isUseful = false;
  let timer = 0;
  const suggest = () => {
    isUseful = true;
    redraw();
  };
  const check = () => {
    clearTimeout(timer);
    const { status, reserved, rules } = state;
    const mover = takenSeats(state).find(
      ({ seat }) => status.state === "playing" && seat === status.turn,
    );
    const waitsForPerson = mover
      ? !mover.bot && mover.seat !== client.seat
      : status.state === "waiting";
    if (reserved.some(({ invited }) => invited)) return suggest();
    if (!waitsForPerson || (rules.clock && !isSlow(rules))) return;
    if (isSlow(rules) || mover?.online === false) suggest();
    else timer = setTimeout(suggest, LONG_WAIT_MS);
  };
  check();
  client.on("change", check);
  signal.addEventListener("abort", () => clearTimeout(timer));

  return () => {
    const isOwnSeat = client.seat && seatOf(state, client.player)?.seat === client.seat;
    const isUnfinished = state.status.state === "waiting" || isInGame(state, client.seat);
    const cause = state.status.state === "waiting" ? "start" : "turn";
    const offer = isUseful && isOwnSeat && isUnfinished ? pushOffer(cause) : null;
    return offer && { key: "push", ...offer };
  };
}
