// The server's presets, limits and settings, from `GET /v1/info`.

/** @import { Info } from "../../protocol/js/types.js" */

/** @type {Partial<Info> & {isSettled: boolean}} `isSettled` once the first request has ended. */
export const info = { isSettled: false };
