// What a room suggests once a rated game has ended: saving the recovery link, and choosing a public name.

import { isOver, seatOf } from "../../../../protocol/js/board/internals.js";
import { changeGuest, publicName, savedGuest, siteUser } from "../../app/storage.js";
import { AFTER_RATED_GAME, PUBLIC_NAME, RECOVERY_LINK } from "../../text/people.js";
import { openNameDialog } from "./public-name.js";
import { openRecoveryLink } from "./recovery.js";

/** @type {string | null | undefined} The game after which this tab offers the recovery link, until it is opened. */
let offeredAfter;

/**
 * The recovery link is offered after one game only. Then a name is suggested, for as long as the player has none.
 * @type {import("../room/prompts.js").PromptSource}
 */
export function profilePrompt({ client, state }) {
  const hasPlayed = client.seat && seatOf(state, client.player)?.seat === client.seat;
  const hasEveryoneMoved = state.move_count >= state.rules.players;
  if (!state.rules.rated || !isOver(state) || !hasEveryoneMoved || !hasPlayed) return null;
  if (!siteUser() && !savedGuest.get()?.knowsOfLink) {
    offeredAfter = state.game_id;
    changeGuest({ knowsOfLink: true });
  }
  if (offeredAfter === state.game_id) {
    const action = () => {
      offeredAfter = null;
      openRecoveryLink();
    };
    return {
      key: "link",
      text: AFTER_RATED_GAME.link,
      answers: [{ label: RECOVERY_LINK.link, action }],
    };
  }
  if (publicName.get() !== "" || siteUser()?.name) return null;
  const answers = [{ label: PUBLIC_NAME.choose, action: openNameDialog }];
  return { key: "name", text: AFTER_RATED_GAME.name, answers };
}
