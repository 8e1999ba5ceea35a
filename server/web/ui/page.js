// The header and main area of every screen except a room or a replay.

import { PAGE } from "../text/general.js";
import { pageLink } from "./link.js";
import { html } from "./lit.js";

export const logo = html`<img src="icon.svg" alt="" width="28" height="28" />`;

/**
 * @param {string} classes The main area's CSS classes.
 * @param {unknown} content
 * @param {unknown} [links] Shown at the right of the header.
 */
export const pageView = (classes, content, links) => html`
  <header class="masthead row">
    ${pageLink([logo, PAGE.name], "", { classes: "wordmark row" })} ${links}
  </header>
  ${content && html`<main class="page stack ${classes}" tabindex="-1" data-takes-focus>${content}</main>`}
`;
