// The room screen. The client keeps the game's state, and each part is drawn from it.

import "../../../../protocol/js/board.js";
import { marksAllowed } from "../../../../protocol/js/board/internals.js";
import { search, settings } from "../../app/memory.js";
import { html } from "../../ui/lit.js";
import { toast } from "../../ui/notices.js";
import { every, redraw } from "../../ui/redraw.js";
import { cards } from "./cards.js";
import { chat } from "./chat.js";
import { giveCues } from "./cues.js";
import { headingView, headlineOf } from "./heading.js";
import { moveList } from "./moves.js";
import { keepTurnInView, playersView } from "./players.js";
import { prompts } from "./prompts.js";
import { ratingChanges } from "./rating-change.js";
import { toolbar } from "./toolbar.js";
import { tournamentPart } from "./tournament.js";

/** @import { Screens } from "../../app/navigation.js" */
/** @import { BoardEvents } from "../../../../protocol/js/board.js" */
/** @import { Room } from "./context.js" */

const TICK_MS = 100;

/** @type {Screens["room"]} */
export function roomScreen(navigation, signal, client) {
  const basics = {
    client,
    navigation,
    signal,
    // A client keeps one state object for as long as it is in a room, and this outlasts its leaving.
    state: /** @type {Room["state"]} */ (client.state),
    code: () => client.room ?? "",
    isSearching: () => search.get()?.room === client.room,
  };
  /** @type {Room} */
  const room = { ...basics, tournament: tournamentPart(basics) };
  const rated = ratingChanges(room);
  const [moves, talk, card, promptsView] = [moveList(room), chat(room), cards(room), prompts(room)];
  const toolbarView = toolbar(room, card, talk);
  giveCues(room);
  client.on("change", redraw);
  every(TICK_MS, signal, () => {
    const { status, seats } = room.state;
    if (status.state === "playing" && (status.clocks_ms || seats.some(({ online }) => !online)))
      redraw();
  });

  const explainProblem = (/** @type {CustomEvent<BoardEvents["inarow-problem"]>} */ event) => {
    const { code, text } = event.detail;
    event.preventDefault();
    // The board says by itself why a cell is banned.
    if (code === "forbidden") return;
    if (code === "not_live") moves.goTo(Infinity);
    else if (code !== "disconnected" && client.connection !== "closed") toast(text);
  };

  return {
    title: () => {
      const parts = [room.tournament?.round(), headlineOf(room).text].filter(Boolean);
      return `${marksAllowed(room.state, client.seat) ? "● " : ""}${parts.join(" · ")}`;
    },
    view: () => html`
      <main class="room ${room.state.status.state}">
        ${headingView(room)} ${playersView(room, rated())}
        <inarow-board
          data-takes-focus
          .client=${client}
          .shown=${moves.shown()}
          ?confirm=${settings.values.confirm}
          ?numbers=${settings.values.numbers}
          @inarow-problem=${explainProblem}
        ></inarow-board>
        ${card.view()} ${promptsView()} ${moves.view()} ${toolbarView()} ${talk.view()}
      </main>
    `,
    drawn: () => {
      keepTurnInView();
      moves.drawn();
    },
  };
}
