// One client's room on the board: what shows, what is said, and what is reported.

import { isSettingUp } from "../opening.js";
import { cellName } from "./coordinates.js";
import { banAt, isOver, marksToUndo, mayChoose } from "./game.js";
import { Hand } from "./hand.js";
import { ZOOM_STEP } from "./recogniser.js";
import { View } from "./view.js";
import {
  BOARD,
  contentOf,
  explain,
  guidance,
  happening,
  ownColour,
  place,
  standing,
} from "./words.js";

/** @import { Client } from "../client.js" */
/** @import { Cell, RoomEvent, State } from "../types.js" */
/** @import { Palette } from "./palette.js" */
/** @import { Shell } from "./shell.js" */
/** @import { Problem } from "./words.js" */

/**
 * @typedef {object} Host
 * @property {Shell} shell
 * @property {() => Palette} palette
 * @property {() => {shown: number | null, isNumbered: boolean, confirms: boolean}} settings
 * @property {(name: string, detail: object) => boolean} report Gives false if a listener cancels.
 */

/** How long a refusal shows. */
const NOTICE_MS = 3000;

export class Table {
  /** @type {{view: View, room: string | null, end: AbortController} | null} */
  #board = null;
  /** @type {State["offer"]} As it was before the latest event. */
  #offer = null;
  #notice = "";
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #noticeTimer;
  /** Why there is nothing more to show. */
  #failure = "";
  /** The game and the place that were last reported, so that each is reported once. */
  #reported = { ending: 0, place: "" };
  #isClosed = false;
  #stops;
  #client;
  #host;
  #hand;

