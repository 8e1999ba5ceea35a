// A player's finished games, each with its result and its replay.

import { headline, nameInText } from "../../../../protocol/js/board/internals.js";
import { stateOfRecord } from "../../app/archived-game.js";
import { myApi, myPlayerId, nullIfNotFound } from "../../app/identity.js";
import { Loader } from "../../app/loader.js";
import { pages, publicApi } from "../../app/server.js";
import { describeRules, formatDateTime } from "../../text/describe.js";
import { LISTS, describeCompany } from "../../text/general.js";
import { HISTORY, PERSON, RATINGS, signed } from "../../text/people.js";
import { REPLAY } from "../../text/room.js";
import { button } from "../../ui/button.js";
import { linkButton, titledCard } from "../../ui/page.js";
import { placeOf, savePlace } from "../../ui/place.js";
import { html } from "../../vendor/lit-html/lit-html.js";
import { namesInPhrase } from "../names-in-phrase.js";

/** @import { GameRecord } from "../../../../protocol/js/types.js" */

/**
 * @param {GameRecord} record
 * @param {string} owner The player whose list the row is in.
 * @param {typeof HISTORY.theirs} text
 */
function finishedGameView(record, owner, text) {
  const { id, rules, players, ended_at } = record;
  const own = players.find(({ player }) => player === owner);
  const others = players.filter((player) => player !== own);
  const names = others.map(({ name }) => nameInText(name));
  const who = others.length ? describeCompany(names) : HISTORY.alone;
  const result =
    own?.score === 1 || own?.score === 0
      ? text[own.score ? "won" : "lost"]
      : headline(stateOfRecord(record), null).text;
  const change = own?.rating_change ? ` (${signed(own.rating_change)})` : "";
  return html`
    <li>
      <div class="row">
        <p>
          <strong>${result}${change}</strong>
          <small>${formatDateTime(ended_at)}</small>
        </p>
        ${linkButton(REPLAY.title, `?game=${id}`, `${REPLAY.title}: ${who}`)}
      </div>
      <p>${others.length ? namesInPhrase(describeCompany, others) : who}</p>
      <p class="muted">${describeRules(rules)}</p>
      ${own?.uncounted && html`<p class="muted">${RATINGS.uncounted[own.uncounted]}</p>`}
    </li>
  `;
}

/**
 * Creates the card that lists a player's finished games, and loads one more page at each press.
 * @param {AbortSignal} signal
 * @param {string} [other] Another player, whose public games to list. Default: the current player.
 */
export function gameHistory(signal, other) {
  const [api, text] = other ? [publicApi, HISTORY.theirs] : [myApi(), HISTORY];
  /** @type {unknown[]} */
  const rows = [];
  /** @type {string | null | undefined} The next page's cursor; undefined until a page has loaded. */
  let next;

  /** @param {number} count */
  async function loadPages(count) {
    const owner = other ?? (await myPlayerId());
    const fetchPage = async () =>
      (await api.playerGames(owner, { before: next }).catch(nullIfNotFound)) ?? {
        games: [],
        next: null,
      };
    for await (const page of pages(count, fetchPage)) {
      rows.push(...page.games.map((game) => finishedGameView(game, owner, text)));
      next = page.next;
    }
  }
  let pageCount = placeOf("pages of games", 1);
  const loader = new Loader(() => loadPages(pageCount).then(() => true));

  async function showMore() {
    await loadPages(1);
    if (!signal.aborted) savePlace("pages of games", ++pageCount);
  }

  function endOfListView() {
    if (!loader.value) return html`<p class="muted">${PERSON.loading}</p>`;
    if (next) return button(LISTS.more, showMore);
    return rows.length ? null : html`<p class="muted">${text.none}</p>`;
  }

  const listView = () =>
    rows.length
      ? html`<ul class="history">
          ${rows}
        </ul>`
      : null;
  const view = () =>
    loader.failure ? null : titledCard(HISTORY.title, [listView(), endOfListView()]);
  return { loader, view };
}
