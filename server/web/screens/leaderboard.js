// The leaderboard of one rating pool.

import { RequestError } from "../../../protocol/js/inarow.js";
import { myPlayerId, nullIfNotFound } from "../app/identity.js";
import { loadPools, poolName, pools } from "../app/pools.js";
import { routeTo } from "../app/routes.js";
import { publicApi } from "../app/server.js";
import { presetNames } from "../text/describe.js";
import { LEADERBOARD } from "../text/people.js";
import { selectField } from "../ui/fields.js";
import { pageView } from "../ui/page.js";
import { redraw } from "../ui/redraw.js";
import { html } from "../vendor/lit-html/lit-html.js";
import { failureView } from "./error.js";
import { rankingTable } from "./ranking.js";

/** @import { Leader } from "../../../protocol/js/types.js" */
/** @import { Screen } from "../ui/render.js" */

const DEFAULT_POOL = "gomoku";

/** @type {(signal: AbortSignal, pool: string) => Screen} */
export function leaderboardScreen(signal, pool) {
  /** @type {Leader[] | null} */
  let leaders = null;
  let me = "";
  /** @type {RequestError | null} */
  let failure = null;

  /** @param {string} wanted The rating pool to show, or "" to pick any pool that has games. */
  async function loadLeaderboard(wanted) {
    pool = wanted;
    leaders = null;
    failure = null;
    redraw();
    try {
      await loadPools();
      pool ||= [DEFAULT_POOL, ...pools.keys()].find((one) => pools.has(one)) ?? DEFAULT_POOL;
      wanted ||= pool;
      const board = await publicApi.leaderboard(wanted).catch(nullIfNotFound);
      if (pool === wanted) leaders = board?.players ?? [];
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      if (pool === wanted) failure = error;
    }
    redraw();
  }
  loadLeaderboard(pool);
  myPlayerId()
    .then((player) => (me = player))
    .then(redraw, () => {});

  function ratingPoolPickerView() {
    const all = new Set([...presetNames(), ...pools.keys(), pool].filter(Boolean));
    const change = (/** @type {string} */ chosen) => {
      window.history.replaceState(null, "", routeTo("leaderboard", chosen));
      loadLeaderboard(chosen);
    };
    return selectField(
      { name: "pool", label: LEADERBOARD.game, value: pool, change },
      [...all].map((one) => [one, poolName(one)]),
    );
  }

  function leaderboardTableView() {
    if (failure) return failureView(failure, () => loadLeaderboard(pool));
    if (!leaders?.length) return html`<p>${leaders ? LEADERBOARD.empty : LEADERBOARD.loading}</p>`;
    const headings = {
      rank: LEADERBOARD.rank,
      name: LEADERBOARD.name,
      score: LEADERBOARD.rating,
      count: LEADERBOARD.games,
    };
    const rows = leaders.map(({ player, name, rating, games }, index) => ({
      player,
      name,
      rank: index + 1,
      score: rating,
      count: games,
    }));
    return rankingTable(headings, rows, me);
  }

  const contentView = () => html`
    <h1>${LEADERBOARD.title}</h1>
    <div class="card">
      ${ratingPoolPickerView()} ${leaderboardTableView()}
      <p class="muted">${LEADERBOARD.how}</p>
    </div>
  `;
  return { title: () => LEADERBOARD.title, view: () => pageView("narrow", contentView()) };
}
