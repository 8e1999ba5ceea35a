// The form that creates a tournament.

import { RequestError } from "../../../../protocol/js/inarow.js";
import { isWatchOnly, myApi } from "../../app/identity.js";
import { navigation } from "../../app/navigation.js";
import { routeTo } from "../../app/routes.js";
import { storedObject } from "../../app/storage.js";
import { info } from "../../info.js";
import { presetNames } from "../../text/describe.js";
import { errorMessage } from "../../text/errors.js";
import { GAMES, MEMBERS_ONLY, NEW_GAME } from "../../text/general.js";
import { NEW_TOURNAMENT, SYSTEMS } from "../../text/tournaments.js";
import { Form, checkField, inputField, selectField } from "../../ui/fields.js";
import { html } from "../../ui/lit.js";
import { isRunning, once } from "../../ui/once.js";
import { pageView } from "../../ui/page.js";
import { errorScreen } from "../error.js";
import { CLOCKS, clockError, clockOf } from "../home/draft.js";
import { customClockView } from "../home/new-game.js";

/** @import { PairingSystem, Preset, TournamentRequest } from "../../../../protocol/js/types.js" */

const DEFAULT_FORM_VALUES = {
  title: "",
  game: /** @type {Preset} */ ("gomoku"),
  clock: "5+3",
  minutes: "10",
  seconds: "5",
  system: /** @type {PairingSystem} */ ("swiss"),
  rounds: "5",
  games: "1",
  /** The seconds that players have to join their game. `pause` is the seconds between rounds. */
  wait: "120",
  pause: "20",
  isRated: false,
  isPublic: false,
};
const ROUND_COUNT_CHOICES = Array.from({ length: 20 }, (_, index) => [index + 1, index + 1]);

/** @param {number[]} all */
const durationChoices = (all) =>
  all.map((seconds) => [seconds, seconds < 60 ? `${seconds} s` : `${seconds / 60} min`]);

/**
 * Converts the form's values to a request. The clock has no `first_turn_ms`, because exceeding that
 * limit aborts the game, and the opponent would then get no point.
 * @param {typeof DEFAULT_FORM_VALUES} draft
 * @returns {TournamentRequest}
 */
const requestOf = (draft) => ({
  name: draft.title.trim(),
  system: draft.system,
  rounds: draft.system === "swiss" ? Number(draft.rounds) : null,
  rules: { preset: draft.game, clock: clockOf(draft.clock, draft), rated: draft.isRated },
  games_per_pairing: Number(draft.games),
  start_within_ms: Number(draft.wait) * 1000,
  break_ms: Number(draft.pause) * 1000,
  public: draft.isPublic && info.lobby !== false,
});

/** @type {import("../../app/navigation.js").Screens["organise"]} The form for a new tournament. */
export function organiseScreen(signal) {
  const { values: draft, change: save } = storedObject("tournament draft", DEFAULT_FORM_VALUES);
  const form = new Form();

  async function submitForm() {
    const invalid = draft.title.trim()
      ? clockError(draft)
      : { field: "title", text: NEW_TOURNAMENT.unnamed };
    if (invalid) return form.showError(invalid);
    try {
      const { id } = await myApi().createTournament(requestOf(draft));
      save({ title: "" });
      if (!signal.aborted) navigation.go(routeTo("tournament", id), "replaceState");
    } catch (error) {
      if (!(error instanceof RequestError && error.field === "name")) throw error;
      form.showError({ field: "title", text: errorMessage(error) });
    }
  }

  /** @template {keyof typeof DEFAULT_FORM_VALUES} Name @param {Name} name */
  const formField = (name) =>
    form.field(name, NEW_TOURNAMENT.fields[name], draft[name], (value) => save({ [name]: value }));

  const presetChoices = () => presetNames().map((game) => [game, GAMES[game].name]);

  const formView = () => html`
    <div>
      <h1>${NEW_TOURNAMENT.title}</h1>
      <p class="muted">${NEW_TOURNAMENT.intro}</p>
    </div>
    <form class="card organise" novalidate @submit=${once(NEW_TOURNAMENT.create, submitForm)}>
      <div class="fields">
        ${inputField({ ...formField("title"), classes: "full-width" }, { maxLength: info.max_tournament_name, placeholder: NEW_TOURNAMENT.example })}
        ${selectField(formField("game"), presetChoices())}
        ${selectField(formField("clock"), [...CLOCKS, ["other", NEW_GAME.other]])}
        ${draft.clock === "other" ? customClockView(formField) : null}
        ${selectField(formField("system"), Object.entries(SYSTEMS))}
        ${draft.system === "swiss" ? selectField(formField("rounds"), ROUND_COUNT_CHOICES) : html`<span></span>`}
        <p class="muted full-width">${NEW_TOURNAMENT.systems[draft.system]}</p>
        ${selectField({ ...formField("games"), classes: "full-width" }, Object.entries(NEW_TOURNAMENT.games))}
        ${selectField(formField("wait"), durationChoices([30, 60, 120, 300, 600]))}
        ${selectField(formField("pause"), durationChoices([5, 20, 60, 300, 900]))}
      </div>
      <div>
        ${checkField(formField("isRated"))}
        ${info.lobby === false ? null : checkField(formField("isPublic"))}
      </div>
      <button class="primary" aria-disabled=${isRunning(NEW_TOURNAMENT.create)}>
        ${NEW_TOURNAMENT.create}
      </button>
    </form>
  `;

  return {
    title: () => NEW_TOURNAMENT.title,
    view: () => (isWatchOnly() ? errorScreen(MEMBERS_ONLY).view() : pageView("narrow", formView())),
  };
}
