// SVG icons on a 24 by 24 grid, drawn in the colour of the surrounding text, and buttons that show only one.

import { html } from "../vendor/lit-html/lit-html.js";
import { button } from "./button.js";

const OUTLINES = {
  undo: "M9 5 4 10l5 5M4 10h10.5a4.5 4.5 0 0 1 0 9H11",
  draw: "M5 9h14M5 15h14",
  resign: "M6 21V4M6 5h12l-3 4 3 4H6",
  chat: "M4 5h16v11H10l-4.5 4v-4H4Z",
  leave: "M10 4H5v16h5M15 8l4 4-4 4M19 12H9",
  rematch: "M19.5 12a7.5 7.5 0 1 1-2.5-5.600L19.5 9M19.5 4v5h-5",
  person: "M9 5a3.5 3.5 0 1 0 .01 0ZM3 20c0-6 12-6 12 0M19 8v6M16 11h6",
  settings: "M4 7h9M17 7h3M4 17h3M11 17h9M15 5a2 2 0 1 0 .01 0ZM9 15a2 2 0 1 0 .01 0Z",
  later: "M12 4a8 8 0 1 0 .01 0ZM12 8v4.5l3 2",
  program: "M5 8h14v11H5ZM12 8V4M9.5 12.5v2M14.5 12.5v2",
  plus: "M12 5v14M5 12h14",
  edit: "M5 19l1-4L16.5 4.5l3 3L9 18ZM14 7l3 3",
  close: "M6 6l12 12M18 6 6 18",
  first: "M7 6v12M17 6l-6 6 6 6",
  previous: "M15 6l-6 6 6 6",
  next: "M9 6l6 6-6 6",
  latest: "M17 6v12M7 6l6 6-6 6",
  share: "M12 15V4M8 8l4-4 4 4M5 12v8h14v-8",
  download: "M12 4v11M8 11l4 4 4-4M5 16v4h14v-4",
  standings: "M9 20V5h6v15M9 11H3v9h18v-6h-6",
  review: "M10.5 4a6.5 6.5 0 1 0 .01 0ZM15.5 15.5 20 20",
  hint: "M9.5 17c0-3-3.5-3.5-3.5-7.5a6 6 0 0 1 12 0c0 4-3.5 4.5-3.5 7.5ZM10 20.5h4",
  open: "M4 19V5h6l2 3h8v11Z",
  remove: "M5 7h14M10 7V4h4v3M7 7l1 13h8l1-13",
  nextSign: "M3.5 9a3.5 3.5 0 1 1 5 3.2C7.4 12.8 7 13.4 7 14.5M7 18.5v.01M15.5 7l5 5-5 5",
  back: "M11 6l-6 6 6 6M5 12h14",
  qr: "M4 4h6v6H4ZM14 4h6v6h-6ZM4 14h6v6H4ZM14 14h2.5v3H20v3M14 20h2M20 14v.01",
};

/** @typedef {keyof OUTLINES} IconName */

/** @param {IconName} name */
export const icon = (name) =>
  html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${OUTLINES[name]} /></svg>`;

/** @type {(icon: IconName, name: string, action: () => unknown, isDisabled?: boolean) => unknown} */
export const iconButton = (iconName, name, action, isDisabled) =>
  button("", action, { icon: icon(iconName), name, isDisabled, classes: "borderless" });
