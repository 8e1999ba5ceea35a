// Starts what runs behind every screen. A newcomer's home screen does without it.

import { startAutoJoin } from "./app/auto-join.js";
import { startChallengeNews } from "./app/challenge-news.js";
import { remindOfLeftGame } from "./app/left-game.js";
import { renewLists } from "./app/live.js";
import { followMyTournaments } from "./app/my-tournaments.js";
import { startNotifications } from "./app/notified-rooms.js";
import { keepProfile } from "./app/own-profile.js";
import { startQuickMatch } from "./app/quick-match.js";
import { startTournamentNews } from "./app/tournament-news.js";
import { overlays } from "./ui/overlays.js";
import { setOverlays } from "./ui/render.js";

// A name's dialog can be opened in the middle of a game, when nothing should have to load.
import "./screens/player-dialog.js";

export { restoreGuest } from "./app/own-profile.js";

/** @param {Promise<void>} infoLoaded */
export function startBackground(infoLoaded) {
  setOverlays(overlays);
  keepProfile();
  followMyTournaments();
  startTournamentNews();
  startAutoJoin();
  remindOfLeftGame();
  startChallengeNews();
  startQuickMatch();
  // Look up whether the player has anything to follow, now that there is code to follow it.
  renewLists();
  infoLoaded.then(startNotifications);
}
