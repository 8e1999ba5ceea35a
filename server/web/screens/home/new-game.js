// The form that starts a game.

import { RequestError } from "../../../../protocol/js/inarow.js";
import { kept, saveName, savedName, siteUser } from "../../app/memory.js";
import { ENTERING } from "../../app/navigation.js";
import { info } from "../../info.js";
import { explain } from "../../text/errors.js";
import { NEW_GAME, PAGE } from "../../text/words.js";
import { button } from "../../ui/button.js";
import { checkField, inputField, nameField, selectField } from "../../ui/fields.js";
import { html } from "../../ui/lit.js";
import { isRunning, once } from "../../ui/once.js";
import { redraw } from "../../ui/redraw.js";
import { customRulesView } from "./custom-rules.js";
import { BLANK_DRAFT, CLOCKS, CLOCK_RANGES, customFrom, findMistake, rulesOf } from "./draft.js";
import { gamesView } from "./games.js";

/** @import { Navigation } from "../../app/navigation.js" */
/** @import { Draft, Mistake, Start } from "./draft.js" */

/** @param {Navigation} navigation */
export function newGame(navigation) {
  const { values: draft, change: keep } = kept("draft", BLANK_DRAFT);
  let lastPreset = draft.game;
  /** @type {Mistake | undefined} */
  let mistake;

  // Rules that an earlier page kept may lack some fields.
  const custom = () =>
    draft.custom ? { ...customFrom(), ...draft.custom } : customFrom(info.presets?.[lastPreset]);

  /** @param {Partial<Draft>} changes */
  function edit(changes) {
    keep(changes);
    if (draft.game !== "custom") lastPreset = draft.game;
    mistake = undefined;
    redraw();
  }

  /** @param {Mistake} found */
  function pointOut(found) {
    mistake = found;
    /** @type {HTMLElement | null} */ (document.querySelector(`[name=${found.field}]`))?.focus();
  }

  /** @param {Start} how */
  async function start(how) {
    const found = findMistake(draft, custom(), how);
    if (found) return pointOut(found);
    const wish = { rules: rulesOf(draft, custom(), how), name: savedName() };
    try {
      if (how === "match") return await navigation.match(wish);
      await navigation.enter(async (client) => {
        await client.create({ ...wish, public: draft.isPublic });
        const bots = how === "computer" ? (client.state?.rules.players ?? 0) - 1 : 0;
        for (let count = 0; count < bots; count++) await client.addBot(draft.level);
      });
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      if (error.field !== "name" && error.field !== "rules.start") throw error;
      pointOut({ field: error.field.replace("rules.", ""), text: explain(error) });
    }
  }

  /** @template {Exclude<keyof Draft, "game" | "custom">} Name @param {Name} name */
  const field = (name) => ({
    name,
    label: NEW_GAME.fields[name],
    value: draft[name],
    change: (/** @type {unknown} */ value) => edit({ [name]: value }),
    mistake: mistake?.field === name ? mistake.text : undefined,
  });

  const playerName = () => ({
    look: "wide",
    value: savedName(),
    change: (/** @type {string} */ name) => {
      saveName(name);
      edit({});
    },
    mistake: mistake?.field === "name" ? mistake.text : undefined,
  });

  const otherClock = () =>
    /** @type {const} */ (["minutes", "seconds"]).map((name) =>
      inputField({ ...field(name), look: "half" }, { range: CLOCK_RANGES[name], step: "any" }),
    );

  return () => html`
    <form class="new-game" novalidate @submit=${once(ENTERING, () => start("invite"))}>
      <h1>${NEW_GAME.title}</h1>
      ${gamesView(draft.game, (game) => edit({ game }))}
      ${
        draft.game === "custom"
          ? customRulesView(custom(), (edited) => edit({ custom: edited }), mistake)
          : null
      }
      <div class="card">
        <div class="fields">
          ${siteUser()?.name ? null : nameField(playerName(), NEW_GAME.optional)}
          ${selectField(field("clock"), [["", NEW_GAME.none], ...CLOCKS, ["other", NEW_GAME.other]])}
          ${selectField(field("level"), Object.entries(PAGE.levels))}
          ${draft.clock === "other" ? otherClock() : null}
        </div>
        <div class="starts">
          <button class="primary" aria-disabled=${isRunning(ENTERING)}>${NEW_GAME.invite}</button>
          ${button(NEW_GAME.computer, () => start("computer"), { key: ENTERING })}
          ${button(NEW_GAME.match, () => start("match"), { key: ENTERING })}
        </div>
        <div class="options">
          ${checkField(field("isRated"))}
          ${info.lobby === false ? null : checkField(field("isPublic"))}
        </div>
      </div>
    </form>
  `;
}
