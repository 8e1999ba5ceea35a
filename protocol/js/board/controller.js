// Connects a client to the board: updates the view and the text, and fires the element's events.

import { isSettingUp } from "../opening.js";
import { cellName } from "./coordinates.js";
import { banAt, isOver, marksToUndo, mayChoose } from "./game.js";
import { MoveSender } from "./move-sender.js";
import { ZOOM_STEP } from "./recogniser.js";
import {
  BOARD,
  describeCell,
  describeEvent,
  describeOwnColour,
  describeStatus,
  explainError,
  openingInstructions,
  spokenCellName,
} from "./text.js";
import { View } from "./view.js";

/** @import { Client } from "../client.js" */
/** @import { Cell, RoomEvent, State } from "../types.js" */
/** @import { Palette } from "./palette.js" */
/** @import { BoardDom } from "./dom.js" */
/** @import { Problem } from "./text.js" */

/**
 * @typedef {object} BoardElement
 * @property {BoardDom} dom
 * @property {() => Palette} palette
 * @property {() => {shown: number | null, isNumbered: boolean, needsConfirming: boolean}} settings
 * @property {(name: string, detail: object) => boolean} fire Returns false if cancelled.
 */

/** How long an error message is shown. */
const NOTICE_MS = 3000;

export class Controller {
  /** @type {{view: View, room: string | null, teardown: AbortController} | null} */
  #board = null;
  /** @type {State["offer"]} The offer that was open before the latest event. */
  #previousOffer = null;
  #notice = "";
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #noticeTimer;
  /** The message of the error that ended the connection, if any. */
  #failure = "";
  /** The room and seat of the last `joined` event, so that a reconnect does not repeat it. */
  #joinedAs = "";
  /** The number of the game whose `ended` event has been fired, or 0 while a game runs. */
  #endedGame = 0;
  #isClosed = false;
  #unsubscribers;
  #client;
  #element;
  #sender;

