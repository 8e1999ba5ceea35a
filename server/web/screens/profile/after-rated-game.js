// What a room suggests once a rated game has ended: saving the recovery link, and choosing a public name.

import { isOver, seatOf } from "../../../../protocol/js/board/internals.js";
import { changeGuest, publicName, savedGuest, siteUser } from "../../app/storage.js";
import { AFTER_RATED_GAME, PUBLIC_NAME, RECOVERY_LINK } from "../../text/people.js";
import { openNameDialog } from "./public-name.js";
import { openRecoveryLink } from "./recovery.js";

/** @type {string | null | undefined} The game after which this tab offered the recovery link. */
let offeredAfter;

/**
 * The recovery link is offered after one game only. A name is suggested for as long as the player has none.
 * @type {import("../room/prompts.js").PromptSource}
 */
export function profilePrompt({ client, state }) {
  const hasPlayed = client.seat && seatOf(state, client.player)?.seat === client.seat;
  const isAborted = state.status.state === "drawn" && state.status.reason === "aborted";
  // An offer of a rematch needs the space more.
  if (!state.rules.rated || !isOver(state) || isAborted || !hasPlayed || state.offer) return null;
  if (!siteUser() && !savedGuest.get()?.knowsOfLink) {
    offeredAfter = state.game_id;
    changeGuest({ knowsOfLink: true });
  }
  const answers = [];
  const isUnnamed = publicName.get() === "" && !siteUser()?.name;
  if (isUnnamed) answers.push({ label: PUBLIC_NAME.choose, action: openNameDialog });
  const offersLink = offeredAfter === state.game_id;
  if (offersLink) answers.push({ label: RECOVERY_LINK.link, action: openRecoveryLink });
  if (!answers.length) return null;
  const key = offersLink ? (isUnnamed ? "both" : "link") : "name";
  return { key, text: AFTER_RATED_GAME[key], answers };
}
