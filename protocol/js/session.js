// One client's stay on the server, across as many sockets as it takes.

import { ClockCheck } from "./clock-check.js";
import { RequestError } from "./error.js";
import { Greeting } from "./greeting.js";
import { Link } from "./link.js";
import { Arrival, Mirror } from "./mirror.js";
import { isSettingUp } from "./opening.js";
import { Pulse } from "./pulse.js";
import { Requests } from "./requests.js";

/** @import { Credential } from './credential.js' */
/** @import { CloseReason, Connection, Notices } from './notices.js' */
/** @import { Listeners } from './listeners.js' */
/** @import { Refusal, Request, RoomEvent, ServerMessage } from './types.js' */

/** Refusals that waiting may mend. */
const PASSING = ["unavailable", "rate_limited", "limit"];

export class Session {
  /** @type {Connection} */
  connection = "connecting";
  /** @type {CloseReason | null} */
  closeReason = null;
  /** @type {Mirror | null} */
  mirror = null;
  pulse = new Pulse({
    isWatched: () => this.connection === "open" && this.mirror?.state.status.state === "playing",
    ping: () => this.#send({ type: "ping" }),
    changed: () => this.#listeners.call("change"),
  });
  greeting;

  #link;
  #listeners;
  #requests = new Requests(
    (request) => this.#send(request),
    () => this.mirror,
    (request) => this.#mayGo(request),
  );
  #clockCheck = new ClockCheck(
    (request) => this.#send(request),
    () => (this.connection === "open" ? this.mirror?.countdowns : undefined),
  );
  #lastId = 0;
  /** @type {Arrival | null} */
  #arrival = null;
  /** @type {{ id: number, request: Request } | null} The attempt to get back into the room. */
  #reentry = null;
  /** @type {Request | null} The `match` that led to this room, if one did. */
  #match = null;

  /**
   * @param {string} url
   * @param {typeof WebSocket} WebSocket
   * @param {Listeners<Notices>} listeners
   * @param {Credential} [credential]
   */
  constructor(url, WebSocket, listeners, credential) {
    this.#listeners = listeners;
    this.greeting = new Greeting(credential, {
      send: (request) => this.#send(request),
      done: () => this.#greeted(),
      needsNoPlayer: () => {
        const { first } = this.#requests;
        return Boolean(this.mirror || (first?.type === "join" && first.token));
      },
      failed: (refusal) => (refusal ? this.#retryOrStop(refusal) : this.#link.reconnect()),
    });
    this.#link = new Link(url, WebSocket, {
      opened: () => this.greeting.begin(),
      received: (message) => {
        this.pulse.heard();
        this.#received(message);
        this.#clockCheck.plan();
      },
      lost: () => this.#lost(),
      dismissed: (reason) => this.close(reason),
      isLoading: () => Boolean(this.#reentry || this.#requests.first?.type === "join"),
    });
  }

  /** @param {Request} request */
  ask(request) {
    if (this.connection !== "closed") return this.#requests.add(request);
    const message = this.#whyClosed();
    return Promise.reject(new RequestError({ code: "disconnected", message }));
  }

  /** @param {CloseReason | null} reason Null if it is the user's wish. */
  close(reason) {
    if (this.connection === "closed") return;
    this.closeReason = reason;
    this.connection = "closed";
    this.#link.close();
    this.greeting.cancel();
    this.pulse.stop();
    this.#clockCheck.reset();
    this.#requests.abandonAll(this.#whyClosed());
    this.#listeners.call("change");
  }

  #whyClosed() {
    return this.closeReason?.message ?? "the client is closed";
  }

  /** @param {Request} request */
  #send(request) {
    const id = ++this.#lastId;
    this.#link.send({ ...request, id });
    return id;
  }

  /**
   * A connection whose credential has lapsed must not take a new seat as nobody.
   * @param {Request} request
   */
  #mayGo(request) {
    if (!this.greeting.hasLapsed || this.mirror || !asksForSeat(request)) return true;
    if (!this.greeting.isUnderWay) this.greeting.begin();
    return false;
  }

  #greeted() {
    if (this.mirror) {
      const { room, token, seq: since, seqAt: since_at } = this.mirror;
      this.#reenter({
        type: "join",
        room,
        since,
        since_at,
        ...(token ? { token } : { watch: true }),
      });
    } else {
      this.#proceed();
      this.#listeners.call("change");
    }
  }

  /** @param {Request} request */
  #reenter(request) {
    this.#reentry = { id: this.#send(request), request };
  }

  #proceed() {
    this.#reentry = null;
    this.connection = "open";
    this.#requests.proceed();
  }

  #lost() {
    this.#arrival = this.#reentry = null;
    this.greeting.cancel();
    this.pulse.stop();
    this.#clockCheck.reset();
    this.#requests.pause();
    if (this.connection === "open") {
      this.connection = "reconnecting";
      this.#listeners.call("change");
    }
  }

  /** @param {ServerMessage} received */
  #received({ id, ...message }) {
    switch (message.type) {
      case "welcome":
        return this.greeting.welcome(id, message.player);
      case "joined":
        this.#arrival = new Arrival(message, id);
        return this.#enterIfWhole();
      case "moves":
        this.#arrival?.add(message.moves);
        return this.#enterIfWhole();
      case "redacted":
        return this.#redact(message);
      case "left":
        this.mirror = null;
        this.#answered(id);
        return this.#listeners.call("change");
      case "pong":
        this.mirror?.countdowns.time.note(message.at);
        return this.#answered(id);
      case "clocks":
        this.mirror?.countdowns.noteReading(message);
        return this.#clockCheck.answer(id);
      case "error":
        if (this.greeting.refuse(id, message)) return;
        if (this.#reentry && id === this.#reentry.id) return this.#turnedAway(message);
        this.#clockCheck.answer(id, message);
        return this.#answered(id, new RequestError(message));
      default:
        if ("seq" in message) this.#apply(message, id);
    }
  }

  /**
   * @param {ServerMessage['id']} id
   * @param {RequestError} [refusal]
   */
  #answered(id, refusal) {
    if (this.#requests.answer(id, refusal)) this.#link.trust();
  }

  /** @param {Extract<ServerMessage, { type: 'redacted' }>} notice */
  #redact(notice) {
    const { player } = this.greeting;
    const isSeated = () => this.mirror?.state.seats.some((taken) => taken.player === player);
    const wasSeated = isSeated();
    this.mirror?.redact(notice);
    // A site's user may come back as someone new, but not merely by reconnecting.
    if (wasSeated && !isSeated() && this.mirror?.seat)
      this.close({ code: "bad_token", why: "erased", message: "this player has been erased" });
    else this.#listeners.call("change");
  }

  #enterIfWhole() {
    if (!this.#arrival?.isWhole()) return;
    const { joined, id } = this.#arrival;
    this.#arrival = null;
    if (this.mirror) {
      const isRewound = this.mirror.isRewoundBy(joined);
      this.mirror.rejoin(joined);
      if (joined.state) this.#requests.noteState(this.mirror);
      if (isRewound && this.#reentry) this.#requests.dropOutdated();
    } else {
      this.mirror = new Mirror(joined);
      const { first } = this.#requests;
      this.#match = first?.type === "match" ? first : null;
    }
    if (this.#reentry) this.#proceed();
    else this.#answered(id);
    this.#listeners.call("joined");
    this.#listeners.call("change");
  }

  /**
   * @param {RoomEvent} event
   * @param {ServerMessage['id']} id
   */
  #apply(event, id) {
    if (!this.mirror) return;
    if (event.seq !== this.mirror.seq + 1) return this.#link.reconnect();
    this.mirror.apply(event);
    this.#requests.noteEvent(event, this.mirror);
    this.#answered(id);
    // Whoever moves on a change must not be handed half of a start position.
    const isWhole = !isSettingUp(this.mirror.state);
    this.#listeners.call("event", event);
    if (isWhole) this.#listeners.call("change");
  }

  /** @param {Refusal} refusal Of the attempt to get back into the room. */
  #turnedAway(refusal) {
    const { code, field } = refusal;
    const isSeatGone = code === "bad_token" || code === "no_such_room";
    const request = this.#reentry?.request;
    const wasResuming = request?.type === "join";
    if (wasResuming && field === "since_at" && request.since_at !== undefined) {
      // A server of release 0.1.0 does not know the field.
      this.#reenter({ ...request, since_at: undefined });
    } else if (isSeatGone && this.#requests.grantLeave()) {
      this.mirror = null;
      this.#proceed();
      this.#listeners.call("change");
    } else if (isSeatGone && wasResuming && this.#match && this.mirror?.state.game === 0) {
      if (this.greeting.hasLapsed) this.#retryOrStop(refusal);
      else this.#reenter(this.#match);
    } else {
      this.#retryOrStop(refusal);
    }
  }

  /** @param {Refusal} refusal Of something that the connection cannot do without. */
  #retryOrStop({ code, message, why, retry_after_ms }) {
    if (PASSING.includes(code)) this.#link.reconnect(retry_after_ms ?? 0);
    else this.close({ code, message, ...(why && { why }) });
  }
}

/** @param {Request} request */
function asksForSeat(request) {
  if (request.type === "join") return request.token === undefined && !request.watch;
  return request.type === "create" || request.type === "match";
}
