// The board's internals that the server's web page also uses. Any release may change these exports.

/** @typedef {import("./painter.js").Overlay} Overlay */

export { Camera } from "./camera.js";
export { cellName, hasLetters, parseCell } from "./coordinates.js";
export { scrollToMiddle } from "./elements.js";
export * from "./format.js";
export * from "./game.js";
export * from "./language.js";
export { drawSprite, styleOf } from "./sprites.js";
export { Marks } from "./marks.js";
export { CONTROLS, DURATION, GAME_STATUS, NAMES, PLAYERS, PROMPTS } from "./messages.js";
export * from "./names.js";
export { Painter } from "./painter.js";
export { watchPalette } from "./palette.js";
export * from "./prompts.js";
export * from "./seats.js";
export * from "./text.js";
export * from "./time.js";
export { randomKey } from "../credential.js";
export { isCredentialError } from "../error.js";
export { isStartMark, startLength } from "../opening.js";
export { RETRYABLE_CODES, sleep } from "../retry.js";
