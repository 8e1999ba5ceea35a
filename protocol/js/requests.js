// The requests that await an answer, and what becomes of them when the link is lost.
//
// They go out one at a time. So a move can name the one before it in `seen`, and a lost link leaves
// at most one outcome in doubt.

import { RequestError } from "./error.js";
import { isInOpening, isSettingUp, isStartMark } from "./opening.js";

/** @import { Mirror } from './mirror.js' */
/** @import { Request, RoomEvent, State } from './types.js' */

/**
 * @typedef {object} Pending
 * @property {Request} request
 * @property {() => void} resolve
 * @property {(error: RequestError) => void} reject
 * @property {{ room: string, seq: number }} [seen] The last event after which it still stands.
 * @property {boolean} [isEarly] Whether it was made with no game running, and so for the next.
 * @property {{ game: number, marks: number }} [firstSent] The board when a play first went out.
 * @property {boolean} [hasLanded] Whether it is known to have worked, whatever happens next.
 * @property {ReturnType<typeof setTimeout>} [deadline]
 * @property {boolean} [isOverdue]
 */

/** How long a request may wait for a connection. */
const PATIENCE_MS = 30_000;

/** Requests that count once however often they are sent. */
const REPEATABLE = new Set(["join", "move", "choose", "leave", "ping"]);

export class Requests {
  /** @type {Pending[]} */
  #queue = [];
  /** @type {number | null} The id that the first in the queue went out with, on this socket. */
  #awaited = null;
  /** Whether the first in the queue has its answer, and waits only for the game to start. */
  #awaitsStart = false;
  #isPaused = true;
  #send;
  #mirror;
  #mayGo;

  /**
   * @param {(request: Request) => number} send Sends a request, and gives its id.
   * @param {() => Mirror | null} mirror
   * @param {(request: Request) => boolean} mayGo If it may not, it waits for `proceed`.
   */
  constructor(send, mirror, mayGo) {
    this.#mayGo = mayGo;
    this.#send = send;
    this.#mirror = mirror;
  }

  /** The request that is being answered, or is next to go out. */
  get first() {
    return this.#queue.at(0)?.request;
  }

