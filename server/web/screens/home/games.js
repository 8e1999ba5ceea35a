// The game picker: the server's presets, and custom rules.

import { presetNames } from "../../text/describe.js";
import { GAMES } from "../../text/general.js";
import { NEW_GAME } from "../../text/home.js";
import { live } from "../../vendor/lit-html/directives/live.js";
import { html, svg } from "../../vendor/lit-html/lit-html.js";

/** @type {Record<string, string>} Preview boards. A digit is a seat's mark, and x is a forbidden cell. */
const SAMPLES = {
  "tic-tac-toe": "12. .12 2.1",
  "four-in-a-row": "..... ...1. ..12. .1212 12212",
  gomoku: "....... ..2..1. ..221.. ..212.. ..1.... .1..... .......",
  "gomoku-exact": "....... ....2.. ..2.1.. .11111. ..22... ...2... .......",
  "gomoku-swap2": "....... ....... ....1.. ..2.... ...1... ....... .......",
  renju: "....... ....2.. .11x... ...12.. ..21... ....2.. .......",
  connect6: "....... .21.2.. .1221.. .11212. ..2112. ..12... .......",
  custom: "1..4. .3.2. .4.1. 2.3.. ..214",
};
/** @type {Record<string, string>} The look of each board that has no stones. */
const LOOKS = { "tic-tac-toe": "paper", "four-in-a-row": "discs", custom: "paper" };
/** Each side's mark on paper, around the middle of its cell. */
const PEN_MARKS = [
  "m-.23-.23.46.46m0-.46-.46.46",
  "m0-.26a.26.26 0 1 0 .001 0",
  "m0-.26.28.5h-.56z",
  "m-.23-.23h.46v.46h-.46z",
];

/** Draws a sample as SVG, so that the home screen does without the board's code. @param {string} game */
function tilePicture(game) {
  const look = LOOKS[game] ?? "stones";
  const rows = SAMPLES[game].split(" ");
  const last = rows.length - 1;
  const [from, to] = look === "paper" ? [-0.5, last + 0.5] : [0, last];
  const lines = rows
    .map((_, index) => index)
    .flatMap((at) => (look === "stones" ? at : at ? at - 0.5 : []));
  const grid = lines.map((at) => `M${from} ${at}H${to}M${at} ${from}V${to}`).join("");
  /** @type {(sign: string, x: number, y: number) => unknown} */
  const markView = (sign, x, y) => {
    if (sign === "." && look !== "discs") return null;
    if (look !== "paper" && sign !== "x")
      return svg`<circle data-sign=${sign} cx=${x} cy=${y} r="0.44" />`;
    return svg`<path data-sign=${sign} d="M${x} ${y}${PEN_MARKS[+sign - 1] ?? PEN_MARKS[0]}" />`;
  };
  const edge = look === "discs" ? 0.6 : 0.7;
  const size = last + 2 * edge;
  return html`
    <svg class="preview ${look}" viewBox="${-edge} ${-edge} ${size} ${size}" aria-hidden="true">
      <path class="grid" d=${look === "discs" ? "" : grid} />
      ${rows.map((row, y) => [...row].map((sign, x) => markView(sign, x, y)))}
    </svg>
  `;
}

/**
 * Renders a radio button, with a preview board, for each kind of game.
 * @param {string} chosen
 * @param {(game: string) => void} choose
 */
export function gamesView(chosen, choose) {
  const gameChoiceView = (/** @type {string} */ game) => html`
    <label class="game">
      <input
        type="radio"
        name="game"
        .checked=${live(game === chosen)}
        @input=${() => choose(game)}
      />
      <span class="tile card">
        ${tilePicture(game)}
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
