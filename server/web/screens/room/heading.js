// The room's header (the home link and the game's status), and the settings dialog.

import {
  CONTROLS,
  LOW_TURN_MS,
  formatWait,
  headline,
  isOver,
  turnLimitLeft,
} from "../../../../protocol/js/board/internals.js";
import { settings } from "../../app/storage.js";
import { describeRules } from "../../text/describe.js";
import { PAGE } from "../../text/general.js";
import { MOVES, ROOM, SETTINGS } from "../../text/room.js";
import { button } from "../../ui/button.js";
import { closeDialog, openDialog } from "../../ui/dialog.js";
import { checkField } from "../../ui/fields.js";
import { iconButton } from "../../ui/icons.js";
import { logo, pageLink } from "../../ui/page.js";
import { markPicture } from "../../ui/picture.js";
import { redraw } from "../../ui/redraw.js";
import { html } from "../../vendor/lit-html/lit-html.js";
import { languageSettingView } from "../language.js";
import { downloadsButton } from "./finished-game.js";
import { removableSeatsView } from "./remove-player.js";
import { rulesButton } from "./rules.js";
import { sentenceView } from "./sentence.js";

/** @import { RoomContext } from "./room.js" */

/**
 * Returns the game's status text.
 * @param {RoomContext} room
 * @param {string} [cardHeading] Replaces the status while a card over the board has one of its own.
 * @returns {ReturnType<typeof headline>}
 */
export function headlineOf({ state, client, tournament }, cardHeading) {
  if (cardHeading) return { text: cardHeading };
  const status = headline(state, client.seat);
  if (!tournament) return status;
  // Before the start, the countdown explains the wait, which leaves this line for the round's name.
  return { ...status, detail: isOver(state) ? tournament.explainResult() || status.detail : "" };
}

/**
 * Renders the home link and the game's status, such as "Your turn".
 * @param {RoomContext["state"]} state
 * @param {ReturnType<typeof headline>} headline
 * @param {string} [subtitle] Shown if the headline has no detail.
 */
export function headlineView(state, { text, detail, side }, subtitle) {
  const mayWrap = detail && state.status.state !== "playing";
  return html`
    ${pageLink(logo, "", { name: ROOM.home })}
    <div class="headline">
      <h1 class="row">
        ${side && markPicture(state.rules, side)}<span>${sentenceView(state, text)}</span>
      </h1>
      <p class="${mayWrap ? "" : "ellipsis"} ${detail ? "" : "muted"}">
        ${detail ? sentenceView(state, detail) : subtitle}
      </p>
    </div>
  `;
}

/**
 * Says first that a game is rated, since a narrow screen cuts off the end of the line.
 * @param {RoomContext["state"]["rules"]} rules
 */
const describeGame = (rules) =>
  rules.rated
    ? `${ROOM.rated} · ${describeRules({ ...rules, rated: false })}`
    : describeRules(rules);

/** @param {number} ms */
const turnCountdownView = (ms) => html`
  <p
    class="turn-limit ${ms < LOW_TURN_MS ? "low" : ""}"
    role="timer"
    aria-label=${CONTROLS.turnLimit}
  >
    ${formatWait(ms)}
  </p>
`;

/**
 * @param {RoomContext} room
 * @param {number | null} shownMove The earlier move that the board shows, if any.
 * @param {string} [cardHeading]
 */
export function headingView(room, shownMove, cardHeading) {
  const { state, client } = room;
  const about = room.tournament?.label() || describeGame(state.rules);
  const subtitle = client.seat || cardHeading ? about : `${CONTROLS.watching} · ${about}`;
  const turnMs = turnLimitLeft(client, state);
  const status = headlineOf(room, cardHeading);
  if (shownMove !== null && !isOver(state))
    status.detail = MOVES.showing(shownMove, state.moves.length);
  return html`
    <header class="heading row">
      ${headlineView(state, status, subtitle)} ${turnMs === null ? null : turnCountdownView(turnMs)}
      ${rulesButton(state.rules)} ${downloadsButton(state, { room: room.code(), game: state.game })}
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
    // The language can change while the dialog is open.
    get title() {
      return SETTINGS.title;
    },
    body: () => html`
      <div>${setting("sound")}${setting("confirm")}${setting("numbers")}</div>
      ${languageSettingView()} ${removableSeatsView(room)}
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
