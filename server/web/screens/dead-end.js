// The screen for a game that cannot be shown.

import { rememberJwt } from "../app/memory.js";
import { PAGE } from "../text/words.js";
import { button } from "../ui/button.js";
import { html } from "../ui/lit.js";
import { masthead } from "../ui/masthead.js";

/** @import { Navigation, Screens } from "../app/navigation.js" */

/**
 * The way on for someone whose site's JWT is refused.
 * @param {Navigation} navigation
 */
export const asGuestButton = (navigation) =>
  button(PAGE.asGuest, () => {
    rememberJwt(null);
    navigation.reopen();
  });

/** @type {Screens["deadEnd"]} */
export const deadEndScreen = (navigation, { title, detail, retry, way = "home" }) => ({
  title: () => title,
  view: () => html`
    ${masthead(navigation)}
    <main class="dead-end" tabindex="-1" data-takes-focus>
      <h1>${title}</h1>
      <p class="muted">${detail}</p>
      <div class="buttons">
        ${retry && button(retry, () => navigation.reopen(), { look: "primary" })}
        ${way === "home" ? button(PAGE.newGame, () => navigation.home()) : null}
        ${way === "guest" ? asGuestButton(navigation) : null}
      </div>
    </main>
  `,
});
