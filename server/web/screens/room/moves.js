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
import { MOVES, explainRules } from "../../text/room.js";
import { icon } from "../../ui/icons.js";
import { html, repeat } from "../../ui/lit.js";
import { announce } from "../../ui/notices.js";
import { redraw } from "../../ui/redraw.js";

/** @import { GameContext } from "../../app/record.js" */

/** Moves per page. Only two pages of the list are rendered, because a game can have a million moves. */
const PAGE_LENGTH = 120;

/** @param {GameContext & {signal: AbortSignal}} context */
export function moveList({ client, state, signal }) {
  /** @type {number | null} The move being viewed; null for the latest. */
  let chosen = null;
  /** The move and the list's size when the list was last scrolled. */
  let scrolledFor = "";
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
    chosen = number < state.moves.length ? Math.max(0, number) : null;
    announce(shownMoveCount() ? describeMoveForScreenReader(shownMoveCount()) : MOVES.first);
    redraw();
  }

  /** The move number that each of the four step buttons goes to. */
  const steps = {
    first: () => 0,
    previous: () => shownMoveCount() - 1,
    next: () => shownMoveCount() + 1,
    latest: () => Infinity,
  };
  /** @type {Record<string, keyof steps>} */
  const keys = { Home: "first", ArrowLeft: "previous", ArrowRight: "next", End: "latest" };
  const stepThroughMovesOnKey = (/** @type {KeyboardEvent} */ event) => {
    const isInControl = /** @type {Element} */ (event.target).closest("input, select, dialog");
    const hasModifier = event.altKey || event.ctrlKey || event.metaKey;
    if (isInControl || hasModifier || event.defaultPrevented || !Object.hasOwn(keys, event.key))
      return;
    event.preventDefault();
    showPositionAfterMove(steps[keys[event.key]]());
  };
  document.addEventListener("keydown", stepThroughMovesOnKey, { signal });
  addEventListener("resize", redraw, { signal });

  client.on("event", (event) => {
    // Jump to the latest move on a new game or an undo. A player also does so on each move or offer.
    const isRewritten = event.type === "started" || event.type === "undone";
    if (isRewritten || (client.seat && ("status" in event || event.type === "offered")))
      chosen = null;
  });

  const stepButton = (/** @type {keyof steps} */ name, /** @type {boolean} */ isDisabled) => html`
    <button
      class="borderless ${name}"
      aria-label=${MOVES[name]}
      aria-disabled=${isDisabled}
      @click=${() => showPositionAfterMove(steps[name]())}
    >
      ${icon(name)}
    </button>
  `;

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
    const listView = () => html`
      ${stepButton("first", !shownMoveCount())} ${stepButton("previous", !shownMoveCount())}
      <ol>
        ${repeat(numbers, (number) => number, moveListItemView)}
      </ol>
      ${stepButton("next", isAtEnd)} ${stepButton("latest", isAtEnd)}
    `;
    const note = () => (isOver(state) ? MOVES.none : explainRules(state.rules));
    return html`
      <div class="moves-space">
        <section
          class="moves row ${isAtEnd ? "" : "reviewing"} ${hasLetters(state.rules) ? "" : "long-names"}"
          aria-label=${MOVES.title}
        >
          ${length ? listView() : html`<p class="muted">${note()}</p>`}
        </section>
      </div>
    `;
  }

  function afterRender() {
    const list = document.querySelector(".moves ol");
    // Only the list shows that a position is an earlier one, so return to the game if the list is hidden.
    if (!list?.clientWidth && chosen !== null) showPositionAfterMove(Infinity);
    // Hiding or resizing the list changes its scroll position, so scroll again after either.
    const key = [shownMoveCount(), list?.clientWidth, list?.clientHeight].join();
    const isScrolled = key === scrolledFor;
    scrolledFor = key;
    if (!list?.clientWidth || isScrolled) return;
    const current = /** @type {HTMLElement} */ (list.querySelector("[tabindex='0']"));
    const left = current.offsetLeft - (list.clientWidth - current.offsetWidth) / 2;
    list.scrollTo(left, current.offsetTop - (list.clientHeight - current.offsetHeight) / 2);
  }

  return { shown: () => chosen, goTo: showPositionAfterMove, view, afterRender };
}
