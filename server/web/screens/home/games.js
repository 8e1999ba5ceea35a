// The game picker: the server's presets, and custom rules.

import { info } from "../../info.js";
import { presetNames } from "../../text/describe.js";
import { GAMES } from "../../text/general.js";
import { NEW_GAME } from "../../text/home.js";
import { html, live } from "../../ui/lit.js";
import { boardPicture } from "../../ui/picture.js";

/** @import { Cell, Mark, Rules } from "../../../../protocol/js/types.js" */

/** @type {Record<string, string>} Preview boards. A digit is a seat's mark, and x is a forbidden cell. */
const SAMPLES = {
  "tic-tac-toe": "12. .12 2.1",
  "four-in-a-row": "..... ...1. ..12. .1212 12212",
  gomoku: "....... ..2..1. ..221.. ..212.. ..1.... .1..... .......",
  "gomoku-exact": "....... ....2.. ..2.1.. .11111. ..22... ...2... .......",
  "gomoku-swap2": "....... ....... ....1.. ..2.... ...1... ....... .......",
  renju: "....... ....2.. .11x... ...12.. ..21... ....2.. .......",
  connect6: "....... .21.2.. .1221.. .11212. ..2112. ..12... .......",
  custom: "1..4. .3.2. .7.5. 2.3.. ..814",
};
const CUSTOM_GAME_PREVIEW_RULES = /** @type {Rules} */ ({ players: 8 });

/**
 * @param {Rules} game
 * @param {string} sample
 */
function presetPreviewPicture(game, sample) {
  const rows = sample.split(" ");
  const cells = rows.flatMap((text, row) => [...text].map((sign, col) => ({ sign, row, col })));
  /** @type {Mark[]} */
  const moves = cells.flatMap(({ sign, row, col }) => (+sign ? [[+sign, row, col]] : []));
  /** @type {Cell[]} */
  const banned = cells.flatMap(({ sign, row, col }) => (sign === "x" ? [[row, col]] : []));
  // Samples are not in move order. So put seat 1's marks first, as black, and turn off swap2's alternating colours.
  moves.sort(([a], [b]) => a - b);
  const rules = { ...game, rows: rows.length, cols: rows.length, opening: undefined };
  return boardPicture(rules, moves, banned);
}

/**
 * Renders a radio button, with a preview board, for each kind of game.
 * @param {string} chosen
 * @param {(game: string) => void} choose
 */
export function gamesView(chosen, choose) {
  /** @type {Record<string, Rules>} */
  const all = { ...info.presets, custom: CUSTOM_GAME_PREVIEW_RULES };
  const gameChoiceView = (/** @type {string} */ game) => html`
    <label class="game">
      <input
        type="radio"
        name="game"
        .checked=${live(game === chosen)}
        @input=${() => choose(game)}
      />
      <span class="tile card">
        ${presetPreviewPicture(all[game], SAMPLES[game])}
        <span
          ><strong>${GAMES[game].name}</strong
          ><span class="muted">${GAMES[game].summary}</span></span
        >
      </span>
    </label>
  `;
  return html`
    <fieldset class="games">
      <legend class="visually-hidden">${NEW_GAME.game}</legend>
      ${[...presetNames(), "custom"].map(gameChoiceView)}
    </fieldset>
  `;
}
