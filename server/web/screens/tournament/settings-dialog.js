// The organiser's dialog that changes a tournament's name, start time, rounds and break.

import { myApi } from "../../app/identity.js";
import { isBetweenRounds, isSwiss } from "../../app/tournament.js";
import { ORGANISER, fieldLabels } from "../../text/tournaments.js";
import { dialogForm, openDialog } from "../../ui/dialog.js";
import { Form } from "../../ui/fields.js";
import { showRefusal } from "../../ui/refusal.js";
import { html } from "../../vendor/lit-html/lit-html.js";
import { millisecondsOf, pastStartError, startInputOf, startTimeOf, titleError } from "./draft.js";
import {
  BREAK_SECONDS,
  FORM_FIELDS,
  durationField,
  partialStartError,
  roundsField,
  startField,
  titleField,
} from "./fields.js";

/** @import { TournamentData } from "./tournament.js" */

/** @param {TournamentData} data */
export function openSettingsDialog({ tournament, subscription }) {
  const { id, settings } = tournament;
  const latest = () => subscription.tournament ?? tournament;
  const initial = {
    title: settings.name,
    startsAt: startInputOf(settings.starts_at),
    rounds: `${settings.rounds}`,
    pause: `${settings.break_ms / 1000}`,
  };
  const values = { ...initial };
  const form = new Form();

  /** Whether each field still applies. The tournament may start or finish while the dialog is open. */
  function shownFields() {
    const { state } = latest();
    const pause = state !== "finished";
    return { title: true, startsAt: state === "open", rounds: pause && isSwiss(tournament), pause };
  }

  async function saveChanges() {
    const isChanged = (/** @type {keyof values} */ name) =>
      shownFields()[name] && values[name] !== initial[name];
    const invalid =
      titleError(values.title) ??
      partialStartError() ??
      (isChanged("startsAt") ? pastStartError(values.startsAt) : undefined);
    if (invalid) return form.showError(invalid);
    // Send only what was edited, so that a change made on another device is not undone.
    const changes = {
      ...(isChanged("title") && { name: values.title.trim() }),
      ...(isChanged("startsAt") && { starts_at: startTimeOf(values.startsAt) }),
      ...(isChanged("rounds") && { rounds: Number(values.rounds) }),
      ...(isChanged("pause") && { break_ms: millisecondsOf(values.pause) }),
    };
    if (!Object.keys(changes).length) return;
    await myApi()
      .changeTournament(id, changes)
      .catch((error) => showRefusal(form, error, FORM_FIELDS));
  }

  const formField = (/** @type {keyof values} */ name) =>
    form.field(name, fieldLabels()[name], values[name], (value) => (values[name] = value));

  function fieldsView() {
    const shown = shownFields();
    // Leave a round to play, since a tournament with none would finish at once, unconfirmed.
    const needed = latest().rounds.length + (isBetweenRounds(latest()) ? 1 : 0);
    const minRounds = Math.min(
      Math.ceil(needed / settings.games_per_pairing),
      Number(values.rounds),
    );
    return html`<div class="fields">
      ${titleField(formField("title"))} ${shown.startsAt ? startField(formField("startsAt")) : null}
      ${shown.rounds ? roundsField(formField("rounds"), minRounds) : null}
      ${shown.pause ? durationField(formField("pause"), BREAK_SECONDS) : null}
      ${shown.rounds ? html`<small class="full-width">${ORGANISER.fewerRounds}</small>` : null}
    </div>`;
  }

  openDialog({
    title: ORGANISER.settings,
    body: () => dialogForm(fieldsView(), { label: ORGANISER.save, submit: saveChanges, form }),
  });
}
