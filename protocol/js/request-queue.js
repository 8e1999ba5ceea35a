// Queues the user's requests, and decides which to resend after a lost connection.
//
// Only one request is in flight at a time. So a move's `seen` field (the last event that the client saw)
// can cover the previous move, and a lost connection leaves at most one request with an unknown outcome.

import { RequestError, disconnected } from "./error.js";
import { isInOpening, isSettingUp, isStartMark } from "./opening.js";

/** @import { LocalRoom } from './local-room.js' */
/** @import { Refusal, Request, RoomEvent, State } from './types.js' */
/** @typedef {(request: Request, onAnswer?: (refusal?: Refusal) => void) => void} Send */

/**
 * @typedef {object} QueuedRequest
 * @property {Request} request
 * @property {() => void} resolve
 * @property {(error: RequestError) => void} reject
 * @property {{ room: string, seq: number }} [validAt] The latest event that leaves the request
 *   valid. Its `seq` is sent as the request's `seen` field.
 * @property {boolean} [isForNextGame] Whether the request was made while no game was running.
 * @property {{ game: number, marks: number }} [sentAt] The game and its number of marks when a move
 *   or choice was first sent.
 * @property {boolean} [hasSucceeded] Once true, the request resolves even if an error follows.
 * @property {ReturnType<typeof setTimeout>} [timer]
 * @property {boolean} [hasTimedOut]
 */

/** How long a request may wait for a connection. */
const TIMEOUT_MS = 30_000;

/** The requests that are safe to send twice. */
const IDEMPOTENT_TYPES = ["join", "move", "choose", "leave", "ping"];

export class RequestQueue {
  /** @type {QueuedRequest[]} */
  #queue = [];
  /** @type {'paused' | 'idle' | 'awaiting-answer' | 'awaiting-game-start'} */
  #phase = "paused";
  #session;

  /**
   * @param {{ send: Send, room: () => LocalRoom | null, maySend: (request: Request) => boolean }} session
   *   If `maySend` returns false, the queue waits for the next `resume()`.
   */
  constructor(session) {
    this.#session = session;
  }

  /** The request that is in flight, or is the next to be sent. */
  get first() {
    return this.#queue.at(0)?.request;
  }

