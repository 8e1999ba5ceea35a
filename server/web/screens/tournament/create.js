// The form that creates a tournament, either a new one or the next of a series.

import { bidiIsolate } from "../../../../protocol/js/board/internals.js";
import { myApi } from "../../app/identity.js";
import { navigation } from "../../app/navigation.js";
import { keepGuest } from "../../app/own-profile.js";
import { isWatchOnly } from "../../app/player.js";
import { routeTo } from "../../app/routes.js";
import { publicApi } from "../../app/server.js";
import { storedObject } from "../../app/storage.js";
import { info } from "../../info.js";
import { presetNames } from "../../text/describe.js";
import { GAMES, MEMBERS_ONLY } from "../../text/general.js";
import { TOURNAMENTS } from "../../text/home.js";
import { NEW_TOURNAMENT, SYSTEMS, TOURNAMENT, fieldLabels } from "../../text/tournaments.js";
import { Form, checkField, selectField } from "../../ui/fields.js";
import { isRunning, once } from "../../ui/once.js";
import { pageView } from "../../ui/page.js";
import { showRefusal } from "../../ui/refusal.js";
import { html } from "../../vendor/lit-html/lit-html.js";
import { errorScreen, fetchedScreen } from "../error.js";
import { CLOCKS } from "../home/choices.js";
import { customRulesView } from "../home/custom-rules.js";
import { customFrom } from "../home/draft.js";
import { clockChoices, customClockView } from "../home/new-game.js";
import { BLANK_DRAFT, draftAfter, draftError, requestOf } from "./draft.js";
import {
  BREAK_SECONDS,
  FORM_FIELDS,
  WAIT_SECONDS,
  durationField,
  partialStartError,
  roundsField,
  startField,
  titleField,
} from "./fields.js";

/** @import { Tournament } from "../../../../protocol/js/types.js" */
/** @import { Draft } from "./draft.js" */
/** @import { Opener } from "../../app/navigation.js" */
/** @import { Screen } from "../../ui/render.js" */

/**
 * Returns the form's values, and a function that changes them. The browser remembers only those
 * of a tournament that follows no other.
 * @param {Tournament} [previous]
 * @returns {{values: Draft, change: (changes: Partial<Draft>) => unknown}}
 */
function openDraft(previous) {
  if (!previous) return storedObject("tournament draft", BLANK_DRAFT);
  const values = draftAfter(previous);
  return { values, change: (changes) => Object.assign(values, changes) };
}

/**
 * Creates the form, and returns the function that renders it.
 * @param {AbortSignal} signal
 * @param {Tournament} [previous]
 */
function tournamentForm(signal, previous) {
  const { values: draft, change: save } = openDraft(previous);
  const form = new Form();

  async function submitForm() {
    const invalid = partialStartError() ?? draftError(draft);
    if (invalid) return form.showError(invalid);
    try {
      const { id } = await myApi().createTournament(requestOf(draft, previous));
      keepGuest();
      save({ title: "", startsAt: "" });
      if (!signal.aborted) navigation.go(routeTo("tournament", id), "replaceState");
    } catch (error) {
      showRefusal(form, error, FORM_FIELDS);
    }
  }

  /** Custom rules begin as those of the preset that was chosen before. @param {string} game */
  function chooseGame(game) {
    if (game === "custom" && !draft.custom)
      save({ custom: customFrom(info.presets?.[draft.game]) });
    save({ game });
  }

  /** @template {Exclude<keyof Draft, "custom">} Name @param {Name} name */
  const formField = (name) =>
    form.field(name, fieldLabels()[name], draft[name], (value) =>
      name === "game" ? chooseGame(value) : save({ [name]: value }),
    );

  const gameChoices = [...presetNames(), "custom"].map((game) => [game, GAMES[game].name]);
  const customView = () =>
    draft.game === "custom" && draft.custom
      ? customRulesView(draft.custom, (custom) => save({ custom }), form, { isTournament: true })
      : null;

  return () => html`
    <form class="organise stack" novalidate @submit=${once(NEW_TOURNAMENT.create, submitForm)}>
      <div class="card fields">
        ${titleField(formField("title"))} ${startField(formField("startsAt"))}
        ${selectField({ ...formField("game"), classes: "wide-on-phone" }, gameChoices)}
        ${selectField({ ...formField("clock"), classes: "wide-on-phone" }, clockChoices(CLOCKS))}
        ${draft.clock === "other" ? customClockView(formField) : null}
      </div>
      ${customView()}
      <div class="card fields">
        ${selectField(formField("system"), Object.entries(SYSTEMS))}
        ${draft.system === "swiss" ? roundsField(formField("rounds")) : null}
        <small class="full-width">${NEW_TOURNAMENT.systems[draft.system]}</small>
        ${selectField({ ...formField("games"), classes: "full-width" }, Object.entries(NEW_TOURNAMENT.games))}
        ${durationField(formField("wait"), WAIT_SECONDS)}
        ${durationField(formField("pause"), BREAK_SECONDS)}
        <div class="full-width">
          ${checkField(formField("isRated"))}
          ${info.lobby === false ? null : checkField(formField("isPublic"))}
        </div>
      </div>
      <button class="primary" aria-disabled=${isRunning(NEW_TOURNAMENT.create)}>
        ${NEW_TOURNAMENT.create}
      </button>
    </form>
  `;
}

/** @type {(signal: AbortSignal, previous?: Tournament) => Screen} */
function organiseScreen(signal, previous) {
  const { title, intro } = previous
    ? NEW_TOURNAMENT.following(bidiIsolate(previous.name))
    : { title: TOURNAMENTS.organise, intro: NEW_TOURNAMENT.intro };
  /** @type {(() => unknown) | undefined} Created once the server's presets are known. */
  let formView;
  const contentView = () => html`
    <div>
      <h1>${title}</h1>
      <p class="muted">${intro}</p>
    </div>
    ${info.presets && (formView ??= tournamentForm(signal, previous))()}
  `;
  return {
    title: () => title,
    view: () =>
      isWatchOnly() ? errorScreen(MEMBERS_ONLY).view() : pageView("narrow", contentView()),
  };
}

/** @type {Opener} */
export const openOrganise = (signal, id) =>
  id
    ? fetchedScreen(signal, publicApi.tournament(id), organiseScreen, TOURNAMENT.missing)
    : organiseScreen(signal);
