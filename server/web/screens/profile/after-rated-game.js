// What a room suggests once a rated game has ended: saving the recovery link, and choosing a public name.

import { isOver, seatOf } from "../../../../protocol/js/board/internals.js";
import { changeGuest, publicName, savedGuest, siteUser } from "../../app/storage.js";
import { AFTER_RATED_GAME, PUBLIC_NAME } from "../../text/people.js";
import { openNameDialog } from "./public-name.js";
import { openRecoveryLink } from "./recovery.js";

/**
 * The recovery link is offered until the player opens or skips it. Then a name is suggested, until they have one.
 * @type {import("../room/prompts.js").PromptSource}
 */
export function profilePrompt({ client, state }) {
  const hasPlayed = client.seat && seatOf(state, client.player)?.seat === client.seat;
  const hasEveryoneMoved = state.move_count >= state.rules.players;
  if (!state.rules.rated || !isOver(state) || !hasEveryoneMoved || !hasPlayed) return null;
  if (!siteUser() && !savedGuest.get()?.knowsOfLink) {
    const answers = [
      { label: AFTER_RATED_GAME.skipLink, action: () => changeGuest({ knowsOfLink: true }) },
      { label: AFTER_RATED_GAME.showLink, action: openRecoveryLink },
    ];
    return { key: "link", text: AFTER_RATED_GAME.link, answers };
  }
  if (publicName.get() !== "" || siteUser()?.name) return null;
  const answers = [{ label: PUBLIC_NAME.choose, action: openNameDialog }];
  return { key: "name", text: AFTER_RATED_GAME.name, answers };
}
