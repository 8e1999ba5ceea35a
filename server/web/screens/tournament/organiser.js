// What only the organiser can do: start, remove an entrant, and end.

import { isolated } from "../../../../protocol/js/board/internals.js";
import { myApi } from "../../app/identity.js";
import { ORGANISER } from "../../text/tournaments.js";
import { button } from "../../ui/button.js";
import { confirmFirst } from "../../ui/dialog.js";
import { html } from "../../ui/lit.js";

/** @import { Standing } from "../../../../protocol/js/types.js" */
/** @import { Moment } from "./context.js" */

/** @param {Moment} moment */
export const mayOrganise = ({ tournament, isOrganiser }) =>
  isOrganiser && tournament.state !== "finished";

/**
 * @param {Moment} moment
 * @param {Standing} entrant
 */
export function removeButton({ followed, tournament }, { player, name, withdrawn }) {
  if (!player || withdrawn) return null;
  const ask = () =>
    confirmFirst(
      ORGANISER.removing(isolated(name), tournament.state !== "open"),
      () => myApi().withdrawFromTournament(tournament.id, player),
      () => followed.tournament?.state === tournament.state,
    );
  return button("", ask, { name: ORGANISER.remove(name), icon: "close", look: "bare" });
}

/** @param {Moment} moment */
export function organiserView(moment) {
  if (!mayOrganise(moment)) return null;
  const { id, state, entrant_count, round_count } = moment.tournament;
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
      () => moment.followed.tournament?.state !== "finished",
    );
  return html`
    <section class="card organiser" aria-labelledby="organiser-title">
      <div>
        <h2 id="organiser-title">${ORGANISER.title}</h2>
        <p class="muted">${state === "open" ? readiness : ORGANISER.running}</p>
      </div>
      <div class="buttons">
        ${state === "open" ? button(ORGANISER.start, start, { look: "primary", isOff: isTooFew }) : null}
        ${button(ORGANISER.end, end)}
      </div>
    </section>
  `;
}
