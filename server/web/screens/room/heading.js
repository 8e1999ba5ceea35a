// The top of the room: the way home, how the game stands, and the settings.

import { headline } from "../../../../protocol/js/board/internals.js";
import { describeRules, roughly } from "../../text/describe.js";
import { ROOM, SETTINGS } from "../../text/words.js";
import { button } from "../../ui/button.js";
import { pageLink } from "../../ui/link.js";
import { html } from "../../ui/lit.js";
import { markPicture } from "../../ui/picture.js";
import { downloadsButton } from "./downloads.js";
import { openSettings } from "./settings.js";

/** @import { Room } from "./context.js" */

const LOW_MS = 10_000;

/**
 * @param {Room} room
 * @returns {ReturnType<typeof headline>}
 */
export const headlineOf = ({ state, client, isSearching }) =>
  isSearching() ? { text: ROOM.searching } : headline(state, client.seat);

/**
 * @param {Room["navigation"]} navigation
 * @param {Room["state"]["rules"]} rules
 * @param {ReturnType<typeof headline>} headline
 * @param {string} [aside] What shows if there is no detail.
 */
export const headlineView = (navigation, rules, { text, detail, side }, aside) => html`
  ${pageLink(html`<img src="icon.svg" alt="" />`, "", navigation, { name: ROOM.home })}
  <div class="headline">
    <h1>${side && markPicture(rules, side)}<span>${text}</span></h1>
    <p class=${detail ? "" : "muted"}>${detail || aside}</p>
  </div>
`;

/** @param {Room} room */
export function headingView(room) {
  const { state, client, navigation } = room;
  const about = room.tournament?.label() || describeRules(state.rules);
  const aside = client.seat ? about : `${ROOM.watching} · ${about}`;
  const turnMs = client.turnLeft();
  return html`
    <header class="heading">
      ${headlineView(navigation, state.rules, headlineOf(room), aside)}
      ${
        turnMs === null
          ? null
          : html`<p
              class="turn-limit ${turnMs <= LOW_MS ? "low" : ""}"
              role="timer"
              aria-label=${ROOM.turnLimit}
            >
              ${roughly(turnMs)}
            </p>`
      }
      ${downloadsButton(state, { room: room.code(), game: state.game })}
      ${button("", () => openSettings(room), { name: SETTINGS.title, icon: "settings", look: "bare" })}
    </header>
  `;
}
