// Sharing a finished game: downloading it as SGF, .psq or h8 text, and the link to its replay.

import {
  hasLetters,
  isOver,
  sideCount,
  sideOfMark,
} from "../../../../protocol/js/board/internals.js";
import { myApi } from "../../app/identity.js";
import { publicApi } from "../../app/server.js";
import { info } from "../../info.js";
import { DOWNLOADS, REPLAY } from "../../text/room.js";
import { button } from "../../ui/button.js";
import { closeButton, openDialog } from "../../ui/dialog.js";
import { icon, iconButton } from "../../ui/icons.js";
import { linkButton } from "../../ui/page.js";
import { linkField, saveFile } from "../../ui/sharing.js";
import { html } from "../../vendor/lit-html/lit-html.js";

/** @import { Api } from "../../../../protocol/js/inarow.js" */
/** @import { State } from "../../../../protocol/js/types.js" */
/** @import { RoomContext } from "./room.js" */
/** @typedef {Parameters<Api["exportGame"]>[0]} GameRef */
/** @typedef {Parameters<Api["exportGame"]>[1]} Format */

/** The most rows or columns that the SGF file format can represent. */
export const MAX_SGF_EDGE = 52;
const FILE_EXTENSION_BY_FORMAT = { sgf: "sgf", psq: "psq", h8: "txt" };

/**
 * Returns the file formats that can represent the game, or [] if the game is not over.
 * @param {State} state
 */
function formatsFor(state) {
  const { rules, moves } = state;
  const isRecorded = moves.length <= (info.max_recorded_marks ?? Infinity);
  if (!isOver(state) || sideCount(rules) !== 2 || !isRecorded) return [];
  const sides = moves.map(([seat], index) => sideOfMark(state, seat, index));
  const alternates = sides.every((side, index) => side !== sides[index - 1]);
  const fits = {
    sgf: Math.max(rules.rows, rules.cols) <= MAX_SGF_EDGE,
    psq: alternates,
    h8: alternates && hasLetters(rules),
  };
  return /** @type {Format[]} */ (Object.keys(fits)).filter((format) => fits[format]);
}

/**
 * Downloads a game with a fetch instead of a link, so that the page can show any error. The file's name
 * omits the room's code, because anyone who received the file could use the code to enter the room.
 * @param {GameRef} gameRef
 * @param {Format} format
 */
async function download(gameRef, format) {
  // With the credential, the file of a private tournament's game names the tournament to its players.
  // An expired credential must not stop the download, which needs none.
  const text = await myApi()
    .exportGame(gameRef, format)
    .catch(() => publicApi.exportGame(gameRef, format));
  const name = typeof gameRef === "string" ? gameRef : `game-${gameRef.game}`;
  saveFile(`inarow-${name}.${FILE_EXTENSION_BY_FORMAT[format]}`, text);
}

/** @type {(state: State, gameRef: GameRef) => void} */
function openDownloadDialog(state, gameRef) {
  const { game } = state;
  const rowView = (/** @type {Format} */ format) => {
    const { name, detail } = DOWNLOADS.formats[format];
    return html`<li>
      ${button(name, () => download(gameRef, format), { icon: icon("download") })}
      <p class="muted">${detail}</p>
    </li>`;
  };
  openDialog({
    title: DOWNLOADS.title,
    isRelevant: () => state.game === game && isOver(state),
    body: () => html`
      <ul class="downloads stack">
        ${formatsFor(state).map(rowView)}
      </ul>
      ${closeButton()}
    `,
  });
}

/**
 * Returns the button that opens the downloads dialog, or null if no file format can represent the game.
 * @param {State} state
 * @param {GameRef} gameRef
 */
export const downloadsButton = (state, gameRef) =>
  formatsFor(state).length
    ? iconButton("download", DOWNLOADS.title, () => openDownloadDialog(state, gameRef))
    : null;

/**
 * Shows the permanent link to a finished game.
 * @param {string} id
 * @param {RoomContext} [room] The room in which the game was just played.
 */
export function openReplayLink(id, room) {
  const query = `?game=${id}`;
  openDialog({
    title: REPLAY.shareTitle,
    isRelevant: () => !room || room.state.game_id === id,
    body: () => html`
      <p class="muted">${REPLAY.shareDetail}</p>
      ${linkField("replay-link", REPLAY.link, new URL(query, location.href).href)}
      <div class="buttons">${room && linkButton(REPLAY.open, query)} ${closeButton()}</div>
    `,
  });
}
