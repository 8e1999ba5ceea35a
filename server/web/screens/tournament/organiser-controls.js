// The organiser's controls: start the tournament, remove an entrant, and end the tournament.

import { bidiIsolate } from "../../../../protocol/js/board/internals.js";
import { myApi } from "../../app/identity.js";
import { ORGANISER } from "../../text/tournaments.js";
import { button, iconButton } from "../../ui/button.js";
import { confirmFirst } from "../../ui/dialog.js";
import { html } from "../../ui/lit.js";

/** @import { Standing } from "../../../../protocol/js/types.js" */
/** @import { TournamentData } from "./tournament.js" */

/** @param {TournamentData} data */
export const mayOrganise = ({ tournament, isOrganiser }) =>
  isOrganiser && tournament.state !== "finished";

/**
 * @param {TournamentData} data
 * @param {Standing} entrant
 */
export function removeButton({ subscription, tournament }, { player, name, withdrawn }) {
  if (!player || withdrawn) return null;
  const ask = () =>
    confirmFirst(
      ORGANISER.removing(bidiIsolate(name), tournament.state !== "open"),
      () => myApi().withdrawFromTournament(tournament.id, player),
      () => subscription.tournament?.state === tournament.state,
    );
  return iconButton("close", ORGANISER.remove(name), ask);
}

/** @param {TournamentData} data */
export function organiserView(data) {
  if (!mayOrganise(data)) return null;
  const { id, state, entrant_count, round_count } = data.tournament;
  const isTooFew = entrant_count < 2;
  const readiness = isTooFew ? ORGANISER.tooFew : ORGANISER.ready(entrant_count, round_count);
  const start = () =>
    myApi()
      .startTournament(id)
      .catch((error) => {
        if (error.why !== "tournament_started") throw error;
      });
  const end = () =>
    confirmFirst(
      ORGANISER.ending,
      () => myApi().endTournament(id),
      () => data.subscription.tournament?.state !== "finished",
    );
  return html`
    <section class="card organiser" aria-labelledby="organiser-title">
      <div>
        <h2 id="organiser-title">${ORGANISER.title}</h2>
        <p class="muted">${state === "open" ? readiness : ORGANISER.running}</p>
      </div>
      <div class="buttons">
        ${state === "open" ? button(ORGANISER.start, start, { classes: "primary", isDisabled: isTooFew }) : null}
        ${button(ORGANISER.end, end)}
      </div>
    </section>
  `;
}
