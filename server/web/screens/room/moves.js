// The move list, with controls for stepping through the game.

import {
  cellName,
  describeCell,
  hasLetters,
  lineupName,
  spokenCellName,
  startLength,
} from "../../../../protocol/js/board/internals.js";
import { MOVES } from "../../text/general.js";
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
  let scrolledTo = -1;
  const count = () => Math.min(chosen ?? Infinity, state.moves.length);

  /** @param {number} number */
  function author(number) {
    if (number <= startLength(state)) return MOVES.start;
    const mark = state.moves[number - 1];
    const name = lineupName(state, mark[0]);
    return state.rules.opening ? MOVES.withColour(name, describeCell(state, mark)) : name;
  }

  /** @param {number} number */
  function describe(number) {
    const [, row, col] = state.moves[number - 1];
    return MOVES.one(number, author(number), spokenCellName(state.rules, [row, col]));
  }

  /** @param {number} number */
  function goTo(number) {
    chosen = number < state.moves.length ? Math.max(0, number) : null;
    announce(count() ? describe(count()) : MOVES.first);
    redraw();
  }

  /**
   * The move number that each button goes to. The buttons have no double-click guard, for fast stepping.
   */
  const steps = {
    first: () => 0,
    previous: () => count() - 1,
    next: () => count() + 1,
    latest: () => Infinity,
  };
  /** @type {Record<string, keyof steps>} */
  const keys = { Home: "first", ArrowLeft: "previous", ArrowRight: "next", End: "latest" };
  const onKey = (/** @type {KeyboardEvent} */ event) => {
    const isInControl = /** @type {Element} */ (event.target).closest("input, select, dialog");
    const hasModifier = event.altKey || event.ctrlKey || event.metaKey;
    if (isInControl || hasModifier || event.defaultPrevented || !Object.hasOwn(keys, event.key))
      return;
    event.preventDefault();
    goTo(steps[keys[event.key]]());
  };
  document.addEventListener("keydown", onKey, { signal });

  client.on("event", (event) => {
    // Jump to the latest move on a new game or an undo. A player also jumps on each move, so as to miss none.
    const isRewritten = event.type === "started" || event.type === "undone";
    if (isRewritten || (client.seat && "status" in event)) chosen = null;
  });

  const stepButton = (/** @type {keyof steps} */ name, /** @type {boolean} */ isDisabled) => html`
    <button
      class="borderless ${name}"
      aria-label=${MOVES[name]}
      aria-disabled=${isDisabled}
      @click=${() => goTo(steps[name]())}
    >
      ${icon(name)}
    </button>
  `;

  /** @param {number} number */
  function entry(number) {
    const [, row, col] = state.moves[number - 1];
    const cell = cellName(state.rules, [row, col]);
    const isCurrent = number === count();
    return html`
      <li>
        <button
          class="borderless"
          aria-label=${MOVES.entry(number, cell, author(number))}
          aria-current=${isCurrent}
          tabindex=${number === (count() || 1) ? 0 : -1}
          @click=${() => goTo(number)}
        >
          <small>${number}</small> ${cell}
        </button>
      </li>
    `;
  }

  function view() {
    const first = Math.max(0, Math.floor(count() / PAGE_LENGTH - 0.5)) * PAGE_LENGTH + 1;
    const length = Math.min(2 * PAGE_LENGTH, state.moves.length - first + 1);
    const numbers = Array.from({ length }, (_, index) => first + index);
    const list = html`<ol>
      ${repeat(numbers, (number) => number, entry)}
    </ol>`;
    const isAtEnd = count() === state.moves.length;
    return html`
      <section
        class="moves row ${isAtEnd ? "" : "reviewing"} ${hasLetters(state.rules) ? "" : "long-names"}"
        aria-label=${MOVES.title}
      >
        ${stepButton("first", !count())} ${stepButton("previous", !count())}
        ${length ? list : html`<p class="muted">${MOVES.none}</p>`} ${stepButton("next", isAtEnd)}
        ${stepButton("latest", isAtEnd)}
      </section>
    `;
  }

  function afterRender() {
    const list = document.querySelector(".moves ol");
    // Hiding the list resets its scroll position, so scroll again when the list is next visible.
    if (!list?.clientWidth) scrolledTo = -1;
    if (!list?.clientWidth || scrolledTo === count()) return;
    scrolledTo = count();
    const current = /** @type {HTMLElement} */ (list.querySelector("[tabindex='0']"));
    const left = current.offsetLeft - (list.clientWidth - current.offsetWidth) / 2;
    list.scrollTo(left, current.offsetTop - (list.clientHeight - current.offsetHeight) / 2);
  }

  return { shown: () => chosen, goTo, view, afterRender };
}
