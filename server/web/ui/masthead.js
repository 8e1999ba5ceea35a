// The header of every screen except a room or a replay.

import { PAGE } from "../text/general.js";
import { pageLink } from "./link.js";
import { html } from "./lit.js";

/** @param {unknown} [extra] Content for the right-hand end. */
export const masthead = (extra) => html`
  <header class="masthead">
    ${pageLink(html`<img src="icon.svg" alt="" />${PAGE.name}`, "", { classes: "wordmark" })}
    ${extra}
  </header>
`;
