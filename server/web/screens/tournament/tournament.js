// The tournament screen: its progress, the player's entry, the standings and the rounds.

import { BOARD, bidiIsolate } from "../../../../protocol/js/board/internals.js";
import { isProjectorRoute, routeTo } from "../../app/routes.js";
import { publicApi } from "../../app/server.js";
import { subscribeToTournament } from "../../app/tournament-updates.js";
import { entrantNames } from "../../app/tournament.js";
import { errorMessage } from "../../text/errors.js";
import { PAGE } from "../../text/general.js";
import { SERIES, SHARING, TOURNAMENT } from "../../text/tournaments.js";
import { banner } from "../../ui/notices.js";
import { linkButton, pageView } from "../../ui/page.js";
import { every, redraw } from "../../ui/redraw.js";
import { keepAwakeWhile } from "../../ui/wake-lock.js";
import { html } from "../../vendor/lit-html/lit-html.js";
import { errorScreen } from "../error.js";
import { entryCard } from "./entry.js";
import { organiserView } from "./organiser-controls.js";
import { describeProgress } from "./progress.js";
import { roundCard } from "./round.js";
import { qrPanelView, sharingView } from "./sharing.js";
import { standings } from "./standings.js";
import { subtitleView } from "./subtitle.js";

/** @import { Tournament } from "../../../../protocol/js/types.js" */
/** @import { Screen } from "../../ui/render.js" */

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
 *   entrantName: (entrant: number) => string,
 * }} TournamentData
 */

const REDRAW_MS = 250;

/**
 * Returns a function that renders a link to the tournament's series, if the series has other events.
 * @param {TournamentContext} context
 */
function seriesLink({ subscription, signal }) {
  let hasOtherEvents = false;
  /** @type {Tournament["state"] | undefined} The tournament's state when its series was last fetched. */
  let checkedState;
  async function checkSeries() {
    if (hasOtherEvents || document.hidden) return;
    checkedState = subscription.tournament?.state;
    const series = await publicApi.tournamentSeries(subscription.id).catch(() => null);
    hasOtherEvents ||= (series?.tournaments.length ?? 0) > 1;
    redraw();
  }
  subscribeToTournament(subscription.id, signal, () => {
    const { tournament } = subscription;
    hasOtherEvents ||= Boolean(tournament?.settings.follows);
    if (tournament?.state !== checkedState) checkSeries();
  });
  // A tournament does not change when another follows it, so look again whenever the player returns.
  document.addEventListener("visibilitychange", checkSeries, { signal });
  addEventListener("focus", checkSeries, { signal });
  return () =>
    hasOtherEvents ? linkButton(SERIES.table, routeTo("series", subscription.id)) : null;
}

/** @type {(signal: AbortSignal, id: string) => Screen} */
export function tournamentScreen(signal, id) {
  const isProjector = isProjectorRoute();
  keepAwakeWhile(() => isProjector, signal);
  const subscription = subscribeToTournament(id, signal, () => {
    banner(subscription.isOffline ? BOARD.reconnecting : "");
  });
  const context = { signal, subscription, isProjector };
  const entryView = entryCard(context);
  const standingsView = standings(context);
  const roundView = roundCard(context);
  const seriesLinkView = seriesLink(context);
  every(REDRAW_MS, signal, () => (isProjector || subscription.nextRoundAt) && redraw());

  const progressText = (/** @type {Tournament} */ tournament) =>
    describeProgress(tournament, subscription.nextRoundAt - performance.now());

  /** @type {(tournament: Tournament) => TournamentData} */
  function buildRenderData(tournament) {
    const me = isProjector ? null : subscription.me;
    return {
      ...context,
      tournament,
      me,
      isOrganiser: me !== null && tournament.organiser === me,
      entrantName: entrantNames(tournament),
    };
  }

  /** @param {TournamentData} data */
  function mainView(data) {
    const { tournament } = data;
    return html`
      <header class="row">
        <div>
          <h1><bdi>${tournament.name}</bdi></h1>
          ${subtitleView(tournament)}
        </div>
        <p class="stage ${tournament.paused ? "paused" : tournament.state}">
          ${progressText(tournament)}
        </p>
      </header>
      <div class="column stack">${isProjector ? null : entryView(data)}${standingsView(data)}</div>
      <div class="column stack">
        ${organiserView(data)}${roundView(data)}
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
      return `${progressText(tournament)} · ${bidiIsolate(tournament.name)}`;
    },
    view() {
      const error = errorText();
      const { tournament } = subscription;
      if (error) return errorScreen(error).view();
      const stage = tournament?.rounds.length ? "paired" : "unpaired";
      const content = tournament && mainView(buildRenderData(tournament));
      if (!isProjector) return pageView(`tournament ${stage}`, content, seriesLinkView());
      return pageView(`tournament ${stage} projector`, content, leaveProjectorLink());
    },
  };
}
