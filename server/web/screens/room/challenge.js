// The card of a challenge's room: Accept and Decline for an invited player, and the wait for the others.

import {
  hasOpenSeat,
  nameInText,
  seatName,
  seatOf,
} from "../../../../protocol/js/board/internals.js";
import { acceptChallenge, declineChallenge } from "../../app/joining.js";
import { ENTER_ROOM, navigation } from "../../app/navigation.js";
import { saveName, savedName, siteUser } from "../../app/storage.js";
import { CHALLENGE } from "../../text/challenges.js";
import { describeRules } from "../../text/describe.js";
import { button } from "../../ui/button.js";
import { nameField } from "../../ui/fields.js";
import { linkButton } from "../../ui/page.js";
import { html } from "../../vendor/lit-html/lit-html.js";
import { rulesView } from "./rules.js";
import { sentenceView } from "./sentence.js";

/** @import { RoomContext } from "./room.js" */

const SENDERS_SEAT = 1;

/** Whether the viewer has yet to answer this room's challenge. @param {Pick<RoomContext, "client" | "state">} room */
const isChallenged = ({ client, state }) =>
  !client.seat && Boolean(seatOf(state, client.player)?.invited);

/** Creates the card of a challenge. @param {RoomContext} room */
export function challengeCard({ client, state, code }) {
  const invitees = () => state.reserved.filter(({ invited }) => invited);
  const wasChallenged = isChallenged({ client, state });
  let earlierInvitees = invitees();
  /** @type {{seat: number, name: string} | undefined} Someone who declined, until that is acknowledged. */
  let decliner;
  client.on("event", (event) => {
    if (event.type === "unseated" && event.declined)
      decliner = earlierInvitees.find(({ seat }) => seat === event.seat);
    else if (event.type === "seated") decliner = undefined;
  });
  client.on("change", () => (earlierInvitees = invitees()));

  // The seat has the player's public name, so only a player who has never given one is asked.
  const needsName = !savedName() && !siteUser()?.name;
  let name = "";
  function accept() {
    const typed = name.trim() || undefined;
    if (typed) saveName(typed);
    return acceptChallenge({ room: code(), name: typed });
  }
  async function decline() {
    await declineChallenge(code());
    navigation.home();
  }

  const invitationView = () => html`
    <h2>${sentenceView(state, CHALLENGE.from(seatName(state, SENDERS_SEAT)))}</h2>
    ${rulesView(state.rules)}
    ${needsName ? nameField({ value: name, change: (typed) => (name = typed) }) : null}
    <div class="buttons">
      ${button(CHALLENGE.decline, decline, { key: ENTER_ROOM })}
      ${button(CHALLENGE.accept, accept, { key: ENTER_ROOM, classes: "primary" })}
    </div>
  `;
  const endedView = () => [html`<h2>${CHALLENGE.ended}</h2>`, linkButton(CHALLENGE.home, "")];
  const declinedView = (/** @type {{seat: number, name: string}} */ person) => html`
    <h2>${sentenceView(state, CHALLENGE.declined(nameInText(person.name)), [person])}</h2>
    ${button(CHALLENGE.inviteAnother, () => (decliner = undefined))}
  `;
  const waitingView = () => html`
    <h2>${CHALLENGE.sent}</h2>
    <p>${describeRules(state.rules)}</p>
    <p class="muted">${state.rules.wait_for_all ? CHALLENGE.stay : CHALLENGE.mayGo}</p>
  `;

  /**
   * Returns the card's content and the heading that goes with it, or null if no challenge concerns the viewer.
   * @returns {{view: () => unknown, heading?: string} | null}
   */
  return () => {
    if (isChallenged({ client, state }))
      return { view: invitationView, heading: CHALLENGE.awaitsAnswer };
    if (state.status.state !== "waiting") return null;
    if (!client.seat) {
      const hasEnded = wasChallenged && !seatOf(state, client.player);
      return hasEnded ? { view: endedView, heading: CHALLENGE.over } : null;
    }
    if (decliner) return { view: declinedView.bind(null, decliner), heading: CHALLENGE.over };
    return invitees().length && !hasOpenSeat(state) ? { view: waitingView } : null;
  };
}
