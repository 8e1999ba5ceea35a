// The parts that screens are built from: links to other screens, the page's frame, and cards.

import { PAGE } from "../text/general.js";
import { html, nothing } from "../vendor/lit-html/lit-html.js";

/**
 * A link to one of the page's screens, which `navigation` opens without a reload.
 * @param {unknown} content
 * @param {string} query
 * @param {{classes?: string, name?: string}} [options] CSS classes, and a name for screen readers.
 */
export const pageLink = (content, query, { classes = "", name } = {}) =>
  html`<a class=${classes} href="./${query}" aria-label=${name ?? nothing}>${content}</a>`;

/** @type {(label: string, query: string, name?: string) => unknown} A link that looks like a button. */
export const linkButton = (label, query, name) =>
  pageLink(label, query, { classes: "button", name });

const LOGO_URL = new URL("../icon.svg", import.meta.url);
export const logo = html`<img src=${LOGO_URL} alt="" width="28" height="28" />`;

/**
 * The header and main area of every screen except a room or a replay.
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

/** @type {(title: string, content: unknown, classes?: string) => unknown} */
export const titledCard = (title, content, classes = "") => html`
  <section class="card ${classes}" aria-label=${title}>
    <h2>${title}</h2>
    ${content}
  </section>
`;

/**
 * A screen that says why another cannot be shown.
 * @param {() => {title: string, detail?: string}} text
 * @param {() => unknown} buttons
 * @returns {import("./render.js").Screen}
 */
export function messageScreen(text, buttons) {
  const contentView = () => html`
    <h1>${text().title}</h1>
    <p class="muted">${text().detail}</p>
    <div class="buttons">${buttons()}</div>
  `;
  return { title: () => text().title, view: () => pageView("message-page", contentView()) };
}
