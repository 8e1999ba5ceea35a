// The organiser's controls: start the tournament, remove an entrant, and end the tournament.

import { bidiIsolate } from "../../../../protocol/js/board/internals.js";
import { myApi } from "../../app/identity.js";
import { ORGANISER } from "../../text/tournaments.js";
import { button, iconButton } from "../../ui/button.js";
import { confirmFirst } from "../../ui/dialog.js";
import { html } from "../../ui/lit.js";

/** @import { Standing } from "../../../../protocol/js/types.js" */
/** @import { TournamentData } from "./tournament.js" */

/** Whether the user organises this unfinished tournament. @param {TournamentData} data */
export const mayOrganise = ({ tournament, isOrganiser }) =>
  isOrganiser && tournament.state !== "finished";

/**
 * Renders the organiser's button that removes a player from the tournament.
 * @param {TournamentData} data
 * @param {Standing} entrant
 */
export function removeButton({ subscription, tournament }, { player, name, withdrawn }) {
  if (!player || withdrawn) return null;
  const confirmRemovingPlayer = () =>
    confirmFirst(
      ORGANISER.removing(bidiIsolate(name), tournament.state !== "open"),
      () => myApi().withdrawFromTournament(tournament.id, player),
      () => subscription.tournament?.state === tournament.state,
    );
  return iconButton("close", ORGANISER.remove(name), confirmRemovingPlayer);
}

/** @param {TournamentData} data */
export function organiserView(data) {
  if (!mayOrganise(data)) return null;
  const { id, state, entrant_count, round_count } = data.tournament;
  const isTooFew = entrant_count < 2;
  const readiness = isTooFew ? ORGANISER.tooFew : ORGANISER.ready(entrant_count, round_count);
  const startTournament = () =>
    myApi()
      .startTournament(id)
      .catch((error) => {
        if (error.why !== "tournament_started") throw error;
      });
  const confirmEndingTournament = () =>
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
        ${state === "open" ? button(ORGANISER.start, startTournament, { classes: "primary", isDisabled: isTooFew }) : null}
        ${button(ORGANISER.end, confirmEndingTournament)}
      </div>
    </section>
  `;
}