  /**
   * @param {Client} client
   * @param {BoardElement} element
   */
  constructor(client, element) {
    this.#client = client;
    this.#element = element;
    this.#sender = new MoveSender(client, {
      onChange: () => this.show(),
      onError: (problem) => this.showError(problem),
    });
    element.dom.onChoose = (side) => this.#sender.choose(side);
    this.#unsubscribers = [
      client.on("event", (event) => this.#onEvent(event)),
      client.on("joined", () => this.#onJoined()),
      client.on("change", () => {
        if (client.closeReason) this.fail(client.closeReason);
        else this.show();
      }),
    ];
    this.#onJoined();
    this.show();
  }

  close() {
    this.#isClosed = true;
    for (const unsubscribe of this.#unsubscribers) unsubscribe();
    clearTimeout(this.#noticeTimer);
    this.#board?.teardown.abort();
    this.#element.dom.clear();
  }

  recolour() {
    this.#board?.view.recolour(this.#element.palette());
  }

  /** @param {Problem} problem An error after which play can continue. */
  showError(problem) {
    // `#hint` has its own message for a move that was lost with the connection.
    if (this.#isClosed || !this.#reportProblem(problem) || problem.code === "disconnected") return;
    const showNotice = (/** @type {string} */ text) => {
      this.#notice = text;
      this.show();
    };
    showNotice(explainError(problem));
    clearTimeout(this.#noticeTimer);
    this.#noticeTimer = setTimeout(() => showNotice(""), NOTICE_MS);
  }

  /** @param {Problem} problem An error that ends the connection or prevents joining. */
  fail(problem) {
    if (this.#isClosed || this.#failure) return;
    const isOrigin = problem.code === "not_allowed" && !this.#client.room;
    const cause = isOrigin ? { why: /** @type {const} */ ("origin"), ...problem } : problem;
    this.#failure = explainError(cause);
    this.#reportProblem(cause);
    this.show();
  }

  show() {
    if (this.#isClosed) return;
    const { state, room, seat } = this.#client;
    const { dom } = this.#element;
    if (this.#board && this.#board.room !== room) {
      this.#board.teardown.abort();
      this.#board = null;
      dom.clear();
    }
    dom.setStatus(this.#failure || this.#statusLine());
    if (!state) return;
    const { view } = (this.#board ??= this.#createView(state));
    const { moves, status } = state;
    const { shown, isNumbered, needsConfirming } = this.#element.settings();
    const count = Math.min(shown ?? Infinity, moves.length);
    const isLive = count === moves.length;
    const hasChoice = !this.#failure && mayChoose(state, seat);
    view.show({
      moves,
      count,
      line: (isLive && status.state === "won" && status.line) || null,
      undoCount: isLive ? marksToUndo(state) : 0,
      pending: isLive ? this.#sender.pending : [],
      seat,
      banned: (isLive && status.forbidden?.map(([row, col]) => [row, col])) || [],
      isPlayable: isLive && !this.#sender.moveError(state),
      isNumbered,
      // In swap2, placing a mark gives up the choice of colour, so ask for confirmation.
      needsConfirming: needsConfirming || hasChoice,
    });
    dom.buttons.mine.hidden = !seat;
    dom.setHint(this.#hint(state, view), (view.pointedBan ?? view.selected)?.isInUpperHalf);
    const isSent = this.#sender.isChoosing || this.#sender.pending.length > 0;
    const choice = !hasChoice ? "none" : isSent ? "sent" : "open";
    dom.setGuide(this.#failure ? "" : openingInstructions(state, seat), choice);
    this.#previousOffer = state.offer;
  }

  #statusLine() {
    const { state, seat, connection, stalled } = this.#client;
    if (connection === "reconnecting") return BOARD.reconnecting;
    if (stalled) return BOARD.stalled;
    if (!state) return BOARD.connecting;
    return [describeStatus(state, seat), describeOwnColour(state, seat)]
      .filter(Boolean)
      .join(" · ");
  }

  /**
   * @param {State} state
   * @param {View} view
   */
  #hint(state, { selected, pointedBan }) {
    const { rules, status } = state;
    const { slowMove, unsentMove } = this.#sender;
    if (pointedBan) return explainError({ code: "forbidden", ban: banAt(state, pointedBan.cell) });
    if (selected && status.choose) return BOARD.confirmAdding(cellName(rules, selected.cell));
    if (selected) return BOARD.confirm(cellName(rules, selected.cell));
    if (slowMove) return BOARD.sending(cellName(rules, slowMove));
    return this.#notice || (unsentMove ? BOARD.notSent(cellName(rules, unsentMove)) : "");
  }

  /** @param {State} state */
  #createView(state) {
    const { dom } = this.#element;
    const { rules } = state;
    const teardown = new AbortController();
    /** @type {View} */
    const view = new View(dom.canvas, rules, this.#element.palette(), {
      canPlay: (cell) => this.#canPlay(state, view, cell),
      play: (cell) => this.#sender.play(cell, rules.gravity),
      describe: (cell) => {
        const content = view.pointedBan ? BOARD.banned : describeCell(state, view.marks.at(cell));
        dom.announce(`${spokenCellName(rules, cell)}: ${content}`);
      },
      onTargetChange: () => this.show(),
      signal: teardown.signal,
    });
    dom.controls.hidden = !view.isLarge;
    dom.buttons.last.onclick = () => view.handle([{ type: "find", whose: "anyone" }]);
    dom.buttons.mine.onclick = () => view.handle([{ type: "find", whose: "mine" }]);
    dom.buttons.zoomIn.onclick = () => view.handle([{ type: "zoom", factor: ZOOM_STEP }]);
    dom.buttons.zoomOut.onclick = () => view.handle([{ type: "zoom", factor: 1 / ZOOM_STEP }]);
    return { view, room: this.#client.room, teardown };
  }

  /**
   * @param {State} state
   * @param {View} view
   * @param {Cell} cell
   */
  #canPlay(state, { marks }, cell) {
    if (this.#sender.pending.some((sent) => sent.join() === cell.join())) return false;
    const isLive = marks.placed.length === state.moves.length;
    const ban = isLive && banAt(state, cell);
    if (ban) {
      // The hint already explains the ban, because the pointer is on the cell.
      this.#reportProblem({ code: "forbidden", ban });
      return false;
    }
    /** @type {Problem} */
    const taken = { code: "occupied", why: state.rules.gravity ? "column_full" : "cell_taken" };
    /** @type {Problem | null} */
    const problem = isLive
      ? (this.#sender.moveError(state) ?? (marks.at(cell) ? taken : null))
      : { code: "not_live" };
    if (problem) this.showError(problem);
    return !problem;
  }

  #onJoined() {
    const { room, seat, token, state } = this.#client;
    if (!state) return;
    if (this.#joinedAs !== `${room} ${seat}`) {
      this.#joinedAs = `${room} ${seat}`;
      this.#endedGame = isOver(state) ? state.game : 0;
      this.#element.fire("joined", { room, seat, token });
    }
    this.#element.dom.announce(describeStatus(state, seat));
    this.#reportEnding(state);
  }

  /** @param {RoomEvent} event */
  #onEvent(event) {
    const { state, seat } = this.#client;
    if (!state) return;
    const { dom } = this.#element;
    dom.announce(describeEvent(event, state, this.#previousOffer));
    if (!("status" in event)) return;
    if (!isSettingUp(state)) dom.announce(describeStatus(state, seat));
    this.#sender.unsentMove = null;
    if (event.type === "moved")
      this.#element.fire("moved", { seat: event.seat, row: event.row, col: event.col });
    this.#reportEnding(state);
  }

  /**
   * Fires `ended` once for each game. Also called on rejoining, since a game can end while offline.
   * @param {State} state
   */
  #reportEnding(state) {
    const { game, status } = state;
    const isNew = this.#endedGame !== game;
    this.#endedGame = isOver(state) ? game : 0;
    if (!isNew || (status.state !== "won" && status.state !== "drawn")) return;
    const winner = status.state === "won" ? status.winner : null;
    this.#element.fire("ended", { game, winner, reason: status.reason });
  }

  /** @param {Problem} problem */
  #reportProblem(problem) {
    const { code, why = null } = problem;
    return this.#element.fire("problem", { code, why, text: explainError(problem) });
  }
}