  /**
   * @param {Client} client
   * @param {Host} host
   */
  constructor(client, host) {
    this.#client = client;
    this.#host = host;
    this.#hand = new Hand(client, {
      changed: () => this.show(),
      refused: (problem) => this.refuse(problem),
    });
    host.shell.choose = (side) => this.#hand.choose(side);
    this.#stops = [
      client.on("event", (event) => this.#hear(event)),
      client.on("joined", () => this.#arrive()),
      client.on("change", () => {
        if (client.closeReason) this.fail(client.closeReason);
        else this.show();
      }),
    ];
    this.#arrive();
    this.show();
  }

  close() {
    this.#isClosed = true;
    for (const stop of this.#stops) stop();
    clearTimeout(this.#noticeTimer);
    this.#board?.end.abort();
    this.#host.shell.clear();
  }

  recolour() {
    this.#board?.view.recolour(this.#host.palette());
  }

  /** @param {Problem} problem One that leaves the game as it was. */
  refuse(problem) {
    // The board keeps its own note of a move that was not sent.
    if (this.#isClosed || !this.#reportProblem(problem) || problem.code === "disconnected") return;
    const say = (/** @type {string} */ text) => {
      this.#notice = text;
      this.show();
    };
    say(explain(problem));
    clearTimeout(this.#noticeTimer);
    this.#noticeTimer = setTimeout(() => say(""), NOTICE_MS);
  }

  /** @param {Problem} problem One that ends the board's part in the game. */
  fail(problem) {
    if (this.#isClosed || this.#failure) return;
    const isOrigin = problem.code === "not_allowed" && !this.#client.room;
    const cause = isOrigin ? { why: /** @type {const} */ ("origin"), ...problem } : problem;
    this.#failure = explain(cause);
    this.#reportProblem(cause);
    this.show();
  }

  show() {
    if (this.#isClosed) return;
    const { state, room, seat } = this.#client;
    const { shell } = this.#host;
    if (this.#board && this.#board.room !== room) {
      this.#board.end.abort();
      this.#board = null;
      shell.clear();
    }
    shell.status(this.#failure || this.#statusLine());
    if (!state) return;
    const { view } = (this.#board ??= this.#setUp(state));
    const { moves, status } = state;
    const { shown, isNumbered, confirms } = this.#host.settings();
    const count = Math.min(shown ?? Infinity, moves.length);
    const isLive = count === moves.length;
    const hasChoice = !this.#failure && mayChoose(state, seat);
    view.show({
      moves,
      count,
      line: (isLive && status.state === "won" && status.line) || null,
      doomed: isLive ? marksToUndo(state) : 0,
      pending: isLive ? this.#hand.pending : [],
      seat,
      banned: (isLive && status.forbidden?.map(([row, col]) => [row, col])) || [],
      isPlayable: isLive && !this.#hand.objection(state),
      isNumbered,
      // A mark here gives the choice of side away, which a newcomer may not expect.
      confirms: confirms || hasChoice,
    });
    shell.buttons.mine.hidden = !seat;
    shell.hint(this.#hint(state, view), (view.queried ?? view.aim)?.isHigh);
    const isSent = this.#hand.isChoosing || this.#hand.pending.length > 0;
    const choice = !hasChoice ? "none" : isSent ? "sent" : "open";
    shell.guide(this.#failure ? "" : guidance(state, seat), choice);
    this.#offer = state.offer;
  }

  #statusLine() {
    const { state, seat, connection, stalled } = this.#client;
    if (connection === "reconnecting") return BOARD.reconnecting;
    if (stalled) return BOARD.stalled;
    if (!state) return BOARD.connecting;
    return [standing(state, seat), ownColour(state, seat)].filter(Boolean).join(" · ");
  }

  /**
   * @param {State} state
   * @param {View} view
   */
  #hint(state, { aim, queried }) {
    const [{ rules, status }, { slow, unsent }] = [state, this.#hand];
    if (queried) return explain({ code: "forbidden", ban: banAt(state, queried.cell) });
    if (aim && status.choose) return BOARD.confirmAdding(cellName(rules, aim.cell));
    if (aim) return BOARD.confirm(cellName(rules, aim.cell));
    if (slow) return BOARD.sending(cellName(rules, slow));
    return this.#notice || (unsent ? BOARD.notSent(cellName(rules, unsent)) : "");
  }

  /** @param {State} state */
  #setUp(state) {
    const { shell } = this.#host;
    const [{ rules }, end] = [state, new AbortController()];
    /** @type {View} */
    const view = new View(shell.canvas, rules, this.#host.palette(), {
      admits: (cell) => this.#admits(state, view, cell),
      play: (cell) => this.#hand.play(cell, rules.gravity),
      describe: (cell) => {
        const content = view.queried ? BOARD.banned : contentOf(state, view.marks.at(cell));
        shell.announce(`${place(rules, cell)}: ${content}`);
      },
      aimed: () => this.show(),
      signal: end.signal,
    });
    shell.controls.hidden = !view.roams;
    shell.buttons.last.onclick = () => view.handle([{ type: "find", whose: "anyone" }]);
    shell.buttons.mine.onclick = () => view.handle([{ type: "find", whose: "mine" }]);
    shell.buttons.zoomIn.onclick = () => view.handle([{ type: "zoom", factor: ZOOM_STEP }]);
    shell.buttons.zoomOut.onclick = () => view.handle([{ type: "zoom", factor: 1 / ZOOM_STEP }]);
    return { view, room: this.#client.room, end };
  }

  /**
   * @param {State} state
   * @param {View} view
   * @param {Cell} cell
   */
  #admits(state, { marks }, cell) {
    if (this.#hand.pending.some((sent) => sent.join() === cell.join())) return false;
    const isLive = marks.placed.length === state.moves.length;
    const ban = isLive && banAt(state, cell);
    if (ban) {
      // The board is already saying why, since the cell is being pointed at.
      this.#reportProblem({ code: "forbidden", ban });
      return false;
    }
    /** @type {Problem} */
    const taken = { code: "occupied", why: state.rules.gravity ? "column_full" : "cell_taken" };
    /** @type {Problem | null} */
    const problem = isLive
      ? (this.#hand.objection(state) ?? (marks.at(cell) ? taken : null))
      : { code: "not_live" };
    if (problem) this.refuse(problem);
    return !problem;
  }

  #arrive() {
    const { room, seat, token, state } = this.#client;
    if (!state) return;
    if (this.#reported.place !== `${room} ${seat}`) {
      this.#reported = { place: `${room} ${seat}`, ending: isOver(state) ? state.game : 0 };
      this.#host.report("joined", { room, seat, token });
    }
    this.#host.shell.announce(standing(state, seat));
    this.#reportEnding(state);
  }

  /** @param {RoomEvent} event */
  #hear(event) {
    const { state, seat } = this.#client;
    if (!state) return;
    const { shell } = this.#host;
    shell.announce(happening(event, state, this.#offer));
    if (!("status" in event)) return;
    if (!isSettingUp(state)) shell.announce(standing(state, seat));
    this.#hand.unsent = null;
    if (event.type === "moved")
      this.#host.report("moved", { seat: event.seat, row: event.row, col: event.col });
    this.#reportEnding(state);
  }

  /**
   * A game can also end while the link is down, and then no event tells of it.
   * @param {State} state
   */
  #reportEnding(state) {
    const { game, status } = state;
    const isNew = this.#reported.ending !== game;
    this.#reported.ending = isOver(state) ? game : 0;
    if (!isNew || (status.state !== "won" && status.state !== "drawn")) return;
    const winner = status.state === "won" ? status.winner : null;
    this.#host.report("ended", { game, winner, reason: status.reason });
  }

  /** @param {Problem} problem */
  #reportProblem(problem) {
    const { code, why = null } = problem;
    return this.#host.report("problem", { code, why, text: explain(problem) });
  }
}
