// Generated from notices.js by `scripts/js/run format`.

export type Connection = "connecting" | "open" | "reconnecting" | "closed";
export type CloseReason = {
  code: number | import("../types.js").ErrorCode;
  message: string;
  why?: import("../types.js").Why;
};
export type Notices = {
  change: [];
  event: [event: import("../types.js").RoomEvent];
  joined: [];
};
/**
 * A client's properties at one moment.
 */
export type Snapshot = {
  connection: Connection;
  stalled: boolean;
  closeReason: CloseReason | null;
  player: string | null;
  room: string | null;
  seat: number | null;
  token: string | null;
  seq: number;
  state: import("../types.js").State | null;
};
