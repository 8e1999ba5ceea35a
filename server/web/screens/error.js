// The screen that explains why a room, game, player or tournament cannot be shown.

import { saveJwt } from "../app/storage.js";
import { PAGE } from "../text/general.js";
import { button } from "../ui/button.js";
import { html } from "../ui/lit.js";
import { pageView } from "../ui/page.js";

/** @import { Navigation, Screens } from "../app/navigation.js" */

/**
 * A button that discards a rejected JWT and continues as a guest.
 * @param {Navigation} navigation
 */
export const asGuestButton = (navigation) =>
  button(PAGE.asGuest, () => {
    saveJwt(null);
    navigation.reopen();
  });

/** @type {Screens["error"]} */
export function errorScreen(navigation, { title, detail, retry, secondButton = "home" }) {
  const contentView = () => html`
    <h1>${title}</h1>
    <p class="muted">${detail}</p>
    <div class="buttons">
      ${retry && button(retry, () => navigation.reopen(), { classes: "primary" })}
      ${secondButton === "home" ? button(PAGE.newGame, () => navigation.home()) : null}
      ${secondButton === "guest" ? asGuestButton(navigation) : null}
    </div>
  `;
  return { title: () => title, view: () => pageView("message-page", contentView()) };
}
