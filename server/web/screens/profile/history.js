// A player's finished games, a page at a time.

import { blamesCredential, headline, isolated } from "../../../../protocol/js/board/internals.js";
import { RequestError } from "../../../../protocol/js/inarow.js";
import { ifUnknown, myApi, whoAmI } from "../../app/identity.js";
import { stateOf } from "../../app/record.js";
import { publicApi } from "../../app/server.js";
import { describeMoment, describeRules } from "../../text/describe.js";
import { explain } from "../../text/errors.js";
import { signed } from "../../text/ratings.js";
import { HISTORY, LISTS, PAGE, REPLAY } from "../../text/words.js";
import { button } from "../../ui/button.js";
import { gameList } from "../../ui/game-list.js";
import { pageLink } from "../../ui/link.js";
import { html } from "../../ui/lit.js";
import { redraw } from "../../ui/redraw.js";
import { asGuestButton } from "../dead-end.js";

/** @import { Navigation } from "../../app/navigation.js" */
/** @import { GameRecord } from "../../../../protocol/js/types.js" */

/**
 * @param {GameRecord} record
 * @param {string} me
 * @param {Navigation} navigation
 * @param {typeof HISTORY.theirs} words
 */
function rowOf(record, me, navigation, words) {
  const { id, rules, players, ended_at } = record;
  const mine = players.find(({ player }) => player === me);
  const others = players.filter((player) => player !== mine).map(({ name }) => isolated(name));
  const who = others.length ? LISTS.against(others) : HISTORY.alone;
  const result =
    mine?.score === 1 || mine?.score === 0
      ? words[mine.score ? "won" : "lost"]
      : headline(stateOf(record), null).text;
  const change = mine?.rating_change ? ` (${signed(mine.rating_change)})` : "";
  return {
    key: record,
    title: who,
    rules: describeRules(rules),
    status: `${result}${change} · ${describeMoment(ended_at)}`,
    button: pageLink(REPLAY.title, `?game=${id}`, navigation, {
      look: "button",
      name: `${REPLAY.title}: ${who}`,
    }),
  };
}

/**
 * @param {Navigation} navigation
 * @param {AbortSignal} signal
 * @param {string} [other] Whose public games to list, in place of all the player's own.
 */
export function history(navigation, signal, other) {
  const [api, words] = other ? [publicApi, HISTORY.theirs] : [myApi(), HISTORY];
  /** @type {GameRecord[]} */
  const games = [];
  /** @type {string | null | undefined} Undefined until the first page has come. */
  let next;
  /** @type {RequestError | null} */
  let failure = null;
  let me = other ?? "";

  async function readOn() {
    try {
      me ||= await whoAmI(signal);
      const page = await api.playerGames(me, { before: next }).catch(ifUnknown);
      games.push(...(page?.games ?? []));
      [next, failure] = [page?.next ?? null, null];
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      failure = error;
    }
    redraw();
  }
  readOn();

  function footView() {
    if (failure)
      return html`<p class="mistake" role="alert">${explain(failure)}</p>
        ${blamesCredential(failure) ? asGuestButton(navigation) : button(PAGE.retry, readOn)}`;
    if (next) return button(LISTS.more, readOn);
    return games.length
      ? null
      : html`<p class="muted">${next === null ? words.none : LISTS.looking}</p>`;
  }

  return () => html`
    <section class="card" aria-labelledby="history-title">
      <h2 id="history-title">${HISTORY.title}</h2>
      ${gameList(games.map((game) => rowOf(game, me, navigation, words)))} ${footView()}
    </section>
  `;
}
