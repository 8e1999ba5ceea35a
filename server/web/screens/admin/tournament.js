// One tournament as the operator sees it: its name, its organiser and its entrants.

import { localName, nameInText } from "../../../../protocol/js/board/internals.js";
import { routeTo } from "../../app/routes.js";
import { info } from "../../info.js";
import { RENAMING, TOURNAMENT_ADMIN } from "../../text/admin.js";
import { html } from "../../vendor/lit-html/lit-html.js";
import { banAndEraseButtons, confirmChange, renameButton, rowButton } from "./changes.js";
import { hostApi } from "./key.js";
import { loader, refreshableCard } from "./loading.js";
import { newTabLink, rowsView } from "./parts.js";
import { nameOf } from "./players.js";
import { tournamentRow } from "./tournaments.js";

/** @import { Standing, Tournament } from "../../../../protocol/js/types.js" */

/** @param {string} id */
export function tournamentSection(id) {
  const { refresh, view } = loader(async () => {
    const tournament = await hostApi().tournament(id);
    const player = tournament.organiser;
    const organiser = player ? { player, name: (await nameOf(player)) || player } : null;
    return { tournament, organiser };
  }, contentView);

  /**
   * @param {Tournament} tournament
   * @param {Standing} standing
   */
  function entrantButtons({ state }, { player, name, status }) {
    if (!player) return null;
    const remove = () =>
      confirmChange(
        {
          ...TOURNAMENT_ADMIN.removing(nameInText(name)),
          ...(state === "open" && { detail: TOURNAMENT_ADMIN.removingBeforeStart }),
        },
        (api) => api.withdrawFromTournament(id, player),
        refresh,
      );
    return [
      renameButton(
        { name, detail: RENAMING.ofEntrant, maxLength: info.max_name },
        (api, name) => api.renameEntrant(id, player, name),
        refresh,
      ),
      state === "finished" || status === "removed"
        ? null
        : rowButton(TOURNAMENT_ADMIN.remove, name, remove),
      banAndEraseButtons({ player, name }, refresh),
    ];
  }

  /**
   * @param {{tournament: Tournament, organiser: {player: string, name: string} | null}} loaded
   * @returns {unknown}
   */
  function contentView({ tournament, organiser }) {
    const { name, standings } = tournament;
    const buttons = [
      newTabLink(TOURNAMENT_ADMIN.view, name, routeTo("tournament", id)),
      renameButton(
        { name, detail: RENAMING.ofTournament, maxLength: info.max_tournament_name },
        (api, name) => api.changeTournament(id, { name }),
        refresh,
      ),
    ];
    const organiserRow = organiser && {
      key: organiser.player,
      title: localName(organiser.name),
      details: [TOURNAMENT_ADMIN.organiser],
      buttons: banAndEraseButtons(organiser, refresh),
    };
    const entrantRows = standings.map((standing) => ({
      key: standing.entrant,
      title: localName(standing.name),
      details: [standing.player, TOURNAMENT_ADMIN.statuses[standing.status]],
      buttons: entrantButtons(tournament, standing),
    }));
    return html`
      ${rowsView([tournamentRow(tournament, buttons, refresh), ...(organiserRow ? [organiserRow] : [])])}
      <h2>${TOURNAMENT_ADMIN.entrants}</h2>
      ${standings.length ? rowsView(entrantRows) : html`<p>${TOURNAMENT_ADMIN.noEntrants}</p>`}
    `;
  }

  return () => refreshableCard(TOURNAMENT_ADMIN.one, refresh, view());
}
