// The organiser's dialog that renames or removes an entrant.

import { nameInText } from "../../../../protocol/js/board/internals.js";
import { myApi } from "../../app/identity.js";
import { entryOf } from "../../app/tournament.js";
import { info } from "../../info.js";
import { ORGANISER } from "../../text/tournaments.js";
import { button } from "../../ui/button.js";
import { confirmFirst, dialogForm, openDialog } from "../../ui/dialog.js";
import { Form, inputField } from "../../ui/fields.js";
import { iconButton } from "../../ui/icons.js";
import { showRefusal } from "../../ui/refusal.js";
import { html } from "../../vendor/lit-html/lit-html.js";

/** @import { Standing } from "../../../../protocol/js/types.js" */
/** @import { TournamentData } from "./tournament.js" */

/** @type {(data: TournamentData, player: string, name: string) => void} */
function openEntrantDialog({ tournament, subscription, me }, player, name) {
  const latest = () => subscription.tournament ?? tournament;
  const form = new Form();
  let typed = name;

  // An organiser who plays leaves by withdrawing, as any player does.
  const mayRemove = () =>
    player !== me &&
    latest().state !== "finished" &&
    entryOf(latest(), player)?.status !== "removed";

  function confirmRemoving() {
    const { state } = latest();
    confirmFirst(
      {
        title: ORGANISER.removing.title(nameInText(name)),
        detail:
          state === "open"
            ? ORGANISER.removing.beforeStart
            : ORGANISER.removing.afterStart[latest().settings.system],
        confirm: ORGANISER.removing.confirm,
      },
      () => myApi().withdrawFromTournament(tournament.id, player),
      () => latest().state === state,
    );
  }

  async function rename() {
    const wanted = typed.trim();
    if (!wanted) return form.showError({ field: "entrant", text: ORGANISER.unnamed });
    if (wanted === name) return;
    await myApi()
      .renameEntrant(tournament.id, player, wanted)
      .catch((error) => showRefusal(form, error, { name: "entrant" }));
  }

  const fieldView = () => [
    inputField(
      form.field("entrant", ORGANISER.newName, typed, (value) => (typed = value)),
      { maxLength: info.max_name },
    ),
    form.error ? null : html`<small>${ORGANISER.renaming}</small>`,
  ];

  openDialog({
    title: nameInText(name),
    body: () => [
      dialogForm(fieldView(), { label: ORGANISER.rename, submit: rename, form }),
      mayRemove() ? button(ORGANISER.remove, confirmRemoving, { classes: "danger" }) : null,
    ],
    isRelevant: () => Boolean(entryOf(latest(), player)),
  });
}

/**
 * Renders the button that opens the dialog. An erased player has none.
 * @param {TournamentData} data
 * @param {Standing} entrant
 */
export const editEntrantButton = (data, { player, name }) =>
  player && iconButton("edit", ORGANISER.edit(name), () => openEntrantDialog(data, player, name));
