// The tournament screen: its progress, the player's entry, the standings and the rounds.

import { BOARD, bidiIsolate } from "../../../../protocol/js/board/internals.js";
import { routeTo } from "../../app/routes.js";
import { subscribeToTournament } from "../../app/tournament-updates.js";
import { describeTournament, formatClock } from "../../text/describe.js";
import { errorMessage } from "../../text/errors.js";
import { PAGE } from "../../text/general.js";
import { ROUND, SHARING, TOURNAMENT } from "../../text/tournaments.js";
import { html } from "../../ui/lit.js";
import { banner } from "../../ui/notices.js";
import { linkButton, pageView } from "../../ui/page.js";
import { every, redraw } from "../../ui/redraw.js";
import { keepAwakeWhile } from "../../ui/wake-lock.js";
import { errorScreen } from "../error.js";
import { entryCard } from "./entry.js";
import { organiserView } from "./organiser-controls.js";
import { roundCard } from "./round.js";
import { qrPanelView, sharingView } from "./sharing.js";
import { standings } from "./standings.js";

/** @import { Tournament } from "../../../../protocol/js/types.js" */

/**
 * The values that stay the same while the screen is open.
 * @typedef {object} TournamentContext
 * @property {AbortSignal} signal Aborted when the screen closes.
 * @property {ReturnType<typeof subscribeToTournament>} subscription
 * @property {boolean} isProjector Whether this is the big screen, for a projector.
 */

/**
 * `TournamentContext`, plus the data for one redraw.
 * @typedef {TournamentContext & {
 *   tournament: Tournament,
 *   me: string | null,
 *   isOrganiser: boolean,
 *   nameOf: (player: string | null) => string,
 * }} TournamentData
 */

const REDRAW_MS = 250;

/**
 * @param {Tournament} tournament
 * @param {number} nextRoundAt
 */
function describeTournamentProgress({ state, standings, rounds, round_count }, nextRoundAt) {
  if (state === "open") return TOURNAMENT.open;
  if (state === "finished") {
    const winners = standings.filter(({ rank, points }) => rank === 1 && points);
    const names = winners.map(({ name }) => bidiIsolate(name));
    return names.length ? TOURNAMENT.won(names) : TOURNAMENT.calledOff;
  }
  const isInBreak = rounds.at(-1)?.games.every(({ points }) => points) ?? true;
  if (!isInBreak) return TOURNAMENT.round(rounds.length, round_count);
  const seconds = Math.ceil((nextRoundAt - performance.now()) / 1000);
  if (seconds <= 0) return TOURNAMENT.pairing(rounds.length + 1);
  const wait = seconds < 60 ? `${seconds} s` : formatClock(seconds * 1000);
  return TOURNAMENT.nextIn(rounds.length + 1, wait);
}

/** @type {import("../../app/navigation.js").Screens["tournament"]} */
export function tournamentScreen(signal, id) {
  const isProjector = new URLSearchParams(location.search).has("projector");
  keepAwakeWhile(() => isProjector, signal);
  const subscription = subscribeToTournament(id, signal, () => {
    banner(subscription.isOffline ? BOARD.reconnecting : "");
  });
  const context = { signal, subscription, isProjector };
  const entryView = entryCard(context);
  const standingsView = standings(context);
  const roundView = roundCard(context);
  every(
    REDRAW_MS,
    signal,
    () => (isProjector || subscription.tournament?.next_round_at) && redraw(),
  );

  /** @type {(tournament: Tournament) => TournamentData} */
  function buildRenderData(tournament) {
    const me = isProjector ? null : subscription.me;
    const names = new Map(tournament.standings.map(({ player, name }) => [player, name]));
    return {
      ...context,
      tournament,
      me,
      isOrganiser: me !== null && tournament.organiser === me,
      nameOf: (player) => names.get(player) ?? ROUND.erased,
    };
  }

  /** @param {TournamentData} data */
  function mainView(data) {
    const { tournament } = data;
    return html`
      <header class="row">
        <div>
          <h1><bdi>${tournament.name}</bdi></h1>
          <p class="muted">${describeTournament(tournament)}</p>
        </div>
        <p class="stage ${tournament.state}">
          ${describeTournamentProgress(tournament, subscription.nextRoundAt)}
        </p>
      </header>
      <div class="column stack">${isProjector ? null : entryView(data)}${standingsView(data)}</div>
      <div class="column stack">
        ${roundView(data)}${organiserView(data)}
        ${isProjector ? qrPanelView(data) : sharingView(data)}
      </div>
    `;
  }

  function errorText() {
    const { error } = subscription;
    if (!error || error.code === "not_found") return error && TOURNAMENT.missing;
    return { title: TOURNAMENT.failed, detail: errorMessage(error), retry: PAGE.retry };
  }

  const leaveProjectorLink = () => linkButton(SHARING.leaveProjector, routeTo("tournament", id));

  return {
    title() {
      const { tournament } = subscription;
      if (errorText() || !tournament) return errorText()?.title ?? "";
      return `${describeTournamentProgress(tournament, subscription.nextRoundAt)} · ${bidiIsolate(tournament.name)}`;
    },
    view() {
      const error = errorText();
      const { tournament } = subscription;
      if (error) return errorScreen(error).view();
      const stage = tournament?.rounds.length ? "paired" : "unpaired";
      const content = tournament && mainView(buildRenderData(tournament));
      if (!isProjector) return pageView(`tournament ${stage}`, content);
      return pageView(`tournament ${stage} projector`, content, leaveProjectorLink());
    },
  };
}
