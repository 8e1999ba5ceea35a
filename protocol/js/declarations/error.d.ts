// Generated from error.js by `scripts/js/run format`.

/** @import { ErrorCode, RenjuBan, Why } from '../types.js' */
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
  constructor({
    code,
    message,
    field,
    retry_after_ms,
    why,
    ban,
  }: {
    code: ErrorCode | "disconnected";
    message: string;
    field?: string | null;
    retry_after_ms?: number | null;
    why?: Why | null;
    ban?: RenjuBan | null;
  });
  /**
   * The server's code, or `disconnected` if the outcome is unknown or the client is closed.
   * @type {ErrorCode | 'disconnected'}
   */
  code: ErrorCode | "disconnected";
  /**
   * The specific cause, for a `code` that has several.
   * @type {Why | null}
   */
  why: Why | null;
  /** The field at fault, such as `rules.win_length`. */
  field: string | null;
  /** How long to wait before retrying, if a retry could succeed. */
  retryAfterMs: number | null;
  /**
   * With the code `forbidden`, the renju rule that the move breaks.
   * @type {RenjuBan | null}
   */
  ban: RenjuBan | null;
}
export function disconnected(message: string): RequestError;
import type { ErrorCode } from "../types.js";
import type { Why } from "../types.js";
import type { RenjuBan } from "../types.js";
