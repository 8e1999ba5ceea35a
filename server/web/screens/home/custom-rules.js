// The form fields for custom rules: board, players, teams and start position.

import { NEW_GAME, START } from "../../text/home.js";
import { checkField, errorNote, inputField, inputOf, selectField } from "../../ui/fields.js";
import { startPicture } from "../../ui/picture.js";
import { live } from "../../vendor/lit-html/directives/live.js";
import { html, nothing } from "../../vendor/lit-html/lit-html.js";
import {
  customRules,
  fieldRanges,
  numberError,
  startPosition,
  teamBySeat,
  teamCounts,
  validateDraft,
  withField,
} from "./draft.js";

export { currentCustomRules } from "./draft.js";

/** @import { Rules } from "../../../../protocol/js/types.js" */
/** @import { Field, Form } from "../../ui/fields.js" */
/** @import { CustomRules, Draft, StartMode } from "./draft.js" */

/**
 * @param {CustomRules} custom
 * @param {(custom: CustomRules) => void} edit
 * @param {Form} form
 * @param {{isTournament?: boolean}} [options] A tournament's games have two players, turns in order and no undo.
 */
export function customRulesView(custom, edit, form, { isTournament = false } = {}) {
  /** @template {Exclude<keyof CustomRules, "sides">} Name @param {Name} name */
  const customRuleField = (name) =>
    form.field(name, NEW_GAME.fields[name], custom[name], (to) =>
      edit(withField(custom, name, to)),
    );
  const ranges = fieldRanges(custom);
  const numbers = /** @type {(keyof ranges)[]} */ (Object.keys(ranges)).filter(
    (name) => !isTournament || name !== "players",
  );
  const teamChoices = teamCounts(custom).map((count) => [count, NEW_GAME.teamCount(count)]);
  const sides = Array.from({ length: Number(custom.teams) }, (_, index) => index + 1);
  const sideChoices = sides.map((side) => [side, NEW_GAME.team(side)]);
  /** @type {(side: number, index: number) => unknown} */
  const teamPicker = (side, index) => {
    const seat = index + 1;
    const save = (/** @type {string} */ to) =>
      edit({ ...custom, sides: { ...custom.sides, [seat]: to } });
    const picker = form.field(`side-${seat}`, NEW_GAME.player(seat), `${side}`, save);
    return selectField(picker, sideChoices);
  };
  return html`
    <fieldset class="card fields">
      <legend class="visually-hidden">${NEW_GAME.customRules}</legend>
      ${numbers.map((name) => inputField(customRuleField(name), { range: ranges[name] }))}
      ${isTournament ? null : selectField(customRuleField("turns"), Object.entries(NEW_GAME.turns))}
      ${isTournament ? null : selectField(customRuleField("undo"), Object.entries(NEW_GAME.undo))}
      ${teamChoices.length ? selectField(customRuleField("teams"), [["", NEW_GAME.none], ...teamChoices]) : null}
      ${teamBySeat(custom).map(teamPicker)} ${checkField(customRuleField("gravity"))}
      ${checkField(customRuleField("renju"))} ${checkField(customRuleField("swap2"))}
      ${custom.renju ? null : checkField(customRuleField("overline"))}
      ${startField(customRuleField("start"))}
      ${form.error?.field === "start" ? null : startView(custom)}
    </fieldset>
  `;
}

/** A text area, because a one-line input drops the line breaks of a pasted record. @param {Field<string>} field */
const startField = ({ name, label, value, change, error }) => html`
  <label class="field stack full-width">
    ${label}
    <textarea
      name=${name}
      rows="2"
      placeholder=${START.example}
      autocomplete="off"
      autocapitalize="none"
      spellcheck="false"
      aria-invalid=${Boolean(error)}
      aria-describedby=${error ? `${name}-error` : nothing}
      .value=${live(value)}
      @input=${(/** @type {Event} */ event) => change(inputOf(event).value)}
    ></textarea>
  </label>
  ${errorNote(error, name)}
`;

/**
 * Renders a preview of the start position that the user is typing, or an error if the position is invalid.
 * @param {CustomRules} custom
 */
function startView(custom) {
  const { cells, startError } = startPosition(custom);
  if ((!cells.length && !startError) || numberError(custom)) return null;
  const rules = /** @type {Rules} */ (customRules(custom));
  return html`
    <div class="start-position row full-width">
      ${!startError && !rules.teams ? startPicture(rules) : null}
      <p class="muted">${startError ?? START.read(cells.length)}</p>
    </div>
  `;
}

/**
 * Returns the rules that the fields describe, or the form's first error.
 * @param {Draft} draft
 * @param {CustomRules} custom
 * @param {StartMode} start
 */
export function readCustomRules(draft, custom, start) {
  const error = validateDraft(draft, custom, start);
  return error ? { error } : { board: customRules(custom) };
}
