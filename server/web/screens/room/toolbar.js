// What a player can do beside moving.

import {
  hasMarkToUndo,
  isInGame,
  isOver,
  nameOf,
  playedBy,
} from "../../../../protocol/js/board/internals.js";
import { forgetSeat } from "../../app/memory.js";
import { info } from "../../info.js";
import { REPLAY, ROOM } from "../../text/words.js";
import { button } from "../../ui/button.js";
import { closeDialog, confirmFirst } from "../../ui/dialog.js";
import { html, repeat } from "../../ui/lit.js";
import { novelty } from "../../ui/novelty.js";
import { openReplayLink } from "./replay-link.js";

/** @import { State } from "../../../../protocol/js/types.js" */
/** @import { Room } from "./context.js" */

/**
 * Whether an undo could reopen the finished game: a mark ended it, and the same people are seated.
 * @param {State} state
 */
function canReopen(state) {
  const { rules, status, seats } = state;
  const isSame = seats.every(({ seat }) => nameOf(state, seat) === playedBy(state, seat));
  if (!isSame || seats.length < rules.players) return false;
  // A newcomer may have the name of someone who left, but their coming has cleared the score.
  if (status.state === "won") return status.reason === "line" && seats.some(({ wins }) => wins);
  return status.state === "drawn" && status.reason === "full";
}

/** @param {Room} room */
function confirmResigning({ client, state }) {
  const { game } = state;
  const resign = () => {
    closeDialog();
    return client.resign();
  };
  confirmFirst(ROOM.resigning, resign, () => state.game === game && isInGame(state, client.seat));
}

/** @param {Room} room */
async function leave({ client, navigation, state }) {
  const { room, token } = client;
  // A hosted seat is never given up, and its player may want it until the game is over.
  if (room && token && (!state.hosted || isOver(state))) {
    await client.leave();
    forgetSeat({ room, token });
  }
  navigation.home();
}

/**
 * @param {Room} room
 * @param {ReturnType<typeof import("./cards.js").cards>} card
 * @param {ReturnType<typeof import("./chat.js").chat>} talk
 */
export function toolbar(room, card, talk) {
  const isNew = novelty();
  return () => {
    const tools = toolsOf(room, card.opener(), talk.opener());
    // The tools change places when a game starts or ends, and when a player goes out of it.
    const phase = `${room.state.status.state} ${isInGame(room.state, room.client.seat)}`;
    return html`
      <section class="toolbar ${isNew(phase) ? "new" : ""}" aria-label=${ROOM.actions}>
        ${repeat(
          tools,
          ([name]) => name,
          ([, tool]) => tool,
        )}
      </section>
    `;
  };
}

/**
 * @param {Room} room
 * @param {unknown} cardOpener
 * @param {unknown} chatOpener
 */
function toolsOf(room, cardOpener, chatOpener) {
  const { client, state } = room;
  const { rules, offer, seats, game_id } = state;
  const me = seats.find(({ seat }) => seat === client.seat);
  const isPlaying = isInGame(state, client.seat);
  const canUndo = rules.undo !== "off" && (isPlaying || (me?.out === false && canReopen(state)));
  const canRematch = me && !state.hosted && isOver(state) && seats.length === rules.players;

  /** @type {(what: "undo" | "draw" | "rematch", options?: {isOff?: boolean, look?: string}) => unknown} */
  const offering = (what, { isOff = false, look = "" } = {}) =>
    button(ROOM[what], () => client.offer(what), {
      key: "answer",
      icon: what,
      look,
      isOff: isOff || offer?.what === what,
    });
  const leaving = room.isSearching() ? ROOM.cancel : ROOM.leave;
  return Object.entries({
    card: cardOpener,
    standings:
      !isPlaying && (!client.seat || isOver(state)) && room.tournament?.button(isOver(state)),
    rematch: canRematch && offering("rematch", { look: "primary" }),
    undo: canUndo && offering("undo", { isOff: !hasMarkToUndo(state, client.seat) }),
    draw: isPlaying && rules.players > 1 && offering("draw"),
    resign: isPlaying && button(ROOM.resign, () => confirmResigning(room), { icon: "resign" }),
    share:
      isOver(state) &&
      game_id &&
      button(REPLAY.share, () => openReplayLink(game_id, room), { icon: "share" }),
    leave: !isPlaying && !room.tournament && button(leaving, () => leave(room), { icon: "leave" }),
    chat: info.chat !== false && chatOpener,
  }).filter(([, tool]) => tool);
}
