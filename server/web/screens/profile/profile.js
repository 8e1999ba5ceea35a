// Profile screens: ratings and finished games, with transfer and erase for the player's own.

import { bidiIsolate } from "../../../../protocol/js/board/internals.js";
import { myApi, myPlayerId, nullIfNotFound } from "../../app/identity.js";
import { siteUser } from "../../app/storage.js";
import { PROFILE } from "../../text/general.js";
import { RATINGS } from "../../text/ratings.js";
import { button } from "../../ui/button.js";
import { html } from "../../ui/lit.js";
import { pageView } from "../../ui/page.js";
import { redraw } from "../../ui/redraw.js";
import { confirmErasing } from "./erase.js";
import { gameHistory } from "./history.js";
import { ratings } from "./ratings.js";
import { openTransferLink } from "./transfer.js";

/** @type {import("../../app/navigation.js").Screens["profile"]} */
export function profileScreen(navigation, signal) {
  const user = siteUser();
  const historyView = gameHistory(navigation);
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
        ${button(PROFILE.erase, () => confirmErasing(navigation))}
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
export function playerScreen(navigation, signal, profile) {
  const ratingsView = ratings(signal, profile, RATINGS.none);
  const historyView = gameHistory(navigation, profile.player);
  const heading = html`<h1><bdi>${profile.name}</bdi></h1>`;
  return {
    title: () => bidiIsolate(profile.name),
    view: () => pageView("narrow", [heading, ratingsView(), historyView()]),
  };
}
