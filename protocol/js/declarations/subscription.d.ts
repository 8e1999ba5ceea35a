// Generated from subscription.js by `scripts/js/run format`.

/** Live lists, on a connection of their own that reconnects automatically. */
export class Subscription {
  /**
   * Starts connecting. The player's own lists are followed if there is a `credential`.
   * @param {string | URL} [url] The server's address, as for a `Client`.
   * @param {{ credential?: Credential, lobby?: boolean, WebSocket?: new (url: string) => unknown }} [options]
   */
  constructor(
    url?: string | URL,
    {
      credential,
      lobby,
      WebSocket,
    }?: {
      credential?: Credential;
      lobby?: boolean;
      WebSocket?: new (url: string) => unknown;
    },
  );
  /** @type {Extract<LiveList, { type: 'lobby' }> | null} Null until it arrives, or if it is not followed. */
  lobby: Extract<
    LiveList,
    {
      type: "lobby";
    }
  > | null;
  /** @type {Extract<LiveList, { type: 'mine' }> | null} Null until it arrives, or with no credential. */
  mine: Extract<
    LiveList,
    {
      type: "mine";
    }
  > | null;
  /** The player's id; null until the server has accepted a credential. */
  get player(): string | null;
  /** The connection's status. The lists may be out of date unless it is `open`. */
  get connection(): "connecting" | "open" | "reconnecting" | "closed";
  /** The close code or error that stopped the subscription, if any. */
  get closeReason(): CloseReason | null;
  /**
   * Calls `listener` after a list or the connection has changed. Returns a function that removes the listener.
   * @param {'change'} name
   * @param {() => void} listener
   */
  on(name: "change", listener: () => void): () => undefined;
  /**
   * Gets the lists afresh, and perhaps starts or stops following the lobby.
   * @param {{ lobby?: boolean }} [options]
   */
  subscribe({ lobby }?: { lobby?: boolean }): void;
  close(): void;
  #private;
}
import type { LiveList } from "../types.js";
import type { CloseReason } from "./error.js";
import type { Credential } from "./credential.js";
