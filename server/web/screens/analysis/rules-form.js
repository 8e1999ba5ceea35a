// The fields that choose an analysis board's rules: a preset, or each rule by itself.

import { info } from "../../info.js";
import { NEW_BOARD } from "../../text/analysis.js";
import { exactPreset, presetNames } from "../../text/describe.js";
import { GAMES } from "../../text/general.js";
import { NEW_GAME } from "../../text/home.js";
import { checkField, inputField, selectField } from "../../ui/fields.js";
import { html } from "../../vendor/lit-html/lit-html.js";
import { analysisRules, invalidRule, ranges } from "./rules.js";

/** @import { Rules } from "../../../../protocol/js/types.js" */
/** @import { Form } from "../../ui/fields.js" */

const NUMBERS = /** @type {const} */ (["rows", "cols", "win_length", "marks_per_turn"]);

export class RulesForm {
  /** @type {Rules} The fields' values. A number is the text that was typed, once it has been edited. */
  #values;
  #isCustom = false;
  #form;

  /**
   * @param {Form} form
   * @param {Rules} rules
   */
  constructor(form, rules) {
    this.#form = form;
    this.#values = rules;
  }

  /** The rules in the fields, which may not be valid. */
  get rules() {
    return analysisRules(this.#values);
  }

  /** Returns whether the rules are valid. If not, says so beside the field that is wrong. */
  check() {
    const field = invalidRule(this.rules);
    if (!field) return true;
    const range = field !== "renju" && field !== "teams" && ranges(this.rules)[field];
    const text = range ? NEW_BOARD.outOfRange(range[0], range[1]) : NEW_BOARD.renjuNeeds;
    this.#form.showError({ field, text });
    return false;
  }

  /** @param {Partial<Rules>} changes */
  #change(changes) {
    this.#values = { ...this.#values, ...changes };
  }

  /** @param {string} game */
  #choose(game) {
    const preset = info.presets?.[game];
    this.#isCustom = !preset;
    if (preset) this.#change({ renju: false, ...preset });
  }

  /** @type {(name: typeof NUMBERS[number] | "gravity" | "renju" | "overline", value: any) => import("../../ui/fields.js").Field<any>} */
  #field(name, value) {
    return this.#form.field(name, NEW_GAME.fields[name], value, (to) => {
      this.#isCustom = true;
      this.#change({ [name]: to });
    });
  }

  view() {
    const { rules } = this;
    const game = (!this.#isCustom && exactPreset(rules)) || "custom";
    // Swap2 only settles who has which side, so here it is the same game as its rules without it.
    const games = [...presetNames().filter((name) => !info.presets?.[name].opening), "custom"];
    const gameField = this.#form.field("game", NEW_GAME.game, game, (to) => this.#choose(to));
    const customView = () => html`
      <div class="fields">
        ${NUMBERS.map((name) =>
          inputField(this.#field(name, `${this.#values[name]}`), { range: ranges(rules)[name] }),
        )}
      </div>
      <div>
        ${checkField(this.#field("gravity", rules.gravity))}
        ${checkField(this.#field("renju", Boolean(rules.renju)))}
        ${rules.renju ? null : checkField(this.#field("overline", rules.overline))}
      </div>
    `;
    return [
      selectField(
        gameField,
        games.map((name) => [name, GAMES[name].name]),
      ),
      game === "custom" ? customView() : null,
    ];
  }
}
