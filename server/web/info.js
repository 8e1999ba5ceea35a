// The server's presets, limits and settings, from `GET /v1/info`.

/** @import { Info } from "../../protocol/js/types.js" */

/** @type {Partial<Info> & {isSettled: boolean}} `isSettled` is true once the first fetch succeeds or fails. */
export const info = { isSettled: false };
