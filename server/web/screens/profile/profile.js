// Profile screens, with ratings and finished games. Players can also transfer or erase their own profile.

import { bidiIsolate, headline } from "../../../../protocol/js/board/internals.js";
import { RequestError } from "../../../../protocol/js/inarow.js";
import { myApi, myPlayerId, nullIfNotFound } from "../../app/identity.js";
import { stateOfRecord } from "../../app/record.js";
import { publicApi } from "../../app/server.js";
import { siteUser } from "../../app/storage.js";
import { formatDateTime } from "../../text/describe.js";
import { LISTS } from "../../text/general.js";
import { REPLAY } from "../../text/room.js";
import { HISTORY, PROFILE, RATINGS, signed } from "../../text/people.js";
import { button } from "../../ui/button.js";
import { gameList } from "../../ui/game-list.js";
import { html } from "../../ui/lit.js";
import { linkButton, pageView, titledCard } from "../../ui/page.js";
import { redraw } from "../../ui/redraw.js";
import { failureView } from "../error.js";
import { confirmErasing, openTransferLink } from "./account.js";
import { ratings } from "./ratings.js";

/** @import { GameRecord } from "../../../../protocol/js/types.js" */

/**
 * @param {GameRecord} record
 * @param {string} me
 * @param {typeof HISTORY.theirs} text
 */
function finishedGameRow(record, me, text) {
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
    rules,
    status: `${result}${change} · ${formatDateTime(ended_at)}`,
    note: mine?.uncounted ? RATINGS.uncounted[mine.uncounted] : undefined,
    button: linkButton(REPLAY.title, `?game=${id}`, `${REPLAY.title}: ${who}`),
  };
}

/**
 * Returns a view that lists a player's finished games, loading one page at a time.
 * @param {string} [other] Another player, whose public games to list. Default: the current player.
 */
function gameHistory(other) {
  const [api, text] = other ? [publicApi, HISTORY.theirs] : [myApi(), HISTORY];
  /** @type {GameRecord[]} */
  const games = [];
  /** @type {string | null | undefined} The next page's cursor; undefined until a page has loaded. */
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

  function endOfListView() {
    if (failure) return failureView(failure, loadMore);
    if (next) return button(LISTS.more, loadMore);
    if (!games.length)
      return html`<p class="muted">${next === null ? text.none : LISTS.looking}</p>`;
  }

  const rows = () => games.map((game) => finishedGameRow(game, me, text));
  return () => titledCard(HISTORY.title, [gameList(rows()), endOfListView()]);
}

/** @type {import("../../app/navigation.js").Screens["profile"]} */
export function profileScreen(signal) {
  const user = siteUser();
  const historyView = gameHistory();
  /** @type {() => unknown} */
  let ratingsView = () => null;
  // Errors are ignored here, because the list of games shows them.
  myPlayerId()
    .then((me) => myApi().player(me).catch(nullIfNotFound))
    .then((profile) => (ratingsView = ratings(signal, profile, RATINGS.howTo)))
    .then(redraw, () => {});
  const contentView = () => html`
    <h1>${PROFILE.title}</h1>
    <div class="card">
      <p>${user ? PROFILE.user(bidiIsolate(user.name || user.player)) : PROFILE.guest}</p>
      <div class="buttons">
        ${user ? null : button(PROFILE.transfer, openTransferLink, { icon: "qr" })}
        ${button(PROFILE.erase, confirmErasing)}
      </div>
    </div>
    ${ratingsView()} ${historyView()}
  `;
  return { title: () => PROFILE.title, view: () => pageView("narrow", contentView()) };
}

/**
 * Any player's public profile: their ratings and public games.
 * @type {import("../../app/navigation.js").Screens["player"]}
 */
export function playerScreen(signal, profile) {
  const ratingsView = ratings(signal, profile, RATINGS.none);
  const historyView = gameHistory(profile.player);
  const heading = html`<h1><bdi>${profile.name}</bdi></h1>`;
  return {
    title: () => bidiIsolate(profile.name),
    view: () => pageView("narrow", [heading, ratingsView(), historyView()]),
  };
}
