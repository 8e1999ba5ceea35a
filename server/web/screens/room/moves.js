// The move list, with controls for stepping through the game.

import {
  cellName,
  describeCell,
  hasLetters,
  isOver,
  lineupName,
  spokenCellName,
  startLength,
} from "../../../../protocol/js/board/internals.js";
import { MOVES } from "../../text/room.js";
import { announce } from "../../ui/notices.js";
import { redraw } from "../../ui/redraw.js";
import { repeat } from "../../vendor/lit-html/directives/repeat.js";
import { html } from "../../vendor/lit-html/lit-html.js";
import { moveSteps } from "./move-steps.js";
import { explainRules } from "./rules.js";

/** @import { GameContext } from "../../app/archived-game.js" */

/** Moves per page. Only two pages of the list are rendered, because a game can have a million moves. */
const PAGE_LENGTH = 120;

/**
 * @param {GameContext & {signal: AbortSignal}} context
 * @param {() => boolean} isCovered Whether the game's review has the screen.
 */
export function moveList({ client, state, signal }, isCovered) {
  /** @type {number | null} The move being viewed; null for the latest. */
  let chosen = null;
  const shownMoveCount = () => Math.min(chosen ?? Infinity, state.moves.length);

  /** @param {number} number */
  function nameOfMover(number) {
    if (number <= startLength(state)) return MOVES.start;
    const mark = state.moves[number - 1];
    const name = lineupName(state, mark[0]);
    return state.rules.opening ? MOVES.withColour(name, describeCell(state, mark)) : name;
  }

  /** @param {number} number */
  function describeMoveForScreenReader(number) {
    const [, row, col] = state.moves[number - 1];
    return MOVES.one(number, nameOfMover(number), spokenCellName(state.rules, [row, col]));
  }

  /** @param {number} number */
  function showPositionAfterMove(number) {
    chosen = number < state.moves.length ? number : null;
    announce(shownMoveCount() ? describeMoveForScreenReader(shownMoveCount()) : MOVES.first);
    redraw();
  }

  const steps = moveSteps({
    signal,
    isCovered,
    count: () => state.moves.length,
    shown: shownMoveCount,
    goTo: showPositionAfterMove,
  });

  client.on("event", (event) => {
    // Jump to the latest move on a new game or an undo. A player also does so on each move or offer.
    const isRewritten = event.type === "started" || event.type === "undone";
    if (isRewritten || (client.seat && ("status" in event || event.type === "offered")))
      chosen = null;
  });

  /** @param {number} number */
  function moveListItemView(number) {
    const [, row, col] = state.moves[number - 1];
    const cell = cellName(state.rules, [row, col]);
    const isCurrent = number === shownMoveCount();
    return html`
      <li>
        <button
          class="borderless"
          aria-label=${MOVES.entry(number, cell, nameOfMover(number))}
          aria-current=${isCurrent}
          tabindex=${number === (shownMoveCount() || 1) ? 0 : -1}
          @click=${() => showPositionAfterMove(number)}
        >
          <small>${number}</small> ${cell}
        </button>
      </li>
    `;
  }

  function view() {
    const first = Math.max(0, Math.floor(shownMoveCount() / PAGE_LENGTH - 0.5)) * PAGE_LENGTH + 1;
    const length = Math.min(2 * PAGE_LENGTH, state.moves.length - first + 1);
    const numbers = Array.from({ length }, (_, index) => first + index);
    const isAtEnd = shownMoveCount() === state.moves.length;
    return steps.view(
      repeat(numbers, (number) => number, moveListItemView),
      {
        note: () => (isOver(state) ? MOVES.none : explainRules(state.rules)),
        classes: `${isAtEnd ? "" : "reviewing"} ${hasLetters(state.rules) ? "" : "long-names"}`,
      },
    );
  }

  function afterRender() {
    // Only the list shows that a position is an earlier one, so return to the game if the list is hidden.
    if (!steps.scrollToShown() && chosen !== null) showPositionAfterMove(Infinity);
  }

  return { shown: () => chosen, goTo: showPositionAfterMove, view, afterRender };
}
