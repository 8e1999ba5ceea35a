// The public types that describe a client's connection.

/** @import { ErrorCode, Why } from './types.js' */

/** @typedef {'connecting' | 'open' | 'reconnecting' | 'closed'} Connection */
/** @typedef {{ code: number | ErrorCode, message: string, why?: Why }} CloseReason */

export {};
