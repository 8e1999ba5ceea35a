// Generated from connection.js by `scripts/js/run format`.

export type Connection = "connecting" | "open" | "reconnecting" | "closed";
export type CloseReason = {
  code: number | ErrorCode;
  message: string;
  why?: Why;
};
import type { ErrorCode } from "../types.js";
import type { Why } from "../types.js";
