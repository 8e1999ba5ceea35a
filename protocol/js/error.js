// The error that every request rejects with, and the reason for which a client stops.

/** @import { ErrorCode, Refusal, Why } from './types.js' */
/** @typedef {{ code: number | ErrorCode, message: string, why?: Why }} CloseReason */

/** A request that the server refused, or that got no answer. */
export class RequestError extends Error {
  /** @param {Omit<Refusal, 'code'> & { code: ErrorCode | 'disconnected' }} refusal */
  constructor({ code, message, field, retry_after_ms, why, ban }) {
    super(message);
    this.name = "RequestError";
    /** The server's code, or `disconnected` if the outcome is unknown or the client is closed. */
    this.code = code;
    /** The specific cause, for a `code` that has several. */
    this.why = why ?? null;
    /** The field at fault, such as `rules.win_length`. */
    this.field = field ?? null;
    /** How long to wait before retrying, if a retry could succeed. */
    this.retryAfterMs = retry_after_ms ?? null;
    /** With the code `forbidden`, the renju rule that the move breaks. */
    this.ban = ban ?? null;
  }
}

/** @param {string} message */
export const disconnected = (message) => new RequestError({ code: "disconnected", message });
