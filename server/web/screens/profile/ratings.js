// A player's rating in each pool, and how one of them has moved.

import { loadPools, poolName } from "../../app/pools.js";
import { routeTo } from "../../app/routes.js";
import { pages, publicApi } from "../../app/server.js";
import { RATINGS } from "../../text/ratings.js";
import { pageLink } from "../../ui/link.js";
import { html } from "../../ui/lit.js";
import { once } from "../../ui/once.js";
import { redraw } from "../../ui/redraw.js";
import { chartView } from "./chart.js";

/** @import { Navigation } from "../../app/navigation.js" */
/** @import { Profile, Rating } from "../../../../protocol/js/types.js" */
/** @import { Step } from "./chart.js" */

/** The chart is of the rated games among so many pages of the latest. */
const MAX_PAGES = 10;
/** Above this deviation, a rating is not on the leaderboard. */
const SURE = 110;

/**
 * @param {Profile} profile
 * @param {AbortSignal} signal
 */
async function fetchSteps({ player }, signal) {
  /** @type {Map<string, Step[]>} By pool, oldest first. */
  const steps = new Map();
  for await (const page of pages(MAX_PAGES, (before) =>
    publicApi.playerGames(player, { before }),
  )) {
    if (signal.aborted) break;
    for (const { pool, players, ended_at, status, move_count } of page.games) {
      const { rating, rating_change } = players.find((at) => at.player === player) ?? {};
      const isVoid =
        move_count < players.length || (status.state === "drawn" && status.reason === "aborted");
      if (!pool || rating == null || isVoid) continue;
      const step = { at: ended_at, before: rating, after: rating + (rating_change ?? 0) };
      steps.set(pool, [step, ...(steps.get(pool) ?? [])]);
    }
  }
  return steps;
}

/**
 * @param {Navigation} navigation
 * @param {AbortSignal} signal
 * @param {Profile | null} profile Null for someone who has never played.
 * @param {string} ifNone What to say if they have no rating.
 */
export function ratings(navigation, signal, profile, ifNone) {
  const all = Object.entries(profile?.ratings ?? {}).sort(([, a], [, b]) => b.games - a.games);
  let chosen = all[0]?.[0];
  /** @type {Map<string, Step[]>} */
  let steps = new Map();
  // The ratings stand without the chart, and the list of games says if the server is out of reach.
  if (profile && chosen)
    Promise.all([fetchSteps(profile, signal).then((found) => (steps = found)), loadPools()])
      .catch(() => {})
      .then(redraw);

  const poolView = (/** @type {[string, Rating]} */ [pool, { rating, deviation, games }]) => html`
    <button
      type="button"
      aria-pressed=${pool === chosen}
      @click=${once(pool, () => (chosen = pool))}
    >
      <span>${poolName(pool)}</span>
      <strong>${rating}</strong>
      <span class="muted"
        >${RATINGS.games(games)}${deviation > SURE ? ` · ${RATINGS.provisional}` : ""}</span
      >
    </button>
  `;

  return () => {
    const plotted = steps.get(chosen);
    return html`
      <section class="card" aria-labelledby="ratings-title">
        <h2 id="ratings-title">${RATINGS.title}</h2>
        ${
          chosen
            ? html`<div class="pools">${all.map(poolView)}</div>
                ${plotted && chartView(plotted)}
                ${pageLink(RATINGS.leaderboard, routeTo("leaderboard", chosen), navigation, { look: "button" })}`
            : html`<p class="muted">${ifNone}</p>`
        }
      </section>
    `;
  };
}
