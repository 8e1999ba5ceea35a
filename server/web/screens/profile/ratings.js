// Shows a player's rating in each rating pool, and a line chart of their history in the selected pool.

import { Loader } from "../../app/loader.js";
import { loadPools, poolName } from "../../app/pools.js";
import { routeTo } from "../../app/routes.js";
import { pages, publicApi } from "../../app/server.js";
import { formatDate } from "../../text/describe.js";
import { LEADERBOARD, RATINGS } from "../../text/people.js";
import { once } from "../../ui/once.js";
import { linkButton, titledCard } from "../../ui/page.js";
import { placeOf, savePlace } from "../../ui/place.js";
import { html } from "../../vendor/lit-html/lit-html.js";

/** @import { Profile, Rating } from "../../../../protocol/js/types.js" */
/** @typedef {{at: number, before: number, after: number}} RatingChange One game's effect on a rating. */

const [WIDTH, HEIGHT] = [600, 200];
/** If the chart has more games than this, only the last point is drawn with a dot. */
const MAX_DOTS = 40;
const CHART_GRID_SPACINGS = [10, 25, 50, 100, 250, 500, 1000];
/** The maximum number of pages of recent games to fetch for the rating chart. */
const MAX_PAGES = 10;

/**
 * Returns the ratings at which to draw grid lines: round numbers, from highest to lowest.
 * @param {number[]} ratings
 */
function gridLines(ratings) {
  const [min, max] = [Math.min(...ratings), Math.max(...ratings)];
  const spacing = CHART_GRID_SPACINGS.find((one) => max - min <= one * 3) ?? 2000;
  const bottom = Math.floor(min / spacing);
  const top = Math.max(Math.ceil(max / spacing), bottom + 1);
  return Array.from({ length: top - bottom + 1 }, (_, index) => (top - index) * spacing);
}

/** @param {RatingChange[]} changes The rating changes, oldest first. Must not be empty. */
function chartView(changes) {
  const ratings = [changes[0].before, ...changes.map(({ after }) => after)];
  const grid = gridLines(ratings);
  const [top, bottom] = [grid[0], grid[grid.length - 1]];
  const y = (/** @type {number} */ rating) =>
    (((top - rating) / (top - bottom)) * HEIGHT).toFixed(1);
  const points = ratings.map(
    (rating, index) => `${((index / changes.length) * WIDTH).toFixed(1)},${y(rating)}`,
  );
  const dots = changes.length > MAX_DOTS ? points.slice(-1) : points;
  const summary = RATINGS.chart(changes.length, ratings[0], ratings[changes.length]);
  const [first, last] = [changes[0], changes[changes.length - 1]].map(({ at }) => formatDate(at));
  return html`
    <figure class="chart">
      <small class="scale" aria-hidden="true">
        ${grid.map((rating) => html`<span>${rating}</span>`)}
      </small>
      <svg viewBox="0 0 ${WIDTH} ${HEIGHT}" preserveAspectRatio="none" aria-hidden="true">
        <path class="grid" d=${grid.map((rating) => `M0,${y(rating)}H${WIDTH}`).join("")} />
        <path class="area" d="M0,${HEIGHT}L${points.join("L")}V${HEIGHT}Z" />
        <path class="line" d="M${points.join("L")}" />
        <path class="dots" d=${dots.map((point) => `M${point}h0`).join("")} />
      </svg>
      <figcaption class="muted">
        <span>${summary}</span><span>${first === last ? first : `${first} – ${last}`}</span>
      </figcaption>
    </figure>
  `;
}

/**
 * Says what a rating still needs to qualify for the leaderboard.
 * @param {number | null | undefined} games Null for a guest who cannot qualify; undefined if nothing is needed.
 */
function listingView(games) {
  if (games === undefined) return null;
  return html`<p class="muted">${games ? RATINGS.untilListed(games) : RATINGS.guestsUnlisted}</p>`;
}

/**
 * @param {Profile} profile
 * @param {AbortSignal} signal
 */
async function fetchRatingChanges({ player }, signal) {
  /** @type {Map<string, RatingChange[]>} The changes in each rating pool, oldest first. */
  const changes = new Map();
  const fetchPage = (/** @type {string=} */ before) => publicApi.playerGames(player, { before });
  for await (const page of pages(MAX_PAGES, fetchPage)) {
    if (signal.aborted) break;
    for (const { pool, players, ended_at } of page.games) {
      const { rating, rating_change, uncounted } = players.find((at) => at.player === player) ?? {};
      if (uncounted || !pool || rating == null) continue;
      const change = { at: ended_at, before: rating, after: rating + (rating_change ?? 0) };
      changes.set(pool, [change, ...(changes.get(pool) ?? [])]);
    }
  }
  return changes;
}

/**
 * Creates the card that shows a player's ratings and their chart.
 * @param {AbortSignal} signal
 * @param {Profile | null} profile Null for someone who has never played.
 * @param {() => string} emptyText The text to show if the player has no rating.
 */
export function ratings(signal, profile, emptyText) {
  const all = Object.entries(profile?.ratings ?? {}).sort(([, a], [, b]) => b.games - a.games);
  const gamesUntilListed = profile?.games_until_listed ?? {};
  const chosen = () => placeOf("pool", all[0]?.[0]);
  const loader = new Loader(async () => {
    if (!profile || !all.length) return null;
    return (await Promise.all([fetchRatingChanges(profile, signal), loadPools()]))[0];
  });

  const poolView = (/** @type {[string, Rating]} */ [pool, { rating, games }]) => html`
    <button
      type="button"
      aria-pressed=${pool === chosen()}
      @click=${once(pool, () => savePlace("pool", pool))}
    >
      <span>${poolName(pool)}</span>
      <strong>${rating}</strong>
      <span class="muted"
        >${RATINGS.games(games)}${gamesUntilListed[pool] ? ` · ${RATINGS.provisional}` : ""}</span
      >
    </button>
  `;

  function view() {
    const pool = chosen();
    if (!pool) return titledCard(RATINGS.title, html`<p class="muted">${emptyText()}</p>`);
    const plotted = loader.value?.get(pool);
    return titledCard(RATINGS.title, [
      html`<div class="pools">${all.map(poolView)}</div>`,
      plotted && chartView(plotted),
      listingView(gamesUntilListed[pool]),
      linkButton(LEADERBOARD.title, routeTo("leaderboard", pool)),
    ]);
  }
  return { loader, view };
}
