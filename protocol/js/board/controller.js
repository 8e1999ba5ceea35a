// Connects a client to the board: shows the room's state, sends the player's moves, and fires DOM events.

import { isCredentialError } from "../error.js";
import { isSettingUp } from "../opening.js";
import { cellName } from "./coordinates.js";
import {
  banAt,
  isInGame,
  isOver,
  marksAllowed,
  marksToUndo,
  mayChoose,
  sideOfMark,
} from "./game.js";
import { CONTROLS } from "./messages.js";
import { Panel } from "./panel.js";
import {
  BOARD,
  describeCell,
  describeEvent,
  describeLapse,
  describeNews,
  describeOwnColour,
  describeStatus,
  explainError,
  openingInstructions,
  spokenCellName,
} from "./text.js";
import { View } from "./view.js";

/** @import { Client } from "../client.js" */
/** @import { Cell, RoomEvent, Rules, State } from "../types.js" */
/** @import { BoardDom } from "./dom.js" */
/** @import { Problem } from "./text.js" */

/** How long an error message is shown. */
const NOTICE_MS = 3000;
/** How long the board explains why a line did not win. */
const EXPLANATION_MS = 8000;
/** A move with no reply after this long is shown as "Sending…". */
const SLOW_MOVE_MS = 800;

/** Keeps the board element in step with a client's room, and sends the user's moves. */
export class Controller {
  /** @type {(() => unknown) | null} Starts another game, if the board can. */
  newGame = null;
  /** @type {View | null} */
  #view = null;
  /** @type {Panel | null} */
  #panel = null;
  /** @type {string | null} The room that `#view` shows. */
  #room = null;
  /** @type {Cell[]} Moves that have been sent and have no reply yet. */
  #pending = [];
  /** @type {Cell | null} A pending move that has waited longer than `SLOW_MOVE_MS`. */
  #slowMove = null;
  /**
   * The last move that got no answer. It may have been played, until the client has caught up with the room.
   * @type {{cell: Cell, isCertain: boolean} | null}
   */
  #unsentMove = null;
  /** Whether a colour choice has been sent and has no reply yet. */
  #isChoosing = false;
  /** @type {State["offer"]} The offer that was open before the latest event. */
  #previousOffer = null;
  #notice = "";
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #noticeTimer;
  /** @type {Problem | null} The error that ended the connection, if any. */
  #failure = null;
  /** The room and seat of the last `inarow-joined` event, so that a reconnect does not fire it again. */
  #joinedAs = "";
  /** The number of the game whose `ended` event has been fired, or 0 while a game runs. */
  #endedGame = 0;
  #isClosed = false;
  /** @type {(() => void)[]} */
  #unsubscribers = [];
  #client;
  #dom;
  #element;

  /**
   * @param {Client} client
   * @param {BoardDom} dom
   * @param {Pick<import("../board.js").InarowBoard, "shown" | "annotations">} element
   */
  constructor(client, dom, element) {
    this.#client = client;
    this.#dom = dom;
    this.#element = element;
    dom.onChoose = (side) => this.#sendColourChoice(side);
    this.follow(client);
  }