  /**
   * Queues a request. The promise settles when the request succeeds or fails.
   * @param {Request} request
   * @returns {Promise<void>}
   */
  add(request) {
    return new Promise((resolve, reject) => {
      // Copy through JSON, so that a request that cannot be serialised fails now instead of when it is sent.
      /** @type {QueuedRequest} */
      const queued = { request: JSON.parse(JSON.stringify(request)), resolve, reject };
      const room = this.#session.room();
      if (room) queued.validAt = { room: room.code, seq: room.seq };
      queued.isForNextGame = room?.state.status.state !== "playing";
      this.#queue.push(queued);
      if (this.#phase === "paused") this.#startTimeout(queued);
      this.#sendNextRequestIfIdle();
    });
  }

  /** Starts sending requests. Call this once the client has connected and has rejoined its room, if any. */
  resume() {
    this.#phase = "idle";
    this.#sendNextRequestIfIdle();
  }

  /** Stops sending because the connection is lost. */
  pause() {
    const [first] = this.#queue;
    const isInFlight = this.#phase === "awaiting-answer" || this.#phase === "awaiting-game-start";
    if (isInFlight && (first.hasSucceeded || !IDEMPOTENT_TYPES.includes(first.request.type))) {
      this.#settle(first, disconnected("the connection was lost before the answer came"));
    }
    this.#phase = "paused";
    for (const queued of [...this.#queue]) this.#startTimeout(queued);
  }

  /** @param {RequestError} error */
  rejectAll(error) {
    this.#phase = "paused";
    for (const queued of [...this.#queue]) this.#settle(queued, error);
  }

  /** Resolves the first request without sending it. */
  resolveFirst() {
    this.#settle(this.#queue[0]);
  }

  /**
   * Rejects every queued move, choice and offer after the server has been restored from a backup. The
   * server cannot detect that those requests are stale, because a restored server reuses `seq` numbers.
   */
  rejectStale() {
    const message = "the game has changed since the request was made";
    for (const queued of this.#queue.filter(({ request }) => dependsOnBoardPosition(request))) {
      this.#settle(queued, new RequestError({ code: "stale", message }));
    }
  }

  /**
   * Records, for each queued request, whether an event completed it or left it valid.
   * @param {RoomEvent} event An event that has just been applied to `room`.
   * @param {LocalRoom} room
   */
  onEvent(event, room) {
    const startsGame = event.type === "started" || isStartMark(event, room.state);
    for (const queued of this.#queue) {
      const { request, validAt, sentAt, isForNextGame } = queued;
      // Only this client can move for its seat, so a move event for that seat means the request succeeded.
      if (sentAt && !startsGame) queued.hasSucceeded ||= isMoveOrColourChoiceBy(room.seat, event);
      const isValid = startsGame
        ? isMoveOrColourChoice(request) && isForNextGame
        : isStillValid(request, event, room.seat);
      if (validAt?.seq === event.seq - 1 && isValid) validAt.seq = event.seq;
      if (startsGame && !isSettingUp(room.state)) queued.isForNextGame = false;
    }
    if (this.#phase === "awaiting-game-start" && !room.isGameStarting())
      this.#settleRequestAndSendNext();
  }

  /**
   * Checks whether an unanswered move or choice succeeded, when the server has sent a whole state
   * instead of the missed events.
   * @param {LocalRoom} room
   */
  onStateReplaced({ state, seat }) {
    const first = this.#queue.at(0);
    if (first?.sentAt?.game !== state.game) return;
    first.hasSucceeded ||= hasTakenEffect(first.request, state, seat, first.sentAt.marks);
  }

  #sendNextRequestIfIdle() {
    const first = this.#queue.at(0);
    if (!first || this.#phase !== "idle" || !this.#session.maySend(first.request)) return;
    const { request, validAt } = first;
    const room = this.#session.room();
    if (room && dependsOnBoardPosition(request)) {
      request.seen ??= validAt?.room === room.code ? validAt.seq : room.seq;
    }
    if (room && isMoveOrColourChoice(request)) {
      first.sentAt ??= { game: room.state.game, marks: room.state.move_count };
    }
    this.#phase = "awaiting-answer";
    this.#session.send(request, (refusal) => this.#handleServerReply(refusal));
  }

  /** @param {Refusal} [refusal] */
  #handleServerReply(refusal) {
    const [first] = this.#queue;
    const room = this.#session.room();
    if (!refusal && room?.isGameStarting()) {
      // If the request filled the room, delay resolving the request until the game has started.
      first.hasSucceeded = true;
      this.#phase = "awaiting-game-start";
    } else if (refusal?.code === "stale" && canResendWithNewerSeen(first, room)) {
      Object.assign(first.request, { seen: undefined });
      first.sentAt = undefined;
      this.resume();
    } else {
      this.#settleRequestAndSendNext(refusal && new RequestError(refusal));
    }
  }

  /** @param {RequestError} [error] */
  #settleRequestAndSendNext(error) {
    this.#settle(this.#queue[0], error);
    this.resume();
  }

  /**
   * Starts a request's timeout. The timer survives a reconnect, so repeated disconnects cannot extend it.
   * @param {QueuedRequest} queued
   */
  #startTimeout(queued) {
    const timeOut = () => {
      queued.hasTimedOut = true;
      if (this.#phase === "paused")
        this.#settle(queued, disconnected("the server cannot be reached"));
    };
    if (queued.hasTimedOut) timeOut();
    else queued.timer ??= setTimeout(timeOut, TIMEOUT_MS);
  }

  /**
   * Removes a request from the queue, and resolves or rejects its promise.
   * @param {QueuedRequest} queued
   * @param {RequestError} [error]
   */
  #settle(queued, error) {
    this.#queue.splice(this.#queue.indexOf(queued), 1);
    clearTimeout(queued.timer);
    if (error && !queued.hasSucceeded) queued.reject(error);
    else queued.resolve();
  }
}

/** @param {Request} request */
const isMoveOrColourChoice = (request) => request.type === "move" || request.type === "choose";

/** @param {Request} request */
const dependsOnBoardPosition = (request) =>
  isMoveOrColourChoice(request) || request.type === "offer";

/**
 * @param {number | null} seat
 * @param {RoomEvent} event
 */
function isMoveOrColourChoiceBy(seat, event) {
  return (event.type === "moved" || event.type === "chose") && event.seat === seat;
}

/**
 * Whether a move that the server refused as stale is still valid, and so can be resent. This
 * happens when the client sends the move just before it receives `started`.
 * @param {QueuedRequest} queued
 * @param {LocalRoom | null} room
 */
function canResendWithNewerSeen({ request, validAt, hasSucceeded }, room) {
  if (request.type !== "move" || hasSucceeded || !validAt) return false;
  return validAt.seq === room?.seq && validAt.seq > (request.seen ?? Infinity);
}

/**
 * Whether `state` shows the effect of a move or choice by `seat`.
 * @param {Request} request
 * @param {State} state
 * @param {number | null} seat
 * @param {number} marksWhenSent
 */
function hasTakenEffect(request, state, seat, marksWhenSent) {
  const added = state.moves.slice(marksWhenSent);
  if (request.type === "choose") {
    const isPastOpening = state.status.state === "playing" ? !isInOpening(state) : added.length > 0;
    const hasSide = state.seats.some((taken) => taken.seat === seat && taken.side === request.side);
    return Boolean(state.rules.opening) && isPastOpening && hasSide;
  }
  if (request.type !== "move") return false;
  const { row, col } = request;
  return added.some((mark) => mark[0] === seat && mark[1] === (row ?? mark[1]) && mark[2] === col);
}

/**
 * Whether a request that was made just before `event` still reflects the user's intent after
 * `event`. Events caused by the user's own requests keep the request valid. The exception is a
 * queued move when the user's turn ends, because otherwise a double click would play two turns.
 * @param {Request} request
 * @param {RoomEvent} event
 * @param {number | null} seat The user's seat.
 */
function isStillValid(request, event, seat) {
  if (event.type === "said" || event.type === "presence") return true;
  if (!isMoveOrColourChoice(request)) return "seat" in event && event.seat === seat;
  if ("status" in event && isMoveOrColourChoiceBy(seat, event)) {
    return event.status.state === "playing" && (event.status.turn ?? seat) === seat;
  }
  return event.type !== "undone";
}
