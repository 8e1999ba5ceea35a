// The top of every screen but a game's.

import { PAGE } from "../text/words.js";
import { pageLink } from "./link.js";
import { html } from "./lit.js";

/**
 * @param {{go: (query: string) => void}} navigation
 * @param {unknown} [extra] What goes at the far end.
 */
export const masthead = (navigation, extra) => html`
  <header class="masthead">
    ${pageLink(html`<img src="icon.svg" alt="" />${PAGE.name}`, "", navigation, { look: "wordmark" })}
    ${extra}
  </header>
`;