  /**
   * Shows `client` from now on. If it has the room that the previous one lacked, the view and any pending move stay.
   * @param {Client} client
   */
  follow(client) {
    for (const unsubscribe of this.#unsubscribers) unsubscribe();
    this.#client = client;
    this.#room ??= client.room;
    this.#unsubscribers = [
      client.on("event", (event) => this.#announceRoomEvent(event)),
      client.on("joined", () => this.#announceJoin()),
      client.on("change", () => {
        if (client.closeReason) this.fail(client.closeReason);
        else this.show();
      }),
    ];
    this.#announceJoin();
    this.show();
  }

  get hasUnconfirmedMove() {
    return this.#pending.length > 0 || this.#unsentMove !== null;
  }

  close() {
    this.#isClosed = true;
    for (const unsubscribe of this.#unsubscribers) unsubscribe();
    clearTimeout(this.#noticeTimer);
    this.#view?.close();
    this.#panel?.close();
  }

  /** @param {Problem} problem An error after which play can continue. */
  showError(problem) {
    // A disconnect needs no notice, because `#hintText` already reports that the move was not sent.
    if (problem.code !== "disconnected") this.#showRefusal(problem);
    else if (!this.#isClosed) this.#reportProblem(problem);
  }

  /** @param {Problem} problem */
  #showRefusal(problem) {
    if (!this.#isClosed && this.#reportProblem(problem))
      this.#showNotice(explainError(problem), NOTICE_MS);
  }

  /** @type {(text: string, ms: number) => void} */
  #showNotice(text, ms) {
    clearTimeout(this.#noticeTimer);
    if (text) this.#noticeTimer = setTimeout(() => this.#showNotice("", 0), ms);
    this.#notice = text;
    this.show();
  }

  /** @param {Problem} problem An error that ends the connection or prevents joining. */
  fail(problem) {
    if (this.#isClosed || this.#failure) return;
    const isOrigin = problem.code === "not_allowed" && !this.#client.room;
    const cause = isOrigin ? { ...problem, why: problem.why ?? "origin" } : { ...problem };
    // Only the server's words tell a site's developer which claim or flag is wrong.
    if (problem.why === "wrong_value" && isCredentialError(problem)) cause.reason = problem.message;
    this.#failure = cause;
    this.#reportProblem(cause);
    this.show();
  }

  /** Redraws the board and its text from the client's current state. */
  show() {
    if (this.#isClosed) return;
    const { state, room, seat } = this.#client;
    const dom = this.#dom;
    if (this.#view && this.#room !== room) {
      this.#view.close();
      this.#view = null;
      dom.clear();
    }
    this.#room = room;
    dom.setStatus(this.#failure ? explainError(this.#failure) : this.#statusText());
    this.#showPanel();
    if (!state) return;
    const view = (this.#view ??= this.#createView(state.rules));
    const { moves, status } = state;
    const { shown, annotations } = this.#element;
    const count = Math.min(shown ?? Infinity, moves.length);
    const isLive = count === moves.length;
    const hasChoice = !this.#failure && mayChoose(state, seat);
    view.show({
      moves,
      count,
      line: (isLive && status.state === "won" && status.line) || null,
      undoCount: isLive ? marksToUndo(state) : 0,
      pending: isLive ? this.#pending : [],
      seat,
      banned: (isLive && status.forbidden?.map(([row, col]) => [row, col])) || [],
      isPlayable: isLive && !this.#moveError(state),
      badges: annotations?.badges ?? [],
      isNumbered: dom.hasFlag("numbers") || annotations?.numberedAfter !== undefined,
      numberedAfter: annotations?.numberedAfter,
      // In swap2, a player who places a mark loses the choice of colour, so ask them to confirm the move.
      needsConfirming: dom.hasFlag("confirm") || hasChoice,
    });
    dom.setHint(this.#hintText(state, view), view.isTargetInUpperHalf);
    const isSent = this.#isChoosing || this.#pending.length > 0;
    const choice = !hasChoice ? "none" : isSent ? "sent" : "open";
    dom.setGuide(this.#failure ? "" : openingInstructions(state, seat), choice);
    this.#previousOffer = state.offer;
  }

  #showPanel() {
    if (this.#dom.hasFlag("bare")) {
      this.#panel?.close();
      this.#panel = null;
      return;
    }
    this.#panel ??= new Panel(this.#dom, (error) => this.#showRefusal(error));
    const hasFailed = this.#failure !== null || this.#client.connection === "closed";
    this.#panel.show({ client: this.#client, hasFailed, newGame: this.newGame });
  }

  #statusText() {
    const { state, seat, connection, stalled } = this.#client;
    if (connection === "reconnecting") return BOARD.reconnecting;
    if (stalled) return BOARD.stalled;
    if (!state) return BOARD.connecting;
    const isWatching = !seat && !this.#dom.hasFlag("bare");
    return [
      isWatching && CONTROLS.watching,
      describeStatus(state, seat),
      describeOwnColour(state, seat),
    ]
      .filter(Boolean)
      .join(" · ");
  }

  /**
   * @param {State} state
   * @param {View} view
   */
  #hintText(state, { selected, pointedBan }) {
    const { rules, status } = state;
    if (pointedBan) return explainError({ code: "forbidden", ban: banAt(state, pointedBan) });
    if (selected && status.choose) return BOARD.confirmAdding(cellName(rules, selected));
    if (selected) return BOARD.confirm(cellName(rules, selected));
    if (this.#slowMove) return BOARD.sending(cellName(rules, this.#slowMove));
    if (this.#notice || !this.#unsentMove) return this.#notice;
    const { cell, isCertain } = this.#unsentMove;
    return (isCertain ? BOARD.notSent : BOARD.maybeNotSent)(cellName(rules, cell));
  }

  /** @param {Rules} rules */
  #createView(rules) {
    const currentState = () => /** @type {State} */ (this.#client.state);
    /** @type {View} */
    const view = new View(this.#dom, rules, {
      canPlay: (cell) => this.#checkMoveAndReportError(currentState(), view, cell),
      play: (cell) => this.#sendMove(cell),
      describe: (cell) => {
        const content = view.pointedBan
          ? BOARD.banned
          : describeCell(currentState(), view.marks.at(cell));
        this.#dom.announce(BOARD.cell(spokenCellName(rules, cell), content));
      },
      onTargetChange: () => this.show(),
    });
    return view;
  }

  /**
   * @param {State} state
   * @param {View} view
   * @param {Cell} cell
   */
  #checkMoveAndReportError(state, { marks }, cell) {
    if (this.#pending.some((sent) => sent.join() === cell.join())) return false;
    const isLive = marks.placed.length === state.moves.length;
    const ban = banAt(state, cell);
    const moveError = this.#moveError(state);
    const why = state.rules.gravity ? "column_full" : "cell_taken";
    if (!isLive) this.showError({ code: "not_live" });
    // A cell that renju forbids needs no notice, because the hint for that cell already explains why.
    else if (ban) this.#reportProblem({ code: "forbidden", ban });
    else if (moveError) this.showError(moveError);
    else if (marks.at(cell)) this.showError({ code: "occupied", why });
    else return true;
    return false;
  }

  /**
   * Returns the reason why the player cannot move now, or null. Avoids showing an invalid move as pending.
   * @param {State} state
   * @returns {Problem | null}
   */
  #moveError(state) {
    const { seat, connection, closeReason } = this.#client;
    if (connection === "closed") return { code: closeReason?.code ?? "disconnected" };
    if (this.#failure) return this.#failure;
    if (!seat) return { code: "not_a_player" };
    if (state.status.state === "waiting") return { code: "not_started" };
    if (state.status.state !== "playing") return { code: "game_over" };
    if (!isInGame(state, seat)) return { code: "not_allowed", why: "seat_out" };
    if (this.#isChoosing) return { code: "not_your_turn" };
    if (mayChoose(state, seat) && !state.status.marks_left)
      return { code: "not_allowed", why: "must_choose" };
    // A move is briefly in both `state.moves` and `#pending`. Avoid counting that move twice.
    const lastMark = state.moves.at(-1)?.join();
    const unapplied = this.#pending.filter((cell) => [seat, ...cell].join() !== lastMark);
    return unapplied.length < marksAllowed(state, seat) ? null : { code: "not_your_turn" };
  }

  /** @param {Cell} cell */
  async #sendMove(cell) {
    const [row, col] = cell;
    this.#pending = [...this.#pending, cell];
    this.#unsentMove = null;
    this.show();
    const timer = setTimeout(() => {
      this.#slowMove = cell;
      this.show();
    }, SLOW_MOVE_MS);
    const move = this.#client.state?.rules.gravity ? { col } : { row, col };
    await this.#client.move(move).catch((error) => {
      if (error.code === "disconnected") this.#unsentMove = { cell, isCertain: false };
      this.showError(error);
    });
    clearTimeout(timer);
    this.#pending = this.#pending.filter((other) => other !== cell);
    if (this.#slowMove === cell) this.#slowMove = null;
    this.show();
  }

  /** @param {1 | 2} side */
  async #sendColourChoice(side) {
    if (this.#isChoosing || this.#pending.length) return;
    this.#isChoosing = true;
    this.show();
    await this.#client.choose(side).catch((error) => this.showError(error));
    this.#isChoosing = false;
    this.show();
  }

  #announceJoin() {
    const { room, seat, token, state } = this.#client;
    if (!state) return;
    if (this.#joinedAs !== `${room} ${seat}`) {
      this.#joinedAs = `${room} ${seat}`;
      this.#endedGame = 0;
      this.#dom.fire("joined", { room, seat, token });
    }
    this.#dom.announce(describeStatus(state, seat));
    this.#reportEnding(state);
    if (this.#unsentMove) this.#checkUnsentMove(this.#unsentMove, state);
  }

  /**
   * After a reconnect, finds out whether the move that got no answer was played.
   * @param {{cell: Cell, isCertain: boolean}} move
   * @param {State} state
   */
  async #checkUnsentMove(move, state) {
    // The answer to a ping comes after all the events that the client missed.
    const hasCaughtUp = await this.#client.ping().then(
      () => true,
      () => false,
    );
    if (!hasCaughtUp || this.#unsentMove !== move) return;
    const isTaken = state.moves.some(
      ([, row, col]) => row === move.cell[0] && col === move.cell[1],
    );
    this.#unsentMove = isTaken ? null : { ...move, isCertain: true };
    this.show();
  }

  /** @param {RoomEvent} event */
  #announceRoomEvent(event) {
    const { state, seat } = this.#client;
    if (!state) return;
    const offer = this.#previousOffer;
    const news = this.#panel ? describeNews(event, state, offer, seat) : "";
    // A notice announces itself.
    for (const text of [describeEvent(event, state, offer), describeLapse(event, state, offer)])
      if (!news.includes(text)) this.#dom.announce(text);
    if (news) this.#showNotice(news, NOTICE_MS);
    if (!("status" in event)) return;
    if (!isSettingUp(state)) this.#dom.announce(describeStatus(state, seat));
    this.#unsentMove = null;
    if (event.type === "moved") {
      this.#explainOverlongLine(state);
      this.#dom.fire("moved", { seat: event.seat, row: event.row, col: event.col });
    }
    this.#reportEnding(state);
  }

  /** Says why the last mark did not win, if its line is longer than the rules allow. @param {State} state */
  #explainOverlongLine(state) {
    const { rules, status } = state;
    if (rules.overline || status.state === "won" || isSettingUp(state)) return;
    this.show();
    const marks = this.#view?.marks;
    if (marks?.placed.length !== state.moves.length) return;
    const length = marks.longestRunThroughLast((seat, index) => sideOfMark(state, seat, index));
    if (length > rules.win_length)
      this.#showNotice(BOARD.tooLong(length, rules.win_length), EXPLANATION_MS);
  }

  /**
   * Fires `inarow-ended` once per game. Also runs on each join, as the game may have ended before it.
   * @param {State} state
   */
  #reportEnding(state) {
    const { game, status } = state;
    const isNew = this.#endedGame !== game;
    this.#endedGame = isOver(state) ? game : 0;
    if (!isNew || (status.state !== "won" && status.state !== "drawn")) return;
    const winner = status.state === "won" ? status.winner : null;
    this.#dom.fire("ended", { game, winner, reason: status.reason });
  }

  /** @param {Problem} problem */
  #reportProblem(problem) {
    const { code, why = null } = problem;
    return this.#dom.fire("problem", { code, why, text: explainError(problem) });
  }
}