  /**
   * @param {Request} request
   * @returns {Promise<void>}
   */
  add(request) {
    return new Promise((resolve, reject) => {
      // Copying through JSON throws now, to the caller, at anything that could not be sent later.
      /** @type {Pending} */
      const pending = { request: JSON.parse(JSON.stringify(request)), resolve, reject };
      const mirror = this.#mirror();
      if (mirror) pending.seen = { room: mirror.room, seq: mirror.seq };
      pending.isEarly = mirror?.state.status.state !== "playing";
      this.#queue.push(pending);
      if (this.#isPaused) this.#startDeadline(pending);
      this.#sendNext();
    });
  }

  /** Starts sending, once the link is open and any seat is resumed. */
  proceed() {
    this.#isPaused = false;
    this.#sendNext();
  }

  /** Stops sending, because the link is lost. */
  pause() {
    const [first] = this.#queue;
    if (this.#awaited !== null && (first.hasLanded || !REPEATABLE.has(first.request.type))) {
      this.#abandon(first, "the connection was lost before the answer came");
    }
    this.#halt();
    for (const pending of [...this.#queue]) this.#startDeadline(pending);
  }

  /**
   * Settles the request with this id, and tells whether there was one.
   * @param {number | null | undefined} id
   * @param {RequestError} [refusal]
   */
  answer(id, refusal) {
    if (this.#awaited === null || id !== this.#awaited) return false;
    // Whoever fills a room expects to find the game running, and `started` is a message behind.
    if (!refusal && this.#mirror()?.isAboutToStart()) {
      this.#queue[0].hasLanded = this.#awaitsStart = true;
    } else if (refusal?.code === "stale" && this.#wasOvertakenHarmlessly()) {
      this.#sendFirstAfresh();
    } else {
      this.#finishFirst(refusal);
    }
    return true;
  }

  /** Resolves a `leave` that is next in line, and tells whether there was one. */
  grantLeave() {
    const isLeaving = this.first?.type === "leave";
    if (isLeaving) this.#settle(this.#queue[0]);
    return isLeaving;
  }

  /** @param {string} why */
  abandonAll(why) {
    this.#halt();
    for (const pending of [...this.#queue]) this.#abandon(pending, why);
  }

  /**
   * Takes note of an event that has just been applied.
   * @param {RoomEvent} event
   * @param {Mirror} mirror
   */
  noteEvent(event, { state, seat }) {
    const isOfStart = event.type === "started" || isStartMark(event, state);
    for (const pending of this.#queue) {
      const { request, seen, firstSent, isEarly } = pending;
      // Only this client plays for its seat, and it has one play out at a time.
      if (firstSent && !isOfStart) pending.hasLanded ||= isOwnPlay(event, seat);
      const stands = isOfStart ? isPlay(request) && isEarly : stillStands(request, event, seat);
      if (seen?.seq === event.seq - 1 && stands) seen.seq = event.seq;
      if (isOfStart && !isSettingUp(state)) pending.isEarly = false;
    }
    if (this.#awaitsStart && !this.#mirror()?.isAboutToStart()) this.#finishFirst();
  }

  /**
   * Looks for a play in doubt in a state that came in place of the missed events.
   * @param {Mirror} mirror
   */
  noteState({ state, seat }) {
    const first = this.#queue.at(0);
    if (first?.firstSent?.game !== state.game) return;
    first.hasLanded ||= showsPlay(state, seat, first.request, first.firstSent.marks);
  }

  /**
   * Gives up the plays and offers that were chosen in a position which the server no longer has. It
   * could not tell by itself, because after a restore it uses the same `seq` for other events.
   */
  dropOutdated() {
    const message = "the game has changed since the request was made";
    for (const pending of this.#queue.filter(({ request }) => dependsOnPosition(request))) {
      this.#settle(pending, new RequestError({ code: "stale", message }));
    }
  }

  /**
   * Whether the first request is a move that went out before some events arrived, and still stands
   * after them all. That is so when a game has started and the client had not heard yet.
   */
  #wasOvertakenHarmlessly() {
    const [{ request, seen, hasLanded }] = this.#queue;
    if (request.type !== "move" || hasLanded || !seen) return false;
    return seen.seq === this.#mirror()?.seq && seen.seq > (request.seen ?? Infinity);
  }

  #sendFirstAfresh() {
    const [first] = this.#queue;
    Object.assign(first.request, { seen: undefined });
    first.firstSent = undefined;
    this.#awaited = null;
    this.#sendNext();
  }

  /** @param {RequestError} [refusal] */
  #finishFirst(refusal) {
    this.#settle(this.#queue[0], refusal);
    this.#awaited = null;
    this.#awaitsStart = false;
    this.#sendNext();
  }

  #halt() {
    this.#isPaused = true;
    this.#awaited = null;
    this.#awaitsStart = false;
  }

  #sendNext() {
    const pending = this.#queue.at(0);
    if (!pending || this.#isPaused || this.#awaited !== null) return;
    const { request, seen } = pending;
    if (!this.#mayGo(request)) return;
    const mirror = this.#mirror();
    if (mirror && dependsOnPosition(request)) {
      request.seen ??= seen?.room === mirror.room ? seen.seq : mirror.seq;
    }
    if (mirror && isPlay(request)) {
      pending.firstSent ??= { game: mirror.state.game, marks: mirror.state.move_count };
    }
    this.#awaited = this.#send(request);
  }

  /**
   * The deadline outlives a reconnection, so that a link which keeps failing cannot extend it.
   * @param {Pending} pending
   */
  #startDeadline(pending) {
    const expire = () => {
      pending.isOverdue = true;
      if (this.#isPaused) this.#abandon(pending, "the server cannot be reached");
    };
    if (pending.isOverdue) expire();
    else pending.deadline ??= setTimeout(expire, PATIENCE_MS);
  }

  /**
   * @param {Pending} pending
   * @param {string} message
   */
  #abandon(pending, message) {
    this.#settle(pending, new RequestError({ code: "disconnected", message }));
  }

  /**
   * @param {Pending} pending
   * @param {RequestError} [error]
   */
  #settle(pending, error) {
    this.#queue.splice(this.#queue.indexOf(pending), 1);
    clearTimeout(pending.deadline);
    if (error && !pending.hasLanded) pending.reject(error);
    else pending.resolve();
  }
}

/**
 * A play is what a seat does with its turn: a move, or a choice of side.
 * @param {Request} request
 */
function isPlay(request) {
  return request.type === "move" || request.type === "choose";
}

/**
 * @param {RoomEvent} event
 * @param {number | null} seat
 */
function isOwnPlay(event, seat) {
  return (event.type === "moved" || event.type === "chose") && event.seat === seat;
}

/**
 * Whether `state` has the effect of a play that went out with `marks` on the board.
 * @param {State} state
 * @param {number | null} seat
 * @param {Request} request
 * @param {number} marks
 */
function showsPlay(state, seat, request, marks) {
  const since = state.moves.slice(marks);
  if (request.type === "choose") {
    const wentOn = state.status.state === "playing" ? !isInOpening(state) : since.length > 0;
    const hasSide = state.seats.some((at) => at.seat === seat && at.side === request.side);
    return Boolean(state.rules.opening) && wentOn && hasSide;
  }
  if (request.type !== "move") return false;
  const { row, col } = request;
  return since.some((mark) => mark[0] === seat && mark[1] === (row ?? mark[1]) && mark[2] === col);
}

/** @param {Request} request */
function dependsOnPosition(request) {
  return isPlay(request) || request.type === "offer";
}

/**
 * Whether someone who made a request just before `event` would have made it just after, too. The
 * client's own earlier requests are no surprise to it. But a play does not carry over into the next
 * turn, or a double click would play two.
 * @param {Request} request
 * @param {RoomEvent} event
 * @param {number | null} seat
 */
function stillStands(request, event, seat) {
  if (event.type === "said" || event.type === "presence") return true;
  if (!isPlay(request)) return "seat" in event && event.seat === seat;
  if ("status" in event && isOwnPlay(event, seat)) {
    return event.status.state === "playing" && (event.status.turn ?? seat) === seat;
  }
  return event.type !== "undone";
}
