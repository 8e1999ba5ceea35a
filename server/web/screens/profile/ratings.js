// A player's rating in each pool, with a chart of the selected one.

import { loadPools, poolName } from "../../app/pools.js";
import { routeTo } from "../../app/routes.js";
import { pages, publicApi } from "../../app/server.js";
import { RATINGS } from "../../text/ratings.js";
import { pageLink } from "../../ui/link.js";
import { html } from "../../ui/lit.js";
import { once } from "../../ui/once.js";
import { redraw } from "../../ui/redraw.js";
import { chartView } from "./chart.js";

/** @import { Profile, Rating } from "../../../../protocol/js/types.js" */
/** @import { RatingChange } from "./chart.js" */

/** The chart covers the rated games in this many pages of the latest games. */
const MAX_PAGES = 10;
/** Above this deviation a rating is provisional, and is not on the leaderboard. */
const MAX_LISTED_DEVIATION = 110;

/**
 * @param {Profile} profile
 * @param {AbortSignal} signal
 */
async function fetchRatingChanges({ player }, signal) {
  /** @type {Map<string, RatingChange[]>} By pool, oldest first. */
  const changes = new Map();
  const fetchPage = (/** @type {string=} */ before) => publicApi.playerGames(player, { before });
  for await (const page of pages(MAX_PAGES, fetchPage)) {
    if (signal.aborted) break;
    for (const { pool, players, ended_at, counted } of page.games) {
      const { rating, rating_change } = players.find((at) => at.player === player) ?? {};
      if (!counted || !pool || rating == null) continue;
      const change = { at: ended_at, before: rating, after: rating + (rating_change ?? 0) };
      changes.set(pool, [change, ...(changes.get(pool) ?? [])]);
    }
  }
  return changes;
}

/**
 * @param {AbortSignal} signal
 * @param {Profile | null} profile Null for someone who has never played.
 * @param {string} emptyText The text to show if the player has no rating.
 */
export function ratings(signal, profile, emptyText) {
  const all = Object.entries(profile?.ratings ?? {}).sort(([, a], [, b]) => b.games - a.games);
  let chosen = all[0]?.[0];
  /** @type {Map<string, RatingChange[]>} */
  let changes = new Map();
  // On an error, show the ratings without the chart. The list of games reports the error.
  if (profile && chosen) {
    const loading = fetchRatingChanges(profile, signal).then((found) => (changes = found));
    Promise.allSettled([loading, loadPools()]).then(redraw);
  }

  const poolView = (/** @type {[string, Rating]} */ [pool, { rating, deviation, games }]) => html`
    <button
      type="button"
      aria-pressed=${pool === chosen}
      @click=${once(pool, () => (chosen = pool))}
    >
      <span>${poolName(pool)}</span>
      <strong>${rating}</strong>
      <span class="muted"
        >${RATINGS.games(games)}${deviation > MAX_LISTED_DEVIATION ? ` · ${RATINGS.provisional}` : ""}</span
      >
    </button>
  `;

  return () => {
    const plotted = changes.get(chosen);
    return html`
      <section class="card" aria-labelledby="ratings-title">
        <h2 id="ratings-title">${RATINGS.title}</h2>
        ${
          chosen
            ? html`<div class="pools">${all.map(poolView)}</div>
                ${plotted && chartView(plotted)}
                ${pageLink(RATINGS.leaderboard, routeTo("leaderboard", chosen), { classes: "button" })}`
            : html`<p class="muted">${emptyText}</p>`
        }
      </section>
    `;
  };
}
