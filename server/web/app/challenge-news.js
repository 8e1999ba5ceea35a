// Tells the player of a new challenge on the screens that do not list it, once they are free to leave.

import { nameInText } from "../../../protocol/js/board/internals.js";
import { CHALLENGE } from "../text/challenges.js";
import { describeRules } from "../text/describe.js";
import { redraw } from "../ui/redraw.js";
import { addReminderSource } from "../ui/reminder.js";
import { followLists, live, onListsChange } from "./live.js";
import { navigation } from "./navigation.js";
import { isInWaitingRoom, mustStayInGame } from "./rooms.js";
import { isProjectorRoute, parseRoute, routeTo } from "./routes.js";
import { publicName } from "./storage.js";

const NEWS_DURATION_MS = 15_000;

/** @type {Set<string>} The rooms of the open challenges that this tab has shown. */
let shownRooms = new Set();
/** @type {string | undefined} The room of the challenge that the reminder shows. */
let newsRoom;
let newsTimer = 0;
/** @type {AbortController | null} */
let following = null;

const challenges = () => live.mine?.rooms.filter(({ invited }) => invited) ?? [];
const mayInterrupt = () => !mustStayInGame() && !isInWaitingRoom() && !isProjectorRoute();

/** Whether the screen itself shows a challenge: the home screen, or its own room. @param {string} room */
function isOnScreen(room) {
  const { screen, id } = parseRoute(location.search);
  return !screen || (screen === "room" && id === room);
}

/** @param {string} [room] */
function showNews(room) {
  newsRoom = room;
  clearTimeout(newsTimer);
  if (room) newsTimer = setTimeout(showNews, NEWS_DURATION_MS);
  redraw();
}

function checkChallenges() {
  // Only a player who has a profile can be challenged, so nobody else needs the connection.
  const shouldFollow = mayInterrupt() && publicName.get() !== null;
  if (shouldFollow && !following) followLists((following = new AbortController()).signal);
  if (!shouldFollow) {
    following?.abort();
    following = null;
  }
  if (!live.mine || !mayInterrupt() || document.hidden) return;
  const rooms = challenges().map(({ room }) => room);
  const arrived = rooms.find((room) => !shownRooms.has(room) && !isOnScreen(room));
  shownRooms = new Set(rooms);
  if (arrived) showNews(arrived);
  else if (newsRoom && isOnScreen(newsRoom)) showNews();
}

/** @returns {import("../ui/reminder.js").Reminder | null} */
function reminder() {
  const challenge = challenges().find(({ room }) => room === newsRoom);
  if (!challenge || !mayInterrupt()) return null;
  const { room, players, rules } = challenge;
  return {
    title: CHALLENGE.arrived,
    detail: `${describeRules(rules)} · ${nameInText(players[0].name)}`,
    label: CHALLENGE.open,
    action: () => navigation.go(routeTo("room", room)),
  };
}

export function startChallengeNews() {
  addReminderSource(reminder);
  navigation.onChange(checkChallenges);
  onListsChange(checkChallenges);
  checkChallenges();
}
