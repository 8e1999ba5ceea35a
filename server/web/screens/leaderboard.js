// The leaderboard of one rating pool.

import { RequestError } from "../../../protocol/js/inarow.js";
import { myPlayerId, nullIfNotFound } from "../app/identity.js";
import { loadPools, poolName, pools } from "../app/pools.js";
import { routeTo } from "../app/routes.js";
import { publicApi } from "../app/server.js";
import { info } from "../info.js";
import { errorMessage } from "../text/errors.js";
import { GAMES, PAGE, PLAYERS } from "../text/general.js";
import { LEADERBOARD } from "../text/ratings.js";
import { button } from "../ui/button.js";
import { selectField } from "../ui/fields.js";
import { pageLink } from "../ui/link.js";
import { html } from "../ui/lit.js";
import { pageView } from "../ui/page.js";
import { redraw } from "../ui/redraw.js";

/** @import { Leader } from "../../../protocol/js/types.js" */

const DEFAULT_POOL = "gomoku";

/** @type {import("../app/navigation.js").Screens["leaderboard"]} */
export function leaderboardScreen(navigation, signal, pool) {
  /** @type {Leader[] | null} */
  let leaders = null;
  let me = "";
  let failure = "";

  /** @param {string} wanted The pool to show, or "" to pick one that has games. */
  async function load(wanted) {
    pool = wanted;
    leaders = null;
    failure = "";
    redraw();
    try {
      await loadPools();
      wanted ||= pool ||= pools.has(DEFAULT_POOL)
        ? DEFAULT_POOL
        : ([...pools.keys()][0] ?? DEFAULT_POOL);
      const board = await publicApi.leaderboard(wanted).catch(nullIfNotFound);
      if (pool === wanted) leaders = board?.players ?? [];
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      if (pool === wanted) failure = errorMessage(error);
    }
    redraw();
  }
  load(pool);
  myPlayerId()
    .then((player) => (me = player))
    .then(redraw, () => {});

  function choiceView() {
    const presets = Object.keys(GAMES).filter((game) => info.presets?.[game]);
    const all = new Set([...presets, ...pools.keys(), pool].filter(Boolean));
    const change = (/** @type {string} */ chosen) => {
      window.history.replaceState(null, "", routeTo("leaderboard", chosen));
      load(chosen);
    };
    return selectField(
      { name: "pool", label: LEADERBOARD.game, value: pool, change },
      [...all].map((one) => [one, poolName(one)]),
    );
  }

  /** @type {(leader: Leader, index: number) => unknown} */
  const rowView = ({ player, name, rating, games }, index) => html`
    <tr class=${player === me ? "me" : ""}>
      <td class="rank">${index + 1}</td>
      <th scope="row" class="who">
        <div class="entrant">
          ${pageLink(html`<bdi>${name}</bdi>`, routeTo("player", player), { classes: "ellipsis" })}
          ${player === me ? html`<small>${PLAYERS.you}</small>` : null}
        </div>
      </th>
      <td class="main-number">${rating}</td>
      <td class="secondary">${games}</td>
    </tr>
  `;

  function leadersView() {
    if (failure)
      return html`<p class="error" role="alert">${failure}</p>
        ${button(PAGE.retry, () => load(pool))}`;
    if (!leaders?.length) return html`<p>${leaders ? LEADERBOARD.empty : LEADERBOARD.loading}</p>`;
    return html`
      <table class="ranking">
        <thead>
          <tr>
            <th class="rank">${LEADERBOARD.rank}</th>
            <th class="who">${LEADERBOARD.name}</th>
            <th class="main-number">${LEADERBOARD.rating}</th>
            <th class="secondary">${LEADERBOARD.games}</th>
          </tr>
        </thead>
        <tbody>
          ${leaders.map(rowView)}
        </tbody>
      </table>
    `;
  }

  const contentView = () => html`
    <h1>${LEADERBOARD.title}</h1>
    <div class="card">
      ${choiceView()} ${leadersView()}
      <p class="muted">${LEADERBOARD.how}</p>
    </div>
  `;
  return { title: () => LEADERBOARD.title, view: () => pageView("narrow", contentView()) };
}
