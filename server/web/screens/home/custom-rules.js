// The fields for any board, players, teams and way to begin.

import { NEW_GAME, START } from "../../text/words.js";
import { checkField, inputField, selectField } from "../../ui/fields.js";
import { html } from "../../ui/lit.js";
import { boardPicture } from "../../ui/picture.js";
import {
  customRules,
  edited,
  numberOutside,
  rangesOf,
  sidesOf,
  startOf,
  teamCounts,
} from "./draft.js";

/** @import { Mark, Rules } from "../../../../protocol/js/types.js" */
/** @import { Custom, Mistake } from "./draft.js" */

/**
 * @param {Custom} custom
 * @param {(custom: Custom) => void} edit
 * @param {Mistake | undefined} mistake
 */
export function customRulesView(custom, edit, mistake) {
  /** @template {Exclude<keyof Custom, "sides">} Name @param {Name} name */
  const field = (name) => ({
    name,
    label: NEW_GAME.fields[name],
    value: custom[name],
    change: (/** @type {unknown} */ value) => edit(edited(custom, name, value)),
    mistake: mistake?.field === name ? mistake.text : undefined,
  });
  const ranges = rangesOf(custom);
  const numbers = /** @type {(keyof ranges)[]} */ (Object.keys(ranges));
  const counts = teamCounts(custom);
  return html`
    <fieldset class="card fields">
      <legend class="unseen">${NEW_GAME.customRules}</legend>
      ${numbers.map((name) => inputField(field(name), { range: ranges[name] }))}
      ${selectField(field("turns"), Object.entries(NEW_GAME.turns))}
      ${selectField(field("undo"), Object.entries(NEW_GAME.undo))}
      ${
        counts.length
          ? selectField(field("teams"), [
              ["", NEW_GAME.none],
              ...choices(counts, NEW_GAME.teamCount),
            ])
          : null
      }
      ${teamPickers(custom, edit)} ${checkField(field("gravity"))} ${checkField(field("renju"))}
      ${checkField(field("swap2"))} ${custom.renju ? null : checkField(field("overline"))}
      ${inputField({ ...field("start"), look: "whole" }, { placeholder: START.example, isCode: true })}
      ${mistake?.field === "start" ? null : startView(custom)}
    </fieldset>
  `;
}

/**
 * What the start position has been read as, while it is being typed.
 * @param {Custom} custom
 */
function startView(custom) {
  const { cells, fault } = startOf(custom);
  if ((!cells.length && !fault) || numberOutside(custom)) return null;
  const rules = /** @type {Rules} */ (customRules(custom));
  const { players, marks_per_turn } = rules;
  /** @type {Mark[]} */
  const moves = cells.map((cell, index) => [(index % players) + 1, ...cell]);
  return html`
    <div class="start-position whole">
      ${!fault && marks_per_turn === 1 && !rules.teams ? boardPicture(rules, moves) : null}
      <p class="muted">${fault ?? START.read(cells.length)}</p>
    </div>
  `;
}

/**
 * @param {number[]} numbers
 * @param {(number: number) => string} words
 * @returns {[number, string][]}
 */
const choices = (numbers, words) => numbers.map((number) => [number, words(number)]);

/**
 * @param {Custom} custom
 * @param {(custom: Custom) => void} edit
 */
function teamPickers(custom, edit) {
  const teams = Array.from({ length: Number(custom.teams) }, (_, index) => index + 1);
  return sidesOf(custom).map((side, index) => {
    const seat = index + 1;
    const change = (/** @type {string} */ value) =>
      edit({ ...custom, sides: { ...custom.sides, [seat]: value } });
    const field = { name: `side-${seat}`, label: NEW_GAME.player(seat), value: `${side}`, change };
    return selectField(field, choices(teams, NEW_GAME.team));
  });
}
