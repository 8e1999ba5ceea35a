// Shows a finished game's review in place of its room or replay. The room stays connected underneath, so
// the player keeps their seat. The review is an entry in the browser's history, so Back closes it.

import { isOver } from "../../../../protocol/js/board/internals.js";
import { REVIEW } from "../../text/general.js";
import { button } from "../../ui/button.js";
import { closeDialog } from "../../ui/dialog.js";
import { icon } from "../../ui/icons.js";
import { toast } from "../../ui/notices.js";
import { Part } from "../../ui/part.js";
import { placeOf, savePlace } from "../../ui/place.js";

/** @import { State } from "../../../../protocol/js/types.js" */
/** @import { Screen } from "../../ui/render.js" */
/** @typedef {{game: string, link?: string}} Place */

const NOTICE_MS = 6000;

const part = new Part(() => import("./screen.js"), ["screens/analysis/analysis.css"]);

/**
 * @param {{state: State, signal: AbortSignal}} context
 * @param {() => unknown} [onOpen]
 */
export function gameReview({ state, signal }, onOpen) {
  /** @type {{screen: Screen, life: AbortController} | null} */
  let shown = null;
  /** @type {Place | null} The review as it was last left, so that its variations are there next time. */
  let left = null;
  let isClosing = false;
  /** An undo can reopen a game, and give it another end. */
  const gameKey = () => `${state.game} ${state.moves.length} ${state.moves.at(-1)}`;
  const place = () => /** @type {Place | null} */ (placeOf("review", null));

  async function open() {
    onOpen?.();
    const code = await part.loadForPress(signal);
    if (signal.aborted || !isOver(state) || place()) return;
    const refusal = code.refusalOf(state);
    if (refusal) return toast(refusal, NOTICE_MS);
    history.pushState({ review: left?.game === gameKey() ? left : { game: gameKey() } }, "");
  }

  function close() {
    if (!isClosing) history.back();
    isClosing = true;
  }

  function hide() {
    if (shown && !signal.aborted) closeDialog();
    shown?.life.abort();
    shown = null;
  }

  /** Makes what is shown agree with the history and the game. @param {Parameters<typeof around>[1]} extras */
  function sync(extras) {
    const saved = place();
    if (!saved) isClosing = false;
    const isCurrent = saved?.game === gameKey() && isOver(state);
    if (saved && !isCurrent) close();
    if (!saved || !isCurrent) return hide();
    const { code } = part;
    if (!code) return part.preload();
    if (shown) return;
    const life = new AbortController();
    // After Back, the review lasts until the next redraw, but its entry in the history has gone.
    const save = (/** @type {string} */ link) =>
      place() && savePlace("review", (left = { ...saved, link }));
    const options = { ...extras, signal: life.signal, link: saved.link, save, close };
    shown = { life, screen: code.reviewScreen(state, options) };
  }

  /**
   * Returns a screen that is the review while that is open, and otherwise `screen`.
   * @param {Required<Pick<Screen, "title" | "view" | "afterRender">>} screen
   * @param {{tools?: () => unknown, prompts?: () => unknown}} [extras] What the review keeps of that screen.
   * @returns {Screen}
   */
  function around(screen, extras) {
    const current = () => shown?.screen ?? screen;
    return {
      beforeRender: () => signal.aborted || sync(extras),
      title: () => current().title?.() ?? "",
      view: () => current().view(),
      afterRender: () => current().afterRender?.(),
    };
  }

  signal.addEventListener("abort", hide);
  return {
    around,
    isOpen: () => shown !== null,
    button: () =>
      isOver(state) && state.moves.length
        ? button(REVIEW.open, open, { icon: icon("review") })
        : null,
  };
}
