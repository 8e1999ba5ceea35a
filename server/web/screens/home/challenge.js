// The screen that challenges a player: the new game form, addressed to them.

import { nameInText } from "../../../../protocol/js/board/internals.js";
import { navigation } from "../../app/navigation.js";
import { isWatchOnly } from "../../app/player.js";
import { publicApi } from "../../app/server.js";
import { info } from "../../info.js";
import { CHALLENGE } from "../../text/challenges.js";
import { ERROR_SCREENS, MEMBERS_ONLY } from "../../text/general.js";
import { pageView } from "../../ui/page.js";
import { errorScreen, fetchedScreen } from "../error.js";
import { newGame, starting } from "./new-game.js";

/** @import { Profile } from "../../../../protocol/js/types.js" */
/** @import { Opener } from "../../app/navigation.js" */
/** @import { Screen } from "../../ui/render.js" */

/** @type {(signal: AbortSignal, opponent: Profile) => Screen} */
function challengeScreen(_signal, opponent) {
  const form = newGame({
    opponent,
    words: { title: CHALLENGE.title, rated: CHALLENGE.rated, send: CHALLENGE.send },
  });
  starting.preload();
  navigation.screens.room.preload();
  return {
    title: () => CHALLENGE.title(nameInText(opponent.name)),
    view: () =>
      isWatchOnly()
        ? errorScreen(MEMBERS_ONLY).view()
        : pageView("challenge", info.isSettled ? form.view() : null),
  };
}

/** @type {Opener} */
export const openChallenge = (signal, id) =>
  fetchedScreen(signal, publicApi.player(id), challengeScreen, ERROR_SCREENS.noPlayer);
