// The form that starts a game.

import { ENTER_ROOM, navigation } from "../../app/navigation.js";
import { saveName, savedName, siteUser, storedObject } from "../../app/storage.js";
import { info } from "../../info.js";
import { PAGE } from "../../text/general.js";
import { NEW_GAME } from "../../text/home.js";
import { button } from "../../ui/button.js";
import { Form, checkField, inputField, nameField, selectField } from "../../ui/fields.js";
import { html } from "../../ui/lit.js";
import { isRunning, once } from "../../ui/once.js";
import { customRulesView } from "./custom-rules.js";
import { BLANK_DRAFT, CLOCKS, CLOCK_RANGES, customFrom, rulesOf, validateDraft } from "./draft.js";
import { gamesView } from "./games.js";

/** @import { Draft, StartMode } from "./draft.js" */

/** @param {(name: "minutes" | "seconds") => import("../../ui/fields.js").Field<string>} field */
export const customClockView = (field) =>
  /** @type {const} */ (["minutes", "seconds"]).map((name) =>
    inputField({ ...field(name), classes: "half" }, { range: CLOCK_RANGES[name], step: "any" }),
  );

/** Creates the new game form, and returns the function that renders it. */
export function newGame() {
  const { values: draft, change: save } = storedObject("draft", BLANK_DRAFT);
  let lastPreset = draft.game;
  const form = new Form();

  // Rules stored by an earlier release may lack some fields.
  const currentCustomRules = () =>
    draft.custom ? { ...customFrom(), ...draft.custom } : customFrom(info.presets?.[lastPreset]);

  /** @param {Partial<Draft>} changes */
  function saveFormChanges(changes) {
    save(changes);
    if (draft.game !== "custom") lastPreset = draft.game;
    form.clearError();
  }

  /** @param {StartMode} mode */
  async function startGame(mode) {
    const invalid = validateDraft(draft, currentCustomRules(), mode);
    if (invalid) return form.showError(invalid);
    const request = { rules: rulesOf(draft, currentCustomRules(), mode), name: savedName() };
    try {
      if (mode === "match") return await navigation.match(request);
      await navigation.enter(async (client) => {
        await client.create({ ...request, public: draft.isPublic });
        const bots = mode === "computer" ? (client.state?.rules.players ?? 0) - 1 : 0;
        for (let count = 0; count < bots; count++) await client.addBot(draft.level);
      });
    } catch (error) {
      form.showRefusal(error, { name: "name", "rules.start": "start" });
    }
  }

  /** @template {Exclude<keyof Draft, "game" | "custom">} Name @param {Name} name */
  const formField = (name) =>
    form.field(name, NEW_GAME.fields[name], draft[name], (value) => save({ [name]: value }));
  const playerName = () => ({ ...form.field("name", "", savedName(), saveName), classes: "wide" });

  const customView = () =>
    customRulesView(currentCustomRules(), (edited) => save({ custom: edited }), form);

  return () => html`
    <form class="new-game stack" novalidate @submit=${once(ENTER_ROOM, () => startGame("invite"))}>
      <h1>${NEW_GAME.title}</h1>
      ${gamesView(draft.game, (game) => saveFormChanges({ game }))}
      ${draft.game === "custom" ? customView() : null}
      <div class="card">
        <div class="fields">
          ${siteUser()?.name ? null : nameField(playerName(), NEW_GAME.optional)}
          ${selectField(formField("clock"), [["", NEW_GAME.none], ...CLOCKS, ["other", NEW_GAME.other]])}
          ${selectField(formField("level"), Object.entries(PAGE.levels))}
          ${draft.clock === "other" ? customClockView(formField) : null}
        </div>
        <div class="start-buttons stack">
          <button class="primary" aria-disabled=${isRunning(ENTER_ROOM)}>${NEW_GAME.invite}</button>
          ${button(NEW_GAME.computer, () => startGame("computer"), { key: ENTER_ROOM })}
          ${button(NEW_GAME.match, () => startGame("match"), { key: ENTER_ROOM })}
        </div>
        <div class="options row">
          ${checkField(formField("isRated"))}
          ${info.lobby === false ? null : checkField(formField("isPublic"))}
        </div>
      </div>
    </form>
  `;
}
