// The room's header (the home link and the game's status), and the settings dialog.

import { bidiIsolate, headline, isOver } from "../../../../protocol/js/board/internals.js";
import { settings } from "../../app/storage.js";
import { describeRules, formatWait } from "../../text/describe.js";
import { PAGE } from "../../text/general.js";
import { ROOM, SETTINGS } from "../../text/room.js";
import { button, iconButton } from "../../ui/button.js";
import { closeDialog, openDialog } from "../../ui/dialog.js";
import { checkField } from "../../ui/fields.js";
import { html } from "../../ui/lit.js";
import { logo, pageLink } from "../../ui/page.js";
import { markPicture } from "../../ui/picture.js";
import { redraw } from "../../ui/redraw.js";
import { downloadsButton } from "./finished-game.js";
import { removableSeatsView } from "./remove-player.js";

/** @import { RoomContext } from "./room.js" */

const LOW_TURN_MS = 10_000;

/**
 * Returns the game's status text.
 * @param {RoomContext} room
 * @returns {ReturnType<typeof headline>}
 */
export function headlineOf({ state, client, isSearching, tournament }) {
  if (isSearching()) return { text: ROOM.searching };
  const status = headline(state, client.seat);
  if (!tournament) return status;
  // Before the start, the countdown explains the wait, which leaves this line for the round's name.
  return { ...status, detail: isOver(state) ? tournament.explainResult() || status.detail : "" };
}

/**
 * Renders the game's status. If it begins with a player's name, only that name is shortened to fit.
 * @type {(state: RoomContext["state"], text: string) => unknown}
 */
function statusView({ lineup }, text) {
  const names = lineup.map(({ name }) => bidiIsolate(name));
  const name = names.find((candidate) => text.startsWith(`${candidate} `));
  if (!name) return html`<span class="ellipsis">${text}</span>`;
  return html`<span class="ellipsis">${name}</span
    ><span class="after-name">${text.slice(name.length)}</span>`;
}

/**
 * Renders the home link and the game's status, such as "Your turn".
 * @param {RoomContext["state"]} state
 * @param {ReturnType<typeof headline>} headline
 * @param {string} [subtitle] Shown if the headline has no detail.
 */
export const headlineView = (state, { text, detail, side }, subtitle) => html`
  ${pageLink(logo, "", { name: ROOM.home })}
  <div class="headline">
    <h1 class="row">${side && markPicture(state.rules, side)}${statusView(state, text)}</h1>
    <p class="ellipsis ${detail ? "" : "muted"}">${detail || subtitle}</p>
  </div>
`;

/** @param {number} ms */
const turnCountdownView = (ms) => html`
  <p class="turn-limit ${ms <= LOW_TURN_MS ? "low" : ""}" role="timer" aria-label=${ROOM.turnLimit}>
    ${formatWait(ms)}
  </p>
`;

/** @param {RoomContext} room */
export function headingView(room) {
  const { state, client } = room;
  const about = room.tournament?.label() || describeRules(state.rules);
  const subtitle = client.seat ? about : `${ROOM.watching} · ${about}`;
  const turnMs = client.turnLeft();
  return html`
    <header class="heading row">
      ${headlineView(state, headlineOf(room), subtitle)}
      ${turnMs === null ? null : turnCountdownView(turnMs)}
      ${downloadsButton(state, { room: room.code(), game: state.game })}
      ${iconButton("settings", SETTINGS.title, () => openSettings(room))}
    </header>
  `;
}

/** @param {keyof typeof settings.values} name */
const setting = (name) =>
  checkField({
    name,
    label: SETTINGS[name],
    value: settings.values[name],
    change: (value) => {
      settings.change({ [name]: value });
      redraw();
    },
  });

/** @param {RoomContext} room */
const openSettings = (room) =>
  openDialog({
    title: SETTINGS.title,
    body: () => html`
      <div>${setting("sound")}${setting("confirm")}${setting("numbers")}</div>
      ${removableSeatsView(room)}
      <p class="muted">${describeRules(room.state.rules)}</p>
      <div class="buttons">
        <a
          class="button"
          href="v1/rooms/${room.code()}/events"
          download="inarow-${room.code()}.jsonl"
          >${SETTINGS.download}</a
        >
        ${button(PAGE.close, closeDialog, { classes: "primary" })}
      </div>
    `,
  });
