// The client's side of the protocol. On each new connection, the session sends `hello`, rejoins its
// room, and then sends the queued requests. Incoming messages update the local copy of the room.

import { ClockPoller } from "./clock-poller.js";
import { helloWith } from "./credential.js";
import { disconnected } from "./error.js";
import { LocalRoom } from "./local-room.js";
import { isSettingUp } from "./opening.js";
import { ReconnectingSocket } from "./reconnecting-socket.js";
import { RequestQueue } from "./request-queue.js";
import { isTooEarly } from "./retry.js";
import { StallDetector } from "./stall-detector.js";

/** @import { Credential } from './credential.js' */
/** @import { CloseReason } from './error.js' */
/** @import { Refusal, Request, RoomEvent, ServerMessage } from './types.js' */

/** @type {Refusal} Used in place of the server's answer if the credential function fails. */
const CREDENTIAL_FAILED = { code: "unavailable", message: "the credential function failed" };

/** A client's conversation with the server, which continues across reconnects. */
export class Session {
  /** @type {'connecting' | 'open' | 'reconnecting' | 'closed'} */
  connection = "connecting";
  /** @type {CloseReason | null} */
  closeReason = null;
  /** @type {string | null} */
  player = null;
  /** @type {LocalRoom | null} */
  room = null;
  stallDetector = new StallDetector({
    isPlaying: () => this.connection === "open" && this.room?.state.status.state === "playing",
    ping: () => this.#send({ type: "ping" }),
    onChange: () => this.#emit("change"),
  });

