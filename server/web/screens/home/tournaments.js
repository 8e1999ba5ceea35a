// The home screen's list of tournaments: the player's own, and the public ones.

import { isWatchOnly, knownPlayerId } from "../../app/identity.js";
import { live } from "../../app/live.js";
import { routeTo } from "../../app/routes.js";
import { isUnfinished } from "../../app/tournament.js";
import { LISTS } from "../../text/general.js";
import { NEW_TOURNAMENT, TOURNAMENTS } from "../../text/tournaments.js";
import { html } from "../../ui/lit.js";
import { linkButton, titledCard } from "../../ui/page.js";
import { shortList } from "./lists.js";

/** @import { TournamentSummary } from "../../../../protocol/js/types.js" */

/** @param {TournamentSummary} tournament */
const isMine = ({ id }) => live.mine?.tournaments.some((own) => own.id === id);

/** @param {TournamentSummary} tournament */
function tournamentRow(tournament) {
  const { id, name, state, settings, entrant_count, organiser } = tournament;
  const role =
    isMine(tournament) && TOURNAMENTS[organiser === knownPlayerId() ? "organising" : "entered"];
  const details = [TOURNAMENTS.states[state], TOURNAMENTS.players(entrant_count), role];
  return {
    key: id,
    title: html`<bdi>${name}</bdi>`,
    rules: settings.rules,
    status: details.filter(Boolean).join(" · "),
    isUrgent: Boolean(role) && isUnfinished(tournament),
    button: linkButton(LISTS.open, routeTo("tournament", id), `${LISTS.open}: ${name}`),
  };
}

/** Creates the list, and returns the function that renders it. */
export function tournamentList() {
  const listView = shortList(TOURNAMENTS.title);
  return () => {
    const others = live.lobby?.tournaments.filter((one) => !isMine(one)) ?? [];
    const all = [...(live.mine?.tournaments ?? []), ...others];
    if (!all.length && isWatchOnly()) return null;
    all.sort((a, b) => Number(isUnfinished(b)) - Number(isUnfinished(a)));
    return titledCard(TOURNAMENTS.title, [
      listView(all.map(tournamentRow)),
      isWatchOnly() ? null : linkButton(NEW_TOURNAMENT.title, "?organise"),
    ]);
  };
}
