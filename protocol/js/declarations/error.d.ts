// Generated from error.js by `scripts/js/run format`.

/** @import { ErrorCode, Refusal, Why } from '../types.js' */
/** @typedef {{ code: number | ErrorCode, message: string, why?: Why }} CloseReason */
/** A request that the server refused, or that got no answer. */
export class RequestError extends Error {
  /** @param {Omit<Refusal, 'code'> & { code: ErrorCode | 'disconnected' }} refusal */
  constructor({
    code,
    message,
    field,
    retry_after_ms,
    why,
    ban,
  }: Omit<Refusal, "code"> & {
    code: ErrorCode | "disconnected";
  });
  /** The server's error code, or `disconnected` if the outcome is unknown or the client is closed. */
  code: ErrorCode | "disconnected";
  /** The specific cause of the error, if `code` has several possible causes. */
  why: Why | null;
  /** The request's field that caused the error, such as `rules.win_length`. */
  field: string | null;
  /** How long to wait before retrying, if a retry could succeed. */
  retryAfterMs: number | null;
  /** The renju rule that the move breaks, if `code` is `forbidden`. */
  ban: import("../types.js").RenjuBan | null;
}
export function disconnected(message: string): RequestError;
export function isCredentialError({
  code,
  why,
}: {
  code: string | number;
  why?: Why | null;
}): boolean;
export type CloseReason = {
  code: number | ErrorCode;
  message: string;
  why?: Why;
};
import type { ErrorCode } from "../types.js";
import type { Why } from "../types.js";
import type { Refusal } from "../types.js";
