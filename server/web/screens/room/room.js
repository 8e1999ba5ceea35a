// The room screen. Every part of the screen is rendered from the game state that the client maintains.

import "../../../../protocol/js/board.js";
import {
  countdownIntervalMs,
  describeOffer,
  formatTimeLeft,
  formatWait,
  isInGame,
  isUnhurried,
  marksAllowed,
} from "../../../../protocol/js/board/internals.js";
import { settings } from "../../app/storage.js";
import { info } from "../../info.js";
import { announce, toast } from "../../ui/notices.js";
import { every, redraw } from "../../ui/redraw.js";
import { MAX_AWAKE_WAIT_MS, keepAwakeWhile } from "../../ui/wake-lock.js";
import { html } from "../../vendor/lit-html/lit-html.js";
import { gameReview } from "../review/review.js";
import { startAlerts } from "./alerts.js";
import { cards } from "./cards.js";
import { chat } from "./chat.js";
import { headingView, headlineOf } from "./heading.js";
import { noteWhatIsSeen, warnOfUnsentMove } from "./leaving.js";
import { moveList } from "./moves.js";
import { keepTurnInView, playersView, ratingChanges } from "./players.js";
import { prompts } from "./prompts.js";
import { notifyWhileHidden } from "./push.js";
import { rematchButton, toolbar } from "./toolbar.js";
import { tournamentPart } from "./tournament.js";

/** @import { BoardEvents } from "../../../../protocol/js/board.js" */
/** @import { Client } from "../../../../protocol/js/inarow.js" */
/** @import { State } from "../../../../protocol/js/types.js" */
/** @import { Screen } from "../../ui/render.js" */

/**
 * The context that is passed to every component of the room screen.
 * @typedef {object} RoomContext
 * @property {Client} client
 * @property {State} state
 * @property {AbortSignal} signal Aborted when the screen closes.
 * @property {() => string} code
 * @property {ReturnType<typeof tournamentPart>} tournament
 */

/** Redraws the room when the text of one of its countdowns changes. @param {RoomContext} room */
function redrawAsTimePasses({ client, state, signal }) {
  const { rules } = state;
  let shown = "";
  every(countdownIntervalMs(rules), signal, () => {
    const graces = state.seats.map(({ seat }) => client.graceLeft(seat));
    const times = [...(client.clocks() ?? []), client.turnLeft(), client.startLeft()];
    const texts = [
      times.map((ms) => ms !== null && [formatTimeLeft(rules, ms), formatWait(ms)]),
      graces.map((ms) => ms !== null && formatWait(ms)),
    ].join();
    if (texts !== shown) redraw();
    shown = texts;
  });
}

/** @type {(signal: AbortSignal, client: Client) => Screen} */
export function roomScreen(signal, client) {
  const context = {
    client,
    signal,
    // The client updates this object in place. Keep a reference, as `client.state` becomes null after leaving.
    state: /** @type {RoomContext["state"]} */ (client.state),
    code: () => client.room ?? "",
  };
  const room = { ...context, tournament: tournamentPart(context) };
  const recordedPlayers = ratingChanges(room);
  // A player who opens the review does not want to be taken to the standings.
  const review = gameReview(room, () => room.tournament?.stay());
  const moves = moveList(room, review.isOpen);
  const chatPanel = chat(room);
  const card = cards(room);
  const promptsView = prompts(room);
  const toolbarView = toolbar(room);
  const hasChat = () => info.chat !== false;
  startAlerts(room);
  notifyWhileHidden(room);
  noteWhatIsSeen(room);
  warnOfUnsentMove(room);
  // The board announces offers, but the review takes its place.
  client.on("event", ({ type }) => {
    if (type === "offered" && review.isOpen()) announce(describeOffer(room.state));
  });
  client.on("change", redraw);
  redrawAsTimePasses(room);
  const isAwaitingStart = () => client.seat && (client.startLeft() ?? Infinity) < MAX_AWAKE_WAIT_MS;
  const { rules } = room.state;
  const isOnTheClock = () =>
    rules.clock && !isUnhurried(rules) && isInGame(room.state, client.seat);
  keepAwakeWhile(() => Boolean(isAwaitingStart() || isOnTheClock()), signal);

  const handleBoardError = (/** @type {CustomEvent<BoardEvents["inarow-problem"]>} */ event) => {
    const { code, text } = event.detail;
    event.preventDefault();
    // Show no toast for a move that renju forbids, because the board already shows an explanation.
    if (code === "forbidden") return;
    if (code === "not_live") moves.goTo(Infinity);
    else if (code !== "disconnected" && client.connection !== "closed") toast(text);
  };

  const screen = {
    title: () => {
      const parts = [room.tournament?.round(), headlineOf(room, card.heading()).text].filter(
        Boolean,
      );
      return `${marksAllowed(room.state, client.seat) ? "● " : ""}${parts.join(" · ")}`;
    },
    view: () => html`
      <main class="room ${room.state.status.state} ${isOnTheClock() ? "on-clock" : ""}">
        ${headingView(room, moves.shown(), card.heading())} ${playersView(room, recordedPlayers())}
        <inarow-board
          bare
          data-takes-focus
          .client=${client}
          .shown=${moves.shown()}
          ?confirm=${settings.values.confirm}
          ?numbers=${settings.values.numbers}
          @inarow-problem=${handleBoardError}
        ></inarow-board>
        ${card.view()}
        <div class="panel">${promptsView()} ${moves.view()}</div>
        ${toolbarView({ card: card.openButton(), review: review.button(), chat: hasChat() && chatPanel.openButton() })}
        ${hasChat() ? chatPanel.view() : null}
      </main>
    `,
    afterRender: () => {
      keepTurnInView();
      moves.afterRender();
      chatPanel.afterRender();
    },
  };
  return review.around(screen, {
    tools: () => rematchButton(room),
    prompts: () => promptsView({ suggests: false }),
  });
}

export { openRoom as open } from "../../app/rooms.js";
export { errorScreen } from "../error.js";
