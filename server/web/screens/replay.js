// The replay screen, for stepping through and sharing an archived game.

import "../../../protocol/js/board.js";
import { CONTROLS, headline } from "../../../protocol/js/board/internals.js";
import { replayClient } from "../app/archived-game.js";
import { navigation } from "../app/navigation.js";
import { publicApi } from "../app/server.js";
import { settings } from "../app/storage.js";
import { describeRules, formatDateTime } from "../text/describe.js";
import { ERROR_SCREENS } from "../text/general.js";
import { REPLAY } from "../text/room.js";
import { button } from "../ui/button.js";
import { icon } from "../ui/icons.js";
import { html } from "../vendor/lit-html/lit-html.js";
import { fetchedScreen } from "./error.js";
import { gameReview } from "./review/review.js";
import { downloadsButton, openReplayLink } from "./room/finished-game.js";
import { headlineView } from "./room/heading.js";
import { moveList } from "./room/moves.js";
import { playersView } from "./room/players.js";
import { rulesButton } from "./room/rules.js";

/** @import { GameRecord } from "../../../protocol/js/types.js" */
/** @import { Opener } from "../app/navigation.js" */
/** @import { Screen } from "../ui/render.js" */

/** @type {(signal: AbortSignal, record: GameRecord) => Screen} */
function replayScreen(signal, record) {
  const client = replayClient(record);
  const { state } = client;
  const review = gameReview({ state, signal });
  const moves = moveList({ client, state, signal }, review.isOpen);
  const shown = headline(state, null);
  const result = record.taken_back ? { ...shown, detail: REPLAY.takenBack } : shown;
  const details = () => [describeRules(state.rules), formatDateTime(record.ended_at)];

  const boardView = () => html`
    <inarow-board
      bare
      data-takes-focus
      .client=${client}
      .shown=${moves.shown()}
      ?numbers=${settings.values.numbers}
      @inarow-problem=${(/** @type {Event} */ event) => event.preventDefault()}
    ></inarow-board>
    <div class="panel">${moves.view()}</div>
  `;
  const noMovesView = () =>
    html`<div class="over-board"><p class="card">${REPLAY.noMoves}</p></div>`;

  return review.around({
    title: () => `${REPLAY.title}: ${result.text}`,
    view: () => html`
      <main class="room replay">
        <header class="heading row">
          ${headlineView(state, result)} ${rulesButton(state.rules)}
          ${record.moves && downloadsButton(state, record.id ?? "")}
        </header>
        ${playersView({ client, state }, record.players)}
        ${record.moves ? boardView() : noMovesView()}
        <section class="toolbar" aria-label=${REPLAY.title}>
          <p class="muted">
            ${details().map((detail) => html`<span class="ellipsis">${detail}</span>`)}
          </p>
          ${review.button()}
          ${button(REPLAY.share, () => openReplayLink(record.id ?? ""), { icon: icon("share") })}
          ${button(CONTROLS.newGame, () => navigation.home(), { icon: icon("plus") })}
        </section>
      </main>
    `,
    afterRender: moves.afterRender,
  });
}

/** @type {Opener} */
export const openReplay = (signal, id) =>
  fetchedScreen(signal, publicApi.game(id), replayScreen, ERROR_SCREENS.unrecorded);
