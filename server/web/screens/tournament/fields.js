// The fields for the settings that an organiser chooses on creating a tournament, and can change later.

import { DURATION } from "../../../../protocol/js/board/internals.js";
import { info } from "../../info.js";
import { NEW_TOURNAMENT } from "../../text/tournaments.js";
import { inputField, selectField } from "../../ui/fields.js";
import { iconButton } from "../../ui/icons.js";
import { html } from "../../vendor/lit-html/lit-html.js";

/** @typedef {import("../../ui/fields.js").Field<string>} Field */

const MAX_ROUNDS = 20;
export const WAIT_SECONDS = [30, 60, 120, 300, 600];
export const BREAK_SECONDS = [5, 20, 60, 120, 300, 600, 900];

/** The form's field for each field of a request that the server may refuse. */
export const FORM_FIELDS = {
  name: "title",
  starts_at: "startsAt",
  rounds: "rounds",
  "rules.start": "start",
};

/** @param {Field} field */
export const titleField = (field) =>
  inputField(
    { ...field, classes: "full-width" },
    { maxLength: info.max_tournament_name, placeholder: NEW_TOURNAMENT.example },
  );

const startInput = () =>
  /** @type {HTMLInputElement | null} */ (document.querySelector("[name=startsAt]"));

/** Returns an error if the start time lacks its date or its hour, in which case the input's value is "". */
export const partialStartError = () =>
  startInput()?.validity.badInput
    ? { field: "startsAt", text: NEW_TOURNAMENT.partialStart }
    : undefined;

/** @param {Field} field */
export function startField(field) {
  const { value, change, error } = field;
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  const clear = () => {
    Object.assign(startInput() ?? {}, { value: "" });
    change("");
  };
  return html`
    <div class="start-time stack full-width">
      <div class="input-row">
        ${inputField(field, { type: "datetime-local" })}
        ${value || error ? iconButton("close", NEW_TOURNAMENT.clearStart, clear) : null}
      </div>
      ${error ? null : html`<small>${value ? NEW_TOURNAMENT.scheduled(timeZone.replaceAll("_", " ")) : NEW_TOURNAMENT.unscheduled}</small>`}
    </div>
  `;
}

/** @type {(field: Field, min?: number) => unknown} */
export const roundsField = (field, min = 1) =>
  selectField(
    field,
    Array.from({ length: MAX_ROUNDS - min + 1 }, (_, index) => [min + index, min + index]),
  );

/**
 * @param {Field} field
 * @param {number[]} choices In seconds. The current value is added, since the API accepts any duration.
 */
export const durationField = (field, choices) =>
  selectField(
    field,
    [...new Set([...choices, Number(field.value)])]
      .sort((a, b) => a - b)
      .map((seconds) => [
        seconds,
        seconds && seconds % 60 === 0 ? DURATION.minutes(seconds / 60) : DURATION.seconds(seconds),
      ]),
  );
