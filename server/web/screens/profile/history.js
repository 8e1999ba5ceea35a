// A player's finished games, a page at a time.

import {
  bidiIsolate,
  headline,
  isCredentialError,
} from "../../../../protocol/js/board/internals.js";
import { RequestError } from "../../../../protocol/js/inarow.js";
import { myApi, myPlayerId, nullIfNotFound } from "../../app/identity.js";
import { stateOfRecord } from "../../app/record.js";
import { publicApi } from "../../app/server.js";
import { describeRules, formatDateTime } from "../../text/describe.js";
import { errorMessage } from "../../text/errors.js";
import { HISTORY, LISTS, PAGE, REPLAY } from "../../text/general.js";
import { signed } from "../../text/ratings.js";
import { button } from "../../ui/button.js";
import { gameList } from "../../ui/game-list.js";
import { pageLink } from "../../ui/link.js";
import { html } from "../../ui/lit.js";
import { redraw } from "../../ui/redraw.js";
import { asGuestButton } from "../error.js";

/** @import { Navigation } from "../../app/navigation.js" */
/** @import { GameRecord } from "../../../../protocol/js/types.js" */

/**
 * @param {GameRecord} record
 * @param {string} me
 * @param {typeof HISTORY.theirs} text
 */
function rowOf(record, me, text) {
  const { id, rules, players, ended_at } = record;
  const mine = players.find(({ player }) => player === me);
  const others = players.filter((player) => player !== mine).map(({ name }) => bidiIsolate(name));
  const who = others.length ? LISTS.against(others) : HISTORY.alone;
  const result =
    mine?.score === 1 || mine?.score === 0
      ? text[mine.score ? "won" : "lost"]
      : headline(stateOfRecord(record), null).text;
  const change = mine?.rating_change ? ` (${signed(mine.rating_change)})` : "";
  return {
    key: record,
    title: who,
    rules: describeRules(rules),
    status: `${result}${change} · ${formatDateTime(ended_at)}`,
    button: pageLink(REPLAY.title, `?game=${id}`, {
      classes: "button",
      name: `${REPLAY.title}: ${who}`,
    }),
  };
}

/**
 * @param {Navigation} navigation
 * @param {string} [other] Another player, whose public games to list. Default: the current player.
 */
export function gameHistory(navigation, other) {
  const [api, text] = other ? [publicApi, HISTORY.theirs] : [myApi(), HISTORY];
  /** @type {GameRecord[]} */
  const games = [];
  /** @type {string | null | undefined} The next page's cursor; undefined until the first loads. */
  let next;
  /** @type {RequestError | null} */
  let failure = null;
  let me = other ?? "";

  async function loadMore() {
    try {
      me ||= await myPlayerId();
      const page = await api.playerGames(me, { before: next }).catch(nullIfNotFound);
      games.push(...(page?.games ?? []));
      next = page?.next ?? null;
      failure = null;
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      failure = error;
    }
    redraw();
  }
  loadMore();

  function footerView() {
    if (failure)
      return html`<p class="error" role="alert">${errorMessage(failure)}</p>
        ${isCredentialError(failure) ? asGuestButton(navigation) : button(PAGE.retry, loadMore)}`;
    if (next) return button(LISTS.more, loadMore);
    return games.length
      ? null
      : html`<p class="muted">${next === null ? text.none : LISTS.looking}</p>`;
  }

  return () => html`
    <section class="card" aria-labelledby="history-title">
      <h2 id="history-title">${HISTORY.title}</h2>
      ${gameList(games.map((game) => rowOf(game, me, text)))} ${footerView()}
    </section>
  `;
}
