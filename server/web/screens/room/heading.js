// The room's header: the home link, the game's status, and the settings button.

import { headline } from "../../../../protocol/js/board/internals.js";
import { describeRules, formatWait } from "../../text/describe.js";
import { ROOM, SETTINGS } from "../../text/general.js";
import { button } from "../../ui/button.js";
import { pageLink } from "../../ui/link.js";
import { html } from "../../ui/lit.js";
import { logo } from "../../ui/page.js";
import { markPicture } from "../../ui/picture.js";
import { downloadsButton } from "./downloads.js";
import { openSettings } from "./settings.js";

/** @import { RoomContext } from "./context.js" */

const LOW_TURN_MS = 10_000;

/**
 * @param {RoomContext} room
 * @returns {ReturnType<typeof headline>}
 */
export const headlineOf = ({ state, client, isSearching }) =>
  isSearching() ? { text: ROOM.searching } : headline(state, client.seat);

/**
 * @param {RoomContext["state"]["rules"]} rules
 * @param {ReturnType<typeof headline>} headline
 * @param {string} [subtitle] Shown if the headline has no detail.
 */
export const headlineView = (rules, { text, detail, side }, subtitle) => html`
  ${pageLink(logo, "", { name: ROOM.home })}
  <div class="headline">
    <h1 class="row">${side && markPicture(rules, side)}<span class="ellipsis">${text}</span></h1>
    <p class="ellipsis ${detail ? "" : "muted"}">${detail || subtitle}</p>
  </div>
`;

/** @param {RoomContext} room */
export function headingView(room) {
  const { state, client } = room;
  const about = room.tournament?.label() || describeRules(state.rules);
  const subtitle = client.seat ? about : `${ROOM.watching} · ${about}`;
  const turnMs = client.turnLeft();
  return html`
    <header class="heading row">
      ${headlineView(state.rules, headlineOf(room), subtitle)}
      ${
        turnMs === null
          ? null
          : html`<p
              class="turn-limit ${turnMs <= LOW_TURN_MS ? "low" : ""}"
              role="timer"
              aria-label=${ROOM.turnLimit}
            >
              ${formatWait(turnMs)}
            </p>`
      }
      ${downloadsButton(state, { room: room.code(), game: state.game })}
      ${button("", () => openSettings(room), { name: SETTINGS.title, icon: "settings", classes: "borderless" })}
    </header>
  `;
}
