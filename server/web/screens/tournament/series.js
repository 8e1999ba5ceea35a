// The screen of a series of tournaments: its latest event, the season's table and the earlier events.

import { myPlayerId } from "../../app/identity.js";
import { parseRoute, routeTo } from "../../app/routes.js";
import { SERVER, publicApi } from "../../app/server.js";
import { formatDate } from "../../text/describe.js";
import { LISTS } from "../../text/general.js";
import { TOURNAMENTS } from "../../text/home.js";
import { SERIES, STANDINGS, TOURNAMENT, pointsText } from "../../text/tournaments.js";
import { button } from "../../ui/button.js";
import { linkButton, pageLink, pageView, titledCard } from "../../ui/page.js";
import { pager } from "../../ui/pager.js";
import { every, redraw } from "../../ui/redraw.js";
import { linkField, qrButton, shareButton } from "../../ui/sharing.js";
import { html } from "../../vendor/lit-html/lit-html.js";
import { failureView, fetchedScreen } from "../error.js";
import { rankingTable } from "../ranking.js";
import { describeProgress } from "./progress.js";
import { subtitleView } from "./subtitle.js";

/** @import { Problem } from "../../../../protocol/js/board/internals.js" */
/** @import { Series, Tournament } from "../../../../protocol/js/types.js" */
/** @import { Opener } from "../../app/navigation.js" */
/** @import { Screen } from "../../ui/render.js" */

const EVENTS_PER_LOAD = 5;
const PLAYERS_PER_PAGE = 16;
const REFRESH_INTERVAL_MS = 60_000;

/** @param {Tournament} event */
const wasCalledOff = ({ state, rounds }) => state === "finished" && !rounds.length;

/**
 * Describes an event. There is no countdown or round number, since this screen does not follow the event live.
 * @param {Tournament} event
 */
const describeEvent = (event) =>
  event.state === "running" ? TOURNAMENTS.states.running : describeProgress(event, Infinity);

/** @type {(event: Tournament, seriesName: string) => unknown} */
const latestEventView = (event, seriesName) => html`
  <div class="card latest-event">
    <div>
      ${event.name === seriesName ? null : html`<p><bdi>${event.name}</bdi></p>`}
      <h2>${describeEvent(event)}</h2>
      ${subtitleView(event)}
    </div>
    ${pageLink(SERIES.open[event.state], routeTo("tournament", event.id), { classes: "button primary" })}
  </div>
`;

/** @type {(event: Tournament, number: number) => unknown} */
function earlierEventView(event, number) {
  const { id, name, settings } = event;
  const when = settings.starts_at ? formatDate(settings.starts_at) : SERIES.event(number);
  return html`
    <li class="row">
      <div>
        <p class="who ellipsis"><bdi>${name}</bdi></p>
        <p class="muted">${when} · ${describeEvent(event)}</p>
      </div>
      ${linkButton(LISTS.open, routeTo("tournament", id), `${LISTS.open}: ${name}, ${when}`)}
    </li>
  `;
}

/** @type {(signal: AbortSignal, series: Series) => Screen} */
function seriesScreen(signal, series) {
  const url = new URL(routeTo("series", series.tournaments[0]), SERVER).href;
  // Refresh by the same id, since a public tournament's id does not show the private ones of its series.
  const openedId = parseRoute(location.search).id;
  const paginate = pager(PLAYERS_PER_PAGE, false);
  /** @type {Tournament[]} The events loaded so far, newest first. */
  let loaded = [];
  let wantedCount = EVENTS_PER_LOAD;
  /** @type {Problem | null} */
  let failure = null;
  let me = "";

  /** Loads the newest events, until `wantedCount` were not called off. A finished one is fetched once. */
  async function loadEvents() {
    const found = [];
    for (const id of [...series.tournaments].reverse()) {
      if (signal.aborted || found.filter((one) => !wasCalledOff(one)).length >= wantedCount) break;
      const known = loaded.find((one) => one.id === id && one.state === "finished");
      found.push(known ?? (await publicApi.tournament(id)));
    }
    loaded = found;
  }

  async function refresh() {
    series = await publicApi.tournamentSeries(openedId);
    await loadEvents();
  }

  /** A failure is shown only if there is nothing else to show. @param {Promise<void>} loading */
  const redrawAfter = (loading) => loading.catch((error) => (failure = error)).then(redraw);
  redrawAfter(loadEvents());
  every(REFRESH_INTERVAL_MS, signal, () => redrawAfter(refresh()));
  myPlayerId()
    .then((player) => (me = player))
    .then(redraw, () => {});

  function tableView() {
    if (!series.standings.length) return html`<p class="muted">${SERIES.noResults}</p>`;
    const { shown, controls } = paginate(series.standings, SERIES.table);
    const headings = {
      rank: STANDINGS.rank,
      name: STANDINGS.name,
      score: STANDINGS.points,
      count: SERIES.played,
    };
    const rows = shown.map((row) => ({ ...row, score: pointsText(row.points), count: row.played }));
    return [rankingTable(headings, rows, me), controls];
  }

  /** @param {Tournament[]} events */
  function earlierEventsView(events) {
    const hasMore = loaded.length < series.tournaments.length;
    if (!events.length && !hasMore) return null;
    const showMore = () => {
      wantedCount += EVENTS_PER_LOAD;
      return loadEvents();
    };
    return titledCard(SERIES.earlier, [
      html`<ul class="game-list">
        ${events.map((event) => earlierEventView(event, series.tournaments.indexOf(event.id) + 1))}
      </ul>`,
      hasMore ? button(LISTS.more, showMore) : null,
    ]);
  }

  /** @param {string} name */
  const sharingView = (name) => html`
    <p class="muted">${SERIES.oneLink}</p>
    ${linkField("link", SERIES.link, url)}
    <div class="buttons">
      ${shareButton({ text: name, url }, "link")} ${qrButton({ title: SERIES.scan, url })}
    </div>
  `;

  const heldEvents = () => loaded.filter((event) => !wasCalledOff(event));
  const title = () => (heldEvents()[0] ?? loaded[0])?.name ?? "";

  function contentView() {
    if (!loaded.length) return failure && failureView(failure, refresh);
    const events = heldEvents();
    // Tonight's event stays at the top, even if next week's has already been created.
    const unfinished = events.filter(({ state }) => state !== "finished").reverse();
    const latest = unfinished.length ? unfinished : events.slice(0, 1);
    return [
      html`<h1><bdi>${title()}</bdi></h1>`,
      latest.map((event) => latestEventView(event, title())),
      titledCard(SERIES.table, tableView()),
      earlierEventsView(events.filter((event) => !latest.includes(event))),
      titledCard(SERIES.share, sharingView(title())),
    ];
  }

  return { title, view: () => pageView("narrow series", contentView()) };
}

/** @type {Opener} */
export const openSeries = (signal, id) =>
  fetchedScreen(signal, publicApi.tournamentSeries(id), seriesScreen, TOURNAMENT.missing);
