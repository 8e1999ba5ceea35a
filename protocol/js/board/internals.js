// What the server's own page shares with `<inarow-board>`. Any release may change these exports.

/** @typedef {import("./words.js").Problem} Problem */
/** @typedef {import("./painter.js").Overlay} Overlay */
/** @typedef {import("./recogniser.js").Press} Press */

export { Camera } from "./camera.js";
export { cellName, cellNamed, hasLetters } from "./coordinates.js";
export {
  hasColours,
  hasMarkToUndo,
  hasOpenSeat,
  isInGame,
  isOver,
  marksAllowed,
  marksToUndo,
  mayChoose,
  seatOf,
  sideCount,
  sideOfMark,
  sideOfSeat,
  takenSeats,
} from "./game.js";
export { lookOf, sprite } from "./looks.js";
export { Marks } from "./marks.js";
export { Painter } from "./painter.js";
export { watchPalette } from "./palette.js";
export { REPEAT_MS, repeats } from "./recogniser.js";
export {
  BOARD,
  SIDE_CHOICES,
  blamesCredential,
  colourName,
  contentOf,
  counted,
  explain as explainBoardError,
  guidance,
  happening,
  headline,
  isolated,
  listed,
  nameOf,
  place,
  playedBy,
  proposal,
} from "./words.js";
export { randomKey } from "../key.js";
export { isStartMark, startLength } from "../opening.js";
export { pause } from "../polling.js";
