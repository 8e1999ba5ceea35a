// After a move in a game whose players may come and go, offers the next game that waits for the player's move.

import { isUnhurried, marksAllowed, nameInText } from "../../../../protocol/js/board/internals.js";
import { followLists, live } from "../../app/live.js";
import { visitRoom } from "../../app/rooms.js";
import { gamesAwaitingMove, isWithPerson } from "../../app/turns.js";
import { NEXT_GAME } from "../../text/home.js";

/**
 * Returns a function that gives the prompt to show, or null.
 * @param {Pick<import("./room.js").RoomContext, "client" | "state" | "signal">} room
 */
export function nextGamePrompt({ client, state, signal }) {
  let hasMoved = false;
  client.on("event", (event) => {
    const isOwnMove =
      (event.type === "moved" || event.type === "chose") && event.seat === client.seat;
    if (hasMoved || signal.aborted || !isOwnMove) return;
    if (!isUnhurried(state.rules) || !isWithPerson(state, client.seat)) return;
    hasMoved = true;
    followLists(signal);
  });

  return () => {
    if (!hasMoved || marksAllowed(state, client.seat)) return null;
    const others = live.mine?.rooms.filter(({ room }) => room !== client.room) ?? [];
    const [next, ...rest] = gamesAwaitingMove(others, client.player);
    if (!next) return null;
    const opponent = next.players.find(({ player, bot }) => player !== client.player && !bot);
    const action = () => visitRoom(next.room, { takesOver: true });
    return {
      key: `next ${next.room}`,
      text: rest.length
        ? NEXT_GAME.several(rest.length + 1)
        : NEXT_GAME.one(nameInText(opponent?.name ?? "")),
      people: next.players,
      answers: [{ label: NEXT_GAME.go, action, classes: "primary" }],
    };
  };
}