  #socket;
  #credential;
  /** @type {Request} The `hello` request, without its credential. */
  #hello;
  #emit;
  #queue = new RequestQueue({
    send: (request, onAnswer) =>
      this.#send(request, (refusal) => {
        this.#socket.resetBackoff();
        onAnswer?.(refusal);
      }),
    room: () => this.room,
    maySend: (request) => this.#maySend(request),
  });
  #clockPoller = new ClockPoller((request, onAnswer) => this.#send(request, onAnswer));
  #lastId = 0;
  /** @type {Map<unknown, { request: Request, onAnswer: (refusal?: Refusal) => void }>} Keyed by request id. */
  #unanswered = new Map();
  /** @type {AbortController | null} Set while a credential is being fetched or checked. */
  #authentication = null;
  /** Whether the connection is anonymous because the credential expired, or could not be fetched or checked. */
  #needsFreshCredential = false;
  /** @type {ServerMessage & { type: 'joined' } | null} A `joined` message that is waiting for its `moves`. */
  #joined = null;
  /** @type {Request | null} The `match` request that put the client in its room, if any. */
  #matchRequest = null;

  /**
   * @param {string} url
   * @param {new (url: string) => unknown} WebSocket
   * @param {{ credential?: Credential, program?: boolean }} identity
   * @param {(name: 'change' | 'event' | 'joined', ...args: RoomEvent[]) => void} emit
   */
  constructor(url, WebSocket, { credential, program }, emit) {
    this.#credential = credential;
    this.#hello = { type: "hello", ...(program && { program }) };
    this.#emit = emit;
    this.#socket = new ReconnectingSocket(url, WebSocket, {
      onOpen: () => this.#authenticate(),
      onMessage: (message) => {
        this.stallDetector.restart();
        this.#onMessage(message);
        const isOpen = this.connection === "open";
        this.#clockPoller.schedule(isOpen ? this.room?.countdowns.msUntilRefresh() : null);
      },
      onDisconnect: () => this.#onDisconnect(),
      onFatal: (reason) => this.close(reason),
      expectsLargeMessage: () =>
        [...this.#unanswered.values()].some(({ request }) => request.type === "join"),
    });
  }

  /** Queues a request, or rejects it if the client is closed. @param {Request} request */
  request(request) {
    if (this.connection === "closed") return Promise.reject(this.#createClientClosedError());
    return this.#queue.add(request);
  }

  /** @param {CloseReason | null} reason Null if the user called `close()`. */
  close(reason) {
    if (this.connection === "closed") return;
    this.closeReason = reason;
    this.connection = "closed";
    this.#socket.close();
    this.#clearConnectionState();
    this.#queue.rejectAll(this.#createClientClosedError());
    this.#emit("change");
  }

  #createClientClosedError() {
    return disconnected(this.closeReason?.message ?? "the client is closed");
  }

  /**
   * @param {Request} request
   * @param {(refusal?: Refusal) => void} [onAnswer] Not called if the connection is lost first.
   */
  #send(request, onAnswer) {
    const id = ++this.#lastId;
    if (onAnswer) this.#unanswered.set(id, { request, onAnswer });
    this.#socket.send({ ...request, id });
  }

  async #authenticate() {
    const source = this.#credential;
    if (source == null) {
      // Without a credential, `hello` is refused only for a ban, so other requests need not wait for the reply.
      this.#send(this.#hello, (refusal) => refusal && this.#socket.reconnectOrGiveUp(refusal));
      return this.#rejoinRoomOrMarkOpen();
    }
    this.#authentication = new AbortController();
    const { signal } = this.#authentication;
    const hello = await helloWith(source, signal);
    if (signal.aborted) return;
    if (hello) this.#send({ ...this.#hello, ...hello }, (refusal) => this.#onHelloAnswer(refusal));
    else this.#onHelloAnswer(CREDENTIAL_FAILED);
  }

  /** @param {Refusal} [refusal] */
  #onHelloAnswer(refusal) {
    this.#authentication?.abort();
    this.#authentication = null;
    const isUnchecked = isTooEarly(refusal) || refusal?.code === "unavailable";
    this.#needsFreshCredential = isUnchecked || refusal?.why === "expired";
    // Rejoining a room needs only the seat's token, so a player can continue while their credential has expired or
    // cannot be checked.
    const { first } = this.#queue;
    const isReturning = this.room || (first?.type === "join" && first.token);
    if (!refusal || (this.#needsFreshCredential && isReturning)) this.#rejoinRoomOrMarkOpen();
    else this.#socket.reconnectOrGiveUp(refusal);
  }

  /**
   * Returns whether a request may be sent now. A request for a new seat must wait until the
   * credential is renewed, because otherwise the player would take the seat anonymously.
   * @param {Request} request
   */
  #maySend(request) {
    if (!this.#needsFreshCredential || this.room || !asksForNewSeat(request)) return true;
    if (!this.#authentication) this.#authenticate();
    return false;
  }

  #rejoinRoomOrMarkOpen() {
    if (this.room) {
      const { code: room, token, seq: since, seqTimestamp, state } = this.room;
      const role = token ? { token } : { watch: true };
      // An outage lengthens a hosted room's wait, and only a whole state says by how much.
      const position = state.start_in_ms == null && { since, since_at: seqTimestamp };
      return this.#rejoin({ type: "join", room, ...position, ...role });
    }
    this.#markConnectionOpen();
    this.#emit("change");
  }

  /** @param {Request} request A `join`, or the `match` that first put the client in a room. */
  #rejoin(request) {
    this.#send(request, (refusal) => {
      if (!refusal) return this.#markConnectionOpen();
      const isSeatGone = refusal.code === "bad_token" || refusal.code === "no_such_room";
      const wasWaitingForMatch = request.type === "join" && this.room?.state.game === 0;
      const match = wasWaitingForMatch && !this.#needsFreshCredential && this.#matchRequest;
      if (isSeatGone && this.#queue.first?.type === "leave") {
        this.#queue.resolveFirst();
        this.room = null;
        this.#rejoinRoomOrMarkOpen();
      } else if (isSeatGone && match) {
        this.#rejoin(match);
      } else {
        this.#socket.reconnectOrGiveUp(refusal);
      }
    });
  }

  #markConnectionOpen() {
    this.connection = "open";
    this.#queue.resume();
  }

  #onDisconnect() {
    this.#clearConnectionState();
    this.#queue.pause();
    if (this.connection !== "open") return;
    this.connection = "reconnecting";
    this.#emit("change");
  }

  #clearConnectionState() {
    this.#unanswered.clear();
    this.#joined = null;
    this.#authentication?.abort();
    this.#authentication = null;
    this.stallDetector.stop();
    this.#clockPoller.stop();
  }

  /** @param {ServerMessage} received */
  #onMessage({ id, ...message }) {
    switch (message.type) {
      case "welcome":
        this.player = message.player;
        return this.#runReplyCallback(id);
      case "joined":
        this.#joined = { ...message, id };
        return this.#enterRoomOnceAllMovesArrive();
      case "moves":
        this.#joined?.state?.moves.push(...message.moves);
        return this.#enterRoomOnceAllMovesArrive();
      case "redacted":
        return this.#applyRedaction(message);
      case "left":
        this.room = null;
        this.#runReplyCallback(id);
        return this.#emit("change");
      case "pong":
      case "clocks":
        this.room?.countdowns.onMessage(message);
        return this.#runReplyCallback(id);
      case "error":
        return this.#runReplyCallback(id, message);
      default:
        if ("seq" in message) this.#applyRoomEvent(message, id);
    }
  }

  /**
   * @param {ServerMessage['id']} id
   * @param {Refusal} [refusal]
   */
  #runReplyCallback(id, refusal) {
    const sent = this.#unanswered.get(id);
    this.#unanswered.delete(id);
    sent?.onAnswer(refusal);
  }

  #enterRoomOnceAllMovesArrive() {
    const joined = this.#joined;
    if (!joined || (joined.state && joined.state.moves.length < joined.state.move_count)) return;
    this.#joined = null;
    const { first } = this.#queue;
    if (!this.room) this.#matchRequest = first?.type === "match" ? first : null;
    const isRolledBack = this.connection !== "open" && this.room?.isRolledBackBy(joined);
    this.room ??= new LocalRoom();
    this.room.load(joined);
    if (joined.state) this.#queue.onStateReplaced(this.room);
    if (isRolledBack) this.#queue.rejectStale();
    this.#runReplyCallback(joined.id);
    this.#emit("joined");
    this.#emit("change");
  }

  /**
   * @param {RoomEvent} event
   * @param {ServerMessage['id']} id
   */
  #applyRoomEvent(event, id) {
    const { room } = this;
    if (!room) return;
    if (event.seq !== room.seq + 1) return this.#socket.reconnect();
    room.apply(event);
    this.#queue.onEvent(event, room);
    this.#runReplyCallback(id);
    this.#emit("event", event);
    // Emit no `change` while the start position is being placed, because a listener might try to move.
    if (!isSettingUp(room.state)) this.#emit("change");
  }

  /** @param {Extract<ServerMessage, { type: 'redacted' }>} message */
  #applyRedaction(message) {
    const isSeated = () => this.room?.state.seats.some(({ player }) => player === this.player);
    const wasSeated = isSeated();
    this.room?.redact(message);
    // Close if this player's data was erased, because reconnecting with their JWT would create a new player.
    if (wasSeated && !isSeated() && this.room?.seat)
      this.close({ code: "bad_token", why: "erased", message: "this player has been erased" });
    else this.#emit("change");
  }
}

/** @param {Request} request */
function asksForNewSeat(request) {
  if (request.type === "join") return request.token === undefined && !request.watch;
  return request.type === "create" || request.type === "match";
}
