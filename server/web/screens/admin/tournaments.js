// The operator's list of all tournaments.

import { bidiIsolate } from "../../../../protocol/js/board/internals.js";
import { navigation } from "../../app/navigation.js";
import { routeTo } from "../../app/routes.js";
import { ADMIN, TOURNAMENT_ADMIN } from "../../text/admin.js";
import { formatDateTime } from "../../text/describe.js";
import { TOURNAMENTS } from "../../text/home.js";
import { linkButton } from "../../ui/page.js";
import { html } from "../../vendor/lit-html/lit-html.js";
import { confirmChange, rowButton } from "./changes.js";
import { hostApi } from "./key.js";
import { pagedList } from "./loading.js";
import { parseTournament } from "./parsing.js";
import { actionForm, rowsView } from "./parts.js";

/** @import { TournamentSummary } from "../../../../protocol/js/types.js" */
/** @import { Loader, Refresh } from "./loading.js" */

/** @param {string} id */
const routeToManage = (id) => routeTo("admin", `tournaments-${id}`);

/**
 * The button that ends a tournament. One that a player organises also leaves the public list.
 * @param {TournamentSummary} tournament
 * @param {Refresh} refresh
 */
function endButton({ id, name, state, listed, organiser }, refresh) {
  const unlists = listed && Boolean(organiser);
  if (state === "finished" && !unlists) return null;
  const [label, text] =
    state === "finished"
      ? [TOURNAMENT_ADMIN.unlist, TOURNAMENT_ADMIN.unlisting(bidiIsolate(name))]
      : [
          TOURNAMENT_ADMIN.end,
          {
            ...TOURNAMENT_ADMIN.ending(bidiIsolate(name)),
            ...(unlists && { detail: TOURNAMENT_ADMIN.endingListed }),
          },
        ];
  return rowButton(label, name, () => confirmChange(text, (api) => api.endTournament(id), refresh));
}

/**
 * @param {TournamentSummary} tournament
 * @param {unknown} buttons Shown before the button that ends the tournament.
 * @param {Refresh} refresh
 */
export function tournamentRow(tournament, buttons, refresh) {
  const { id, name, state, entrant_count, listed, settings } = tournament;
  const details = [
    settings.starts_at
      ? formatDateTime(settings.starts_at)
      : TOURNAMENT_ADMIN.shortId(id.slice(0, 6)),
    TOURNAMENTS.states[state],
    TOURNAMENTS.players(entrant_count),
    listed ? TOURNAMENT_ADMIN.listed : TOURNAMENT_ADMIN.unlisted,
  ];
  return { key: id, title: name, details, buttons: [buttons, endButton(tournament, refresh)] };
}

/** @param {TournamentSummary} tournament */
const manageLink = ({ id, name }) =>
  linkButton(
    TOURNAMENT_ADMIN.manage,
    routeToManage(id),
    ADMIN.actionOn(TOURNAMENT_ADMIN.manage, name),
  );

export function tournamentsSection() {
  /** @type {Loader} */
  const list = pagedList(
    { title: TOURNAMENT_ADMIN.all, empty: TOURNAMENT_ADMIN.empty },
    async (after) => {
      const { tournaments, next } = await hostApi().adminTournaments({ after });
      return { items: tournaments, next };
    },
    (all) => rowsView(all.map((one) => tournamentRow(one, manageLink(one), list.refresh))),
  );
  const formView = actionForm(
    {
      name: "tournament",
      label: TOURNAMENT_ADMIN.field,
      parse: parseTournament,
      invalid: TOURNAMENT_ADMIN.invalid,
    },
    [[TOURNAMENT_ADMIN.manage, (id) => navigation.go(routeToManage(id))]],
  );
  return () => [html`<div class="card">${formView()}</div>`, list.view()];
}
