// The page's entry point. The page shows one screen at a time, and renders each screen from that
// screen's state. This file imports `screens/`, which imports `app/`, `ui/` and `text/`.
//
// All that this file imports loads on a first visit, which has a budget. Everything else is a `Part`.

import { loadLanguage } from "./app/language.js";
import { hasHistory, onListsChange } from "./app/live.js";
import { navigation } from "./app/navigation.js";
import { updateCookie } from "./app/player.js";
import { savedGuest } from "./app/storage.js";
import { loadInfo } from "./info.js";
import { homeScreen } from "./screens/home/home.js";
import { Part, explainReload, loadWithEveryPart } from "./ui/part.js";

const ROOM_STYLES = [
  "screens/room/room.css",
  "screens/room/players.css",
  "screens/room/prompts.css",
  "screens/room/moves.css",
  "screens/room/cards.css",
];
const PROFILE_STYLES = ["ui/ranking.css", "screens/profile/profile.css"];
const TABLE_STYLES = ["ui/ranking.css", "screens/tournament/tournament.css"];

/**
 * @template {string} Name
 * @param {() => Promise<Record<NoInfer<Name>, import("./app/navigation.js").Opener>>} importCode
 * @param {Name} opener
 * @param {string[]} [styles]
 */
const screen = (importCode, opener, styles) =>
  new Part(async () => ({ open: (await importCode())[opener] }), styles);

navigation.screens = {
  home: homeScreen,
  room: new Part(() => import("./screens/room/room.js"), ROOM_STYLES),
  game: screen(() => import("./screens/replay.js"), "openReplay", ROOM_STYLES),
  analyse: screen(() => import("./screens/analysis/screen.js"), "analysisScreen", [
    ...ROOM_STYLES,
    "screens/analysis/analysis.css",
  ]),
  challenge: screen(() => import("./screens/home/challenge.js"), "openChallenge"),
  profile: screen(() => import("./screens/profile/profile.js"), "profileScreen", PROFILE_STYLES),
  player: screen(() => import("./screens/profile/profile.js"), "openPlayer", PROFILE_STYLES),
  transfer: screen(() => import("./screens/profile/recovery.js"), "transferScreen", PROFILE_STYLES),
  leaderboard: screen(() => import("./screens/leaderboard.js"), "leaderboardScreen", TABLE_STYLES),
  organise: screen(() => import("./screens/tournament/create.js"), "openOrganise", TABLE_STYLES),
  series: screen(() => import("./screens/tournament/series.js"), "openSeries", TABLE_STYLES),
  tournament: screen(() => import("./screens/tournament/tournament.js"), "tournamentScreen", [
    ...TABLE_STYLES,
    "screens/tournament/projector.css",
  ]),
  admin: screen(() => import("./screens/admin/admin.js"), "adminScreen", [
    ...TABLE_STYLES,
    "screens/admin/admin.css",
  ]),
};

const infoLoaded = loadInfo();
let markStarted = () => {};
const started = new Promise((resolve) => (markStarted = () => resolve(null)));
const background = new Part(async () => {
  const code = await import("./background.js");
  started.then(() => code.startBackground(infoLoaded));
  return code;
});

/** A failure is tried again when the lists next change, as they do on reconnecting. */
const loadBackground = () => background.load(null).catch(() => null);

/** Looks in the cookie for a guest whom this browser has forgotten, or who is not the one that it has. */
async function findGuest() {
  const isForgotten = !savedGuest.get();
  if ((await updateCookie({})) === null) return;
  const code = await loadBackground();
  if (isForgotten) await code?.restoreGuest();
}

loadWithEveryPart(background);
navigation.preload(location.search);
const guestFound = savedGuest.get() && hasHistory() ? null : findGuest();
await Promise.all([loadLanguage(), savedGuest.get() ?? guestFound]);
navigation.start();
markStarted();
explainReload();
const followOwnAffairs = () => hasHistory() && loadBackground();
followOwnAffairs();
onListsChange(followOwnAffairs);
