// Enters rooms, and owns the connection to the one on screen.

import { BOARD, isCredentialError, seatOf } from "../../../protocol/js/board/internals.js";
import { Client } from "../../../protocol/js/inarow.js";
import { TOURNAMENT_ROOM } from "../text/entrant.js";
import { errorScreenText } from "../text/errors.js";
import { ERROR_SCREENS } from "../text/general.js";
import { banner, toast } from "../ui/notices.js";
import { isRunning } from "../ui/once.js";
import { withBanner } from "../ui/part.js";
import { placeOf } from "../ui/place.js";
import { show } from "../ui/render.js";
import { myClient } from "./identity.js";
import { ENTER_ROOM, navigation, roomQueryString, setUrl } from "./navigation.js";
import { parseRoute, routeTo } from "./routes.js";
import { SERVER } from "./server.js";
import { saveSeat } from "./storage.js";
import { mustStay } from "./turns.js";
import { visit } from "./visit.js";

/** @import { Problem } from "../../../protocol/js/board/internals.js" */

/** "Connecting…" is shown if connecting takes longer than this. */
const SLOW_CONNECT_MS = 1500;

/**
 * Whether an error is about the player (a ban or a bad credential) and not about the room.
 * @param {Problem} problem
 */
const isAboutPlayer = (problem) => problem.why === "banned" || isCredentialError(problem);

/** @type {Client | undefined} The connection that is trying to enter a room. */
let entering;
let waitingForCode = 0;

/** Whether a room is being entered, or waits for the room screen's code. */
export const isEnteringRoom = () =>
  (entering?.connection ?? "closed") !== "closed" ||
  waitingForCode > 0 ||
  (!navigation.screens.room.code && parseRoute(location.search).screen === "room");

/** Whether leaving the room on screen could soon lose its game to another person. */
export function mustStayInGame() {
  const { state, seat = null } = navigation.client ?? {};
  return Boolean(state && mustStay(state, seat));
}

/** Whether the room on screen is a hosted room, in which the player is waiting for the game to start. */
export function isInWaitingRoom() {
  const { state, seat } = navigation.client ?? {};
  return Boolean(seat && state?.hosted && state.status.state === "waiting");
}

/**
 * Await this before connecting for a seat, so that no clock can run in a room that the page cannot show.
 * A connection opened earlier could be closed for an expired JWT, before it has shown its seat's token.
 */
export async function loadRoomScreen() {
  waitingForCode++;
  const { screens, signal } = navigation;
  const loading = screens.room.load(signal, { isForPress: isRunning(ENTER_ROOM) });
  await withBanner(loading, signal).finally(() => waitingForCode--);
}

function roomScreens() {
  const { code } = navigation.screens.room;
  if (!code) throw new Error("a room was entered before `loadRoomScreen`");
  return code;
}

/** @param {import("../text/general.js").ErrorText} text */
function showError(text) {
  navigation.closeScreen();
  show(roomScreens().errorScreen(text));
}

/**
 * Opens a connection, calls `takePlace` to join a room, and shows that room. If joining fails,
 * the current screen stays open.
 * @param {(client: Client) => Promise<unknown>} takePlace
 * @returns {Promise<"entered" | "cancelled" | "refused">} `refused` is for a ban or a bad credential.
 */
export async function enterRoom(takePlace, { isAnonymous } = { isAnonymous: false }) {
  const { signal } = navigation;
  await loadRoomScreen();
  if (signal.aborted) return "cancelled";
  entering?.close();
  const client = (entering = isAnonymous ? new Client(SERVER) : myClient());
  signal.addEventListener("abort", () => entering === client && client.close());
  const slow = setTimeout(() => banner(BOARD.connecting), SLOW_CONNECT_MS);
  try {
    await takePlace(client);
  } catch (error) {
    const wasCancelled = client.connection === "closed" && !client.closeReason;
    client.close();
    if (wasCancelled) return "cancelled";
    if (showIfPlayerRefused(client)) return "refused";
    banner("");
    throw error;
  } finally {
    clearTimeout(slow);
  }
  entering = undefined;
  showRoom(client);
  return "entered";
}

/** If a connection was closed for a ban or a bad credential, says so and returns true. @param {Client} client */
export function showIfPlayerRefused({ closeReason }) {
  if (!closeReason || !isAboutPlayer(closeReason)) return false;
  // For an erased guest, the `onErased` listener has already reopened the screen.
  if (closeReason.why !== "erased") showError(errorScreenText(closeReason));
  return true;
}

/** Shows the room that a connection is in. Leaving that screen closes the connection. @param {Client} client */
export function showRoom(client) {
  // A review keeps its entry in the history, so that Back returns to its variations.
  const isAtRoom = parseRoute(location.search).screen === "room" && !placeOf("review", null);
  setUrl(roomQueryString(client), isAtRoom ? "replaceState" : "pushState");
  const signal = navigation.closeScreen();
  signal.addEventListener("abort", () => client.close());
  navigation.client = client;
  trackConnection(client, signal);
  show(roomScreens().roomScreen(signal, client));
  navigation.notify();
}

/**
 * Opens the room with this code, as a player or a spectator.
 * @param {string} code
 * @param {{takesOver?: boolean}} [options] Whether to take the player's seat from another tab or device.
 */
export const visitRoom = (code, { takesOver = false } = {}) =>
  enterRoom(async (client) => {
    const notice = await visit(client, code, takesOver);
    if (notice) toast(notice);
  });

/** Opens the room that the URL names, or says why it cannot. @type {import("./navigation.js").Opener} */
export const openRoom = (_signal, code) =>
  void visitRoom(code).catch((error) =>
    showError(error.code === "no_such_room" ? ERROR_SCREENS.missing : errorScreenText(error)),
  );

/**
 * Updates the URL, the stored seat and the banner whenever the connection changes.
 * @param {Client} client
 * @param {AbortSignal} signal
 */
function trackConnection(client, signal) {
  const tournament = client.state?.tournament;
  const saveSeatAndUrl = () => {
    const { room, seat, token, state } = client;
    setUrl(roomQueryString(client), "replaceState");
    if (!(room && seat && token)) return;
    const name = state?.seats.find((at) => at.seat === seat)?.name;
    saveSeat({ room, seat, token, name });
  };
  saveSeatAndUrl();
  client.on("joined", saveSeatAndUrl);
  client.on("change", () => {
    if (signal.aborted) return;
    const { connection, stalled, closeReason } = client;
    banner(connection === "reconnecting" ? BOARD.reconnecting : stalled ? BOARD.stalled : "");
    if (!closeReason) return navigation.notify();
    // When another device takes the player's seat, this device's token becomes invalid.
    const wasTakenOver = client.state && seatOf(client.state, client.player)?.seat === client.seat;
    const isRoomGone = closeReason.code === 4002 || closeReason.code === "no_such_room";
    if (isRoomGone && tournament) {
      navigation.go(routeTo("tournament", tournament), "replaceState");
      toast(TOURNAMENT_ROOM.closed);
    } else if (closeReason.code === "bad_token" && wasTakenOver && !isAboutPlayer(closeReason))
      showError(ERROR_SCREENS.displaced);
    else showError(errorScreenText(closeReason));
  });
}
