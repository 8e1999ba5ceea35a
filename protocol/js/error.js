// The error that every request rejects with.

/** @import { ErrorCode, RenjuBan, Why } from './types.js' */

/** A request that the server refused, or that got no answer. */
export class RequestError extends Error {
  /**
   * @param {{
   *   code: ErrorCode | 'disconnected',
   *   message: string,
   *   field?: string | null,
   *   retry_after_ms?: number | null,
   *   why?: Why | null,
   *   ban?: RenjuBan | null,
   * }} refusal
   */
  constructor({ code, message, field, retry_after_ms, why, ban }) {
    super(message);
    this.name = "RequestError";
    /**
     * The server's code, or `disconnected` if the outcome is unknown or the client is closed.
     * @type {ErrorCode | 'disconnected'}
     */
    this.code = code;
    /**
     * The specific cause, for a `code` that has several.
     * @type {Why | null}
     */
    this.why = why ?? null;
    /** The field at fault, such as `rules.win_length`. */
    this.field = field ?? null;
    /** How long to wait before retrying, if a retry could succeed. */
    this.retryAfterMs = retry_after_ms ?? null;
    /**
     * With the code `forbidden`, the renju rule that the move breaks.
     * @type {RenjuBan | null}
     */
    this.ban = ban ?? null;
  }
}

/** @param {string} message */
export const disconnected = (message) => new RequestError({ code: "disconnected", message });
