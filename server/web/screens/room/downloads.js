// A finished game as a file that other programs open.

import {
  hasLetters,
  isOver,
  sideCount,
  sideOfMark,
} from "../../../../protocol/js/board/internals.js";
import { publicApi } from "../../app/server.js";
import { DOWNLOADS } from "../../text/words.js";
import { button } from "../../ui/button.js";
import { closeButton, openDialog } from "../../ui/dialog.js";
import { saveFile } from "../../ui/file.js";
import { html } from "../../ui/lit.js";

/** @import { Api } from "../../../../protocol/js/inarow.js" */
/** @import { State } from "../../../../protocol/js/types.js" */
/** @typedef {Parameters<Api["exportGame"]>[0]} Which */
/** @typedef {Parameters<Api["exportGame"]>[1]} Format */

/** A record of a longer game has no moves. */
const MAX_RECORDED_MARKS = 10_000;
export const MAX_SGF_EDGE = 52;
const EXTENSIONS = { sgf: "sgf", psq: "psq", h8: "txt" };

/**
 * The formats that can hold the game; none until it is over.
 * @param {State} state
 * @returns {Format[]}
 */
function formatsFor(state) {
  const { rules, moves } = state;
  if (!isOver(state) || sideCount(rules) !== 2 || moves.length > MAX_RECORDED_MARKS) return [];
  const sides = moves.map(([seat], index) => sideOfMark(rules, seat, index));
  const alternates = sides.every((side, index) => side !== sides[index - 1]);
  const fits = {
    sgf: Math.max(rules.rows, rules.cols) <= MAX_SGF_EDGE,
    psq: alternates,
    h8: alternates && hasLetters(rules),
  };
  return /** @type {Format[]} */ (Object.keys(fits)).filter((format) => fits[format]);
}

/**
 * Unlike a plain link, this can say why a download failed. A room's code lets anyone in, so it is
 * kept out of the name of a file that may be passed on.
 * @param {Which} which
 * @param {Format} format
 */
async function download(which, format) {
  const text = await publicApi.exportGame(which, format);
  const name = typeof which === "string" ? which : `game-${which.game}`;
  saveFile(`inarow-${name}.${EXTENSIONS[format]}`, text);
}

/**
 * @param {State} state
 * @param {Which} which
 */
function openDownloads(state, which) {
  const { game } = state;
  const rowView = (/** @type {Format} */ format) => {
    const { name, detail } = DOWNLOADS.formats[format];
    return html`<li>
      ${button(name, () => download(which, format), { icon: "download" })}
      <p class="muted">${detail}</p>
    </li>`;
  };
  openDialog({
    title: DOWNLOADS.title,
    applies: () => state.game === game && isOver(state),
    body: () => html`
      <ul class="downloads">
        ${formatsFor(state).map(rowView)}
      </ul>
      ${closeButton()}
    `,
  });
}

/**
 * The button that offers the files, if there are any.
 * @param {State} state
 * @param {Which} which
 */
export const downloadsButton = (state, which) =>
  formatsFor(state).length
    ? button("", () => openDownloads(state, which), {
        name: DOWNLOADS.title,
        icon: "download",
        look: "bare",
      })
    : null;
