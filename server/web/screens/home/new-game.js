// The form that starts a game.

import { nameInText } from "../../../../protocol/js/board/names.js";
import { ENTER_ROOM, navigation } from "../../app/navigation.js";
import { saveName, savedName, siteUser, storedObject } from "../../app/storage.js";
import { info } from "../../info.js";
import { describeClock } from "../../text/describe.js";
import { LOADING, PAGE } from "../../text/general.js";
import { NEW_GAME } from "../../text/home.js";
import { button } from "../../ui/button.js";
import {
  Form,
  checkField,
  errorNote,
  inputField,
  nameField,
  selectField,
} from "../../ui/fields.js";
import { isRunning, once } from "../../ui/once.js";
import { Part } from "../../ui/part.js";
import { redraw } from "../../ui/redraw.js";
import { html } from "../../vendor/lit-html/lit-html.js";
import { BLANK_DRAFT, CLOCKS, CLOCK_RANGES, SLOW_CLOCKS, clockOf } from "./choices.js";
import { gamesView } from "./games.js";
import { actions } from "./lobby.js";

/** @import { Profile } from "../../../../protocol/js/types.js" */
/** @import { Draft, StartMode } from "./draft.js" */

/** @param {(name: "minutes" | "seconds") => import("../../ui/fields.js").Field<string>} field */
export const customClockView = (field) =>
  /** @type {const} */ (["minutes", "seconds"]).map((name) =>
    inputField({ ...field(name), classes: "half" }, { range: CLOCK_RANGES[name], step: "any" }),
  );

/** Returns a menu's options for some clocks, and for one that is typed. @param {string[]} clocks */
export const clockChoices = (clocks) => [
  ...clocks.map((choice) => [choice, describeClock(clockOf(choice, BLANK_DRAFT))]),
  ["other", NEW_GAME.other],
];

export const starting = new Part(() => import("./start-game.js"));
const customFields = new Part(() => import("./custom-rules.js"));

/** Stands in for the custom rules until their code has loaded. */
function customRulesLoader() {
  /** @type {string | undefined} */
  let status;
  const load = () => {
    status = LOADING.slow;
    customFields
      .load(navigation.signal)
      .catch((error) => (status = error.message))
      .finally(redraw);
  };
  return () => {
    if (!status) load();
    return html`<div class="card">
      <p class="muted" role="status">${status}</p>
      ${status === LOADING.failed ? button(PAGE.retry, load) : null}
    </div>`;
  };
}

/**
 * Creates the new game form.
 * @param {{opponent: Profile, words: {title: (name: string) => string, rated: string, send: string}}} [challenge]
 *   Makes the form a challenge to a player.
 */
export function newGame(challenge) {
  const opponent = challenge?.opponent;
  const { values: draft, change: save } = storedObject("draft", BLANK_DRAFT);
  let lastPreset = draft.game;
  const form = new Form();

  /** @param {Partial<Draft>} changes */
  function saveFormChanges(changes) {
    save(changes);
    if (draft.game !== "custom") lastPreset = draft.game;
    form.clearError();
  }

  /** @param {StartMode} mode */
  async function startGame(mode, chosen = { ...draft }) {
    const { signal } = navigation;
    navigation.screens.room.preload();
    // The home screen shows a search with this code.
    if (mode === "match") actions.preload();
    const [start, fields] = await Promise.all([
      starting.loadForPress(signal),
      chosen.game === "custom" ? customFields.loadForPress(signal) : undefined,
    ]);
    const custom = fields?.readCustomRules(
      chosen,
      fields.currentCustomRules(chosen, lastPreset),
      mode,
    );
    if (!signal.aborted) await start.startGame(mode, chosen, { custom, form, opponent });
  }

  /** @template {Exclude<keyof Draft, "game" | "custom">} Name @param {Name} name */
  const formField = (name) =>
    form.field(name, NEW_GAME.fields[name], draft[name], (value) => save({ [name]: value }));
  const playerName = () => ({ ...form.field("name", "", savedName(), saveName), classes: "wide" });

  const loaderView = customRulesLoader();
  function customView() {
    if (!customFields.code) return loaderView();
    const { customRulesView, currentCustomRules } = customFields.code;
    return customRulesView(
      currentCustomRules(draft, lastPreset),
      (custom) => save({ custom }),
      form,
    );
  }

  const startButtonsView = () => html`
    <div class="start-buttons stack">
      <button class="primary" aria-disabled=${isRunning(ENTER_ROOM)}>${NEW_GAME.invite}</button>
      ${button(NEW_GAME.computer, () => startGame("computer"), { key: ENTER_ROOM })}
      ${button(NEW_GAME.match, () => startGame("match"), { key: ENTER_ROOM })}
    </div>
  `;
  const sendButtonView = () => html`
    <button name="send" class="primary" aria-disabled=${isRunning(ENTER_ROOM)}>
      ${challenge?.words.send}
    </button>
    ${errorNote(form.error?.field === "send" ? form.error.text : "", "send")}
  `;
  const submit = once(ENTER_ROOM, () => startGame(opponent ? "challenge" : "invite"));

  const view = () => html`
    <form class="new-game stack" novalidate @submit=${submit}>
      <h1 class="ellipsis">
        ${challenge ? challenge.words.title(nameInText(challenge.opponent.name)) : NEW_GAME.title}
      </h1>
      ${gamesView(draft.game, (game) => saveFormChanges({ game }))}
      ${draft.game === "custom" ? customView() : null}
      <div class="card">
        <div class="fields">
          ${siteUser()?.name ? null : nameField(playerName(), NEW_GAME.optional)}
          ${selectField(formField("clock"), [["", NEW_GAME.none], ...clockChoices([...CLOCKS, ...SLOW_CLOCKS])])}
          ${opponent ? null : selectField(formField("level"), Object.entries(PAGE.levels))}
          ${draft.clock === "other" ? customClockView(formField) : null}
        </div>
        <div class="options row">
          ${checkField({ ...formField("isRated"), ...(challenge && { label: challenge.words.rated }) })}
          ${opponent || info.lobby === false ? null : checkField(formField("isPublic"))}
        </div>
        ${opponent ? sendButtonView() : startButtonsView()}
      </div>
    </form>
  `;
  // The clock that is chosen during a search is meant for the match.
  return { view, playComputer: () => startGame("computer", { ...draft, clock: "" }) };
}
