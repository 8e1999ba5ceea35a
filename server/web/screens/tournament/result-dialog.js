// The organiser's dialog that sets the result of any game.

import { nameInText } from "../../../../protocol/js/board/internals.js";
import { myApi } from "../../app/identity.js";
import { entrantNames } from "../../app/tournament.js";
import { CORRECTION, ROUND, describePairing, scoreText } from "../../text/tournaments.js";
import { dialogForm, openDialog } from "../../ui/dialog.js";
import { Form, selectField } from "../../ui/fields.js";
import { redraw } from "../../ui/redraw.js";
import { live } from "../../vendor/lit-html/directives/live.js";
import { html } from "../../vendor/lit-html/lit-html.js";
import { namesInPhrase } from "../names-in-phrase.js";

/** @import { Tournament, TournamentGame } from "../../../../protocol/js/types.js" */
/** @import { TournamentData } from "./tournament.js" */

/** @type {[number, number][]} */
const RESULTS = [
  [1, 0],
  [0, 1],
  [0.5, 0.5],
  [0, 0],
];

/** @type {(names: string[], points: number[]) => string} */
function describeResult(names, [first, second]) {
  if (first !== second) return CORRECTION.wins(names[first ? 0 : 1]);
  return first ? CORRECTION.draw : CORRECTION.neitherScores;
}

/**
 * The score comes first, because a narrow menu cuts off the end of an option.
 * @type {(names: string[], points?: number[] | null) => string}
 */
const optionLabel = (names, points) =>
  `${points ? `${scoreText(points)}: ` : ""}${describePairing(names)}`;

/**
 * Returns the rounds that have a game to correct, each with only those games. A walkover has no id.
 * @param {Tournament} tournament
 */
export const correctableRounds = ({ rounds }) =>
  rounds
    .map(({ games }, index) => ({ number: index + 1, games: games.filter((game) => game.game_id) }))
    .filter(({ games }) => games.length);

/** @param {TournamentData} data */
export function openResultDialog({ tournament, subscription }) {
  const latest = () => subscription.tournament ?? tournament;
  const form = new Form();
  let roundNumber = correctableRounds(tournament).at(-1)?.number;
  let gameId = "";
  /** @type {[number, number] | null} */
  let points = null;

  const chosenRound = () =>
    correctableRounds(latest()).find(({ number }) => number === roundNumber);
  const chosenGame = () => chosenRound()?.games.find(({ game_id }) => game_id === gameId);

  /** @param {string} id */
  function chooseGame(id) {
    gameId = id;
    points = null;
  }

  /** @param {string} number */
  function chooseRound(number) {
    roundNumber = Number(number);
    chooseGame("");
  }

  /** @type {(game: TournamentGame, players: {name: string}[]) => unknown} */
  function resultsView(game, players) {
    /** @param {[number, number]} result */
    const resultView = (result) => {
      const choose = () => {
        points = result;
        redraw();
      };
      const isChosen = `${points ?? game.points}` === `${result}`;
      return html`<label class="check row">
        <input type="radio" name="result" .checked=${live(isChosen)} @input=${choose} />
        ${namesInPhrase((names) => describeResult(names, result), players)}
        <b>${scoreText(result)}</b>
      </label>`;
    };
    return html`
      <fieldset class="results">
        <legend class="visually-hidden">${CORRECTION.results}</legend>
        ${RESULTS.map(resultView)}
      </fieldset>
      <p class="muted" aria-live="polite">${game.points ? CORRECTION.ended : CORRECTION.running}</p>
    `;
  }

  function bodyView() {
    const nameOf = entrantNames(latest());
    const namesOf = (/** @type {TournamentGame} */ { entrants }) =>
      entrants.map((entrant) => nameInText(nameOf(entrant)));
    const rounds = correctableRounds(latest()).map(({ number }) => [number, ROUND.title(number)]);
    const games = (chosenRound()?.games ?? []).map((game) => [
      game.game_id ?? "",
      optionLabel(namesOf(game), game.points),
    ]);
    const game = chosenGame();
    const menus = [
      selectField(form.field("round", CORRECTION.round, `${roundNumber}`, chooseRound), rounds),
      selectField(form.field("game", CORRECTION.game, gameId, chooseGame), [
        ["", CORRECTION.choose],
        ...games,
      ]),
    ];
    const content = [
      html`<div class="result-form stack">${menus}</div>`,
      game &&
        resultsView(
          game,
          game.entrants.map((entrant) => ({ name: nameOf(entrant) })),
        ),
    ];
    return dialogForm(content, {
      label: game && !game.points ? CORRECTION.stop : CORRECTION.save,
      submit: async () => points && myApi().correctResult(tournament.id, gameId, points),
      isDisabled: !points,
      form,
    });
  }

  openDialog({ title: CORRECTION.title, body: bodyView, isRelevant: () => Boolean(chosenRound()) });
}
