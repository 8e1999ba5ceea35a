// The page: one screen at a time, drawn from its state. Imports run from here to `screens/`, and
// from there to `app/`, `ui/` and `text/`.

import { resumeAttending } from "./app/escort.js";
import { Navigation } from "./app/navigation.js";
import { loadInfo } from "./app/server.js";
import { deadEndScreen } from "./screens/dead-end.js";
import { homeScreen } from "./screens/home/home.js";
import { leaderboardScreen } from "./screens/leaderboard.js";
import { playerScreen, profileScreen } from "./screens/profile/profile.js";
import { arrivalScreen } from "./screens/profile/transfer.js";
import { replayScreen } from "./screens/replay.js";
import { roomScreen } from "./screens/room/room.js";
import { organiseScreen } from "./screens/tournament/organise.js";
import { tournamentScreen } from "./screens/tournament/tournament.js";
import { show } from "./ui/frame.js";

loadInfo();
const screens = {
  home: homeScreen,
  room: roomScreen,
  replay: replayScreen,
  profile: profileScreen,
  player: playerScreen,
  leaderboard: leaderboardScreen,
  organise: organiseScreen,
  tournament: tournamentScreen,
  arrival: arrivalScreen,
  deadEnd: deadEndScreen,
};
const navigation = new Navigation(screens, show);
navigation.reopen();
resumeAttending(navigation);
