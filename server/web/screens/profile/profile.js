// The player's own screen: their ratings and finished games, and what they can do with their identity.

import { isolated } from "../../../../protocol/js/board/internals.js";
import { ifUnknown, myApi, whoAmI } from "../../app/identity.js";
import { siteUser } from "../../app/memory.js";
import { RATINGS } from "../../text/ratings.js";
import { PROFILE } from "../../text/words.js";
import { button } from "../../ui/button.js";
import { html } from "../../ui/lit.js";
import { masthead } from "../../ui/masthead.js";
import { redraw } from "../../ui/redraw.js";
import { confirmErasing } from "./erasing.js";
import { history } from "./history.js";
import { ratings } from "./ratings.js";
import { openCarrying } from "./transfer.js";

/** @type {import("../../app/navigation.js").Screens["profile"]} */
export function profileScreen(navigation, signal) {
  const [user, historyView] = [siteUser(), history(navigation, signal)];
  /** @type {() => unknown} */
  let ratingsView = () => null;
  // The list of games says if the server refuses, or is out of reach.
  whoAmI(signal)
    .then((me) => myApi().player(me).catch(ifUnknown))
    .then((profile) => (ratingsView = ratings(navigation, signal, profile, RATINGS.howTo)))
    .then(redraw, () => {});
  return {
    title: () => PROFILE.title,
    view: () => html`
      ${masthead(navigation)}
      <main class="narrow" tabindex="-1" data-takes-focus>
        <h1>${PROFILE.title}</h1>
        <div class="card">
          <p>${user ? PROFILE.user(isolated(user.name || user.player)) : PROFILE.guest}</p>
          <div class="buttons">
            ${user ? null : button(PROFILE.carry, openCarrying, { icon: "qr" })}
            ${button(PROFILE.erase, () => confirmErasing(navigation, signal))}
          </div>
        </div>
        ${ratingsView()} ${historyView()}
      </main>
    `,
  };
}

/**
 * Any player's public profile: their ratings and public games.
 * @type {import("../../app/navigation.js").Screens["player"]}
 */
export function playerScreen(navigation, signal, profile) {
  const ratingsView = ratings(navigation, signal, profile, RATINGS.none);
  const historyView = history(navigation, signal, profile.player);
  return {
    title: () => isolated(profile.name),
    view: () => html`
      ${masthead(navigation)}
      <main class="narrow" tabindex="-1" data-takes-focus>
        <h1><bdi>${profile.name}</bdi></h1>
        ${ratingsView()} ${historyView()}
      </main>
    `,
  };
}
