// The best players in one pool of ratings.

import { RequestError } from "../../../protocol/js/inarow.js";
import { ifUnknown, whoAmI } from "../app/identity.js";
import { loadPools, poolName, pools } from "../app/pools.js";
import { routeTo } from "../app/routes.js";
import { publicApi } from "../app/server.js";
import { info } from "../info.js";
import { explain } from "../text/errors.js";
import { LEADERBOARD } from "../text/ratings.js";
import { GAMES, PAGE, PLAYERS } from "../text/words.js";
import { button } from "../ui/button.js";
import { selectField } from "../ui/fields.js";
import { pageLink } from "../ui/link.js";
import { html } from "../ui/lit.js";
import { masthead } from "../ui/masthead.js";
import { redraw } from "../ui/redraw.js";

/** @import { Leader } from "../../../protocol/js/types.js" */

const USUAL_POOL = "gomoku";

/** @type {import("../app/navigation.js").Screens["leaderboard"]} */
export function leaderboardScreen(navigation, signal, pool) {
  /** @type {Leader[] | null} */
  let leaders = null;
  let [me, failure] = ["", ""];

  /** @param {string} wanted Empty for one that has been played in. */
  async function load(wanted) {
    [pool, leaders, failure] = [wanted, null, ""];
    redraw();
    try {
      await loadPools();
      wanted ||= pool ||= pools.has(USUAL_POOL) ? USUAL_POOL : ([...pools.keys()][0] ?? USUAL_POOL);
      const board = await publicApi.leaderboard(wanted).catch(ifUnknown);
      if (pool === wanted) leaders = board?.players ?? [];
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      if (pool === wanted) failure = explain(error);
    }
    redraw();
  }
  load(pool);
  whoAmI(signal)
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
          ${pageLink(html`<bdi>${name}</bdi>`, routeTo("player", player), navigation)}
          ${player === me ? html`<small>${PLAYERS.you}</small>` : null}
        </div>
      </th>
      <td class="figure">${rating}</td>
      <td class="aside">${games}</td>
    </tr>
  `;

  function leadersView() {
    if (failure)
      return html`<p class="mistake" role="alert">${failure}</p>
        ${button(PAGE.retry, () => load(pool))}`;
    if (!leaders?.length) return html`<p>${leaders ? LEADERBOARD.empty : LEADERBOARD.loading}</p>`;
    return html`
      <table class="ranking">
        <thead>
          <tr>
            <th class="rank">${LEADERBOARD.rank}</th>
            <th class="who">${LEADERBOARD.name}</th>
            <th class="figure">${LEADERBOARD.rating}</th>
            <th class="aside">${LEADERBOARD.games}</th>
          </tr>
        </thead>
        <tbody>
          ${leaders.map(rowView)}
        </tbody>
      </table>
    `;
  }

  return {
    title: () => LEADERBOARD.title,
    view: () => html`
      ${masthead(navigation)}
      <main class="narrow" tabindex="-1" data-takes-focus>
        <h1>${LEADERBOARD.title}</h1>
        <div class="card">
          ${choiceView()} ${leadersView()}
          <p class="muted">${LEADERBOARD.how}</p>
        </div>
      </main>
    `,
  };
}
