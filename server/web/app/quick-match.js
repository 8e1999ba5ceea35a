// The tab's search for a quick match. The search has a connection of its own, so it lasts while the player
// uses other screens. When the match starts, the room screen takes that connection over.

import { RequestError } from "../../../protocol/js/inarow.js";
import { describeRules } from "../text/describe.js";
import { errorMessage } from "../text/errors.js";
import { PAGE } from "../text/general.js";
import { SEARCH } from "../text/home.js";
import { toast } from "../ui/notices.js";
import { redraw } from "../ui/redraw.js";
import { addReminderSource } from "../ui/reminder.js";
import { playSound } from "../ui/sound.js";
import { keepAwakeWhile } from "../ui/wake-lock.js";
import { myClient } from "./identity.js";
import { navigation } from "./navigation.js";
import { credential } from "./player.js";
import { loadRoomScreen, mustStayInGame, showIfPlayerRefused, showRoom } from "./rooms.js";
import { onGuestChange, pendingMatch, settings } from "./storage.js";
import { resume } from "./visit.js";

/** @import { Client } from "../../../protocol/js/inarow.js" */
/** @import { RulesSpec } from "../../../protocol/js/types.js" */
/** @import { PendingMatch } from "./storage.js" */
/** @typedef {{rules: RulesSpec, name: string}} MatchRequest */

const NOTICE_MS = 6000;
const SEAT_TAKEN_OVER = 4001;

/** @type {{client: Client, request: MatchRequest, credential: string} | null} */
let search = null;

/** Returns the connection that is waiting for a match, if there is one. */
export const searchingClient = () => search?.client;

/** Ends the search at once. Closing the connection frees the seat, so no answer is needed. */
function cancelSearch() {
  search?.client.close();
  forgetSearch();
}

function forgetSearch() {
  search = null;
  pendingMatch.set(null);
  redraw();
}

/**
 * Starts a search, in place of any other. Resolves once the player has a seat to wait in.
 * @param {MatchRequest} request
 * @param {(client: Client) => Promise<unknown>} [takeSeat]
 */
export async function startSearch(request, takeSeat = (client) => client.match(request)) {
  await loadRoomScreen();
  cancelSearch();
  const client = myClient();
  search = { client, request, credential: credential() };
  try {
    await takeSeat(client);
  } catch (error) {
    if (search?.client !== client) return;
    cancelSearch();
    if (showIfPlayerRefused(client)) return;
    throw error;
  }
  client.on("change", () => checkSearch(client));
  checkSearch(client);
}

/** @type {typeof startSearch} Starts a search that no button waits for, and reports a failure itself. */
const restartSearch = (request, takeSeat) =>
  startSearch(request, takeSeat).catch((error) => {
    if (!(error instanceof RequestError)) throw error;
    toast(SEARCH.failed(errorMessage(error)), NOTICE_MS);
  });

/** Its match may have started just as the search was interrupted. @param {PendingMatch} interrupted */
function resumeSearch({ rules, name, ...seat }) {
  restartSearch(
    { rules, name },
    async (client) => (await resume(client, seat)) || client.match({ rules, name }),
  );
}

/**
 * Ends the search and then takes another seat, so that the player cannot start two games.
 * If taking the seat fails, the search goes on.
 * @param {() => Promise<unknown>} takeSeat
 */
export async function insteadOfSearch(takeSeat) {
  const interrupted = pendingMatch.get();
  cancelSearch();
  try {
    await takeSeat();
  } catch (error) {
    if (interrupted) resumeSearch(interrupted);
    throw error;
  }
}

/** @param {Client} client */
function checkSearch(client) {
  if (search?.client !== client) return;
  const { request } = search;
  const { closeReason, state, room, token } = client;
  if (closeReason?.code === SEAT_TAKEN_OVER) {
    cancelSearch();
    toast(SEARCH.elsewhere, NOTICE_MS);
  } else if (closeReason) {
    restartSearch(request);
  } else if (state?.game) {
    forgetSearch();
    if (settings.values.sound) playSound("start");
    showRoom(client);
    searchAgainIfOpponentIsAbsent(client, request);
  } else if (room && token) {
    pendingMatch.set({ ...request, room, token });
    redraw();
  }
}

/**
 * An opponent may have lost their network unnoticed. The game is then called off for want of their first move.
 * @type {(client: Client, request: MatchRequest) => void}
 */
function searchAgainIfOpponentIsAbsent(client, request) {
  const stopListening = client.on("change", check);
  check();

  function check() {
    const { state, seat } = client;
    if (state?.status.state === "playing") return;
    stopListening();
    if (state?.status.state !== "drawn" || state.status.reason !== "aborted") return;
    const absent = state.lineup.filter(({ retired }) => retired);
    if (!absent.length || absent.some((player) => player.seat === seat)) return;
    toast(SEARCH.again, NOTICE_MS);
    restartSearch(request);
  }
}

/** Ends the search, and says so, because the player has a game that a match must not interrupt. */
export function stopSearchForGame() {
  if (!search) return;
  cancelSearch();
  toast(SEARCH.stoppedForGame, NOTICE_MS);
}

/** @returns {import("../ui/reminder.js").Reminder | null} */
function reminder() {
  if (!search) return null;
  const { connection, state } = search.client;
  const detail = connection === "open" && state ? describeRules(state.rules) : SEARCH.connecting;
  return { title: SEARCH.title, detail, tone: "quiet", label: PAGE.cancel, action: cancelSearch };
}

/** Ends the search if the browser has changed its player, or the player has a game to stay in. */
function stopSearchIfOutdated() {
  if (search && search.credential !== credential()) cancelSearch();
  if (mustStayInGame()) stopSearchForGame();
}

export function startQuickMatch() {
  addReminderSource(reminder);
  keepAwakeWhile(() => Boolean(search));
  navigation.onChange(stopSearchIfOutdated);
  onGuestChange(stopSearchIfOutdated);
  const interrupted = pendingMatch.get();
  if (interrupted) resumeSearch(interrupted);
}
