// Takes a tournament player to their game, whichever screen is showing, and back to it if they leave.
// While they are elsewhere, a reminder says how long the game will wait. A player who has left the
// room, or has a dialog open, is not moved until that time is nearly up.

import {
  formatCountdown,
  isOver,
  marksAllowed,
  nameInText,
  seatOf,
  sleep,
  takenSeats,
} from "../../../protocol/js/board/internals.js";
import { Client, RequestError } from "../../../protocol/js/inarow.js";
import { AUTO_JOIN } from "../text/entrant.js";
import { confirmFirst, hasDialog } from "../ui/dialog.js";
import { toast } from "../ui/notices.js";
import { redraw } from "../ui/redraw.js";
import { addReminderSource } from "../ui/reminder.js";
import { playSound } from "../ui/sound.js";
import { navigation } from "./navigation.js";
import { stopSearchForGame } from "./quick-match.js";
import { isEnteringRoom, isInWaitingRoom, mustStayInGame, visitRoom } from "./rooms.js";
import { isProjectorRoute, routeTo } from "./routes.js";
import { SERVER } from "./server.js";
import { settings } from "./storage.js";
import { onTournamentUpdate } from "./tournament-updates.js";
import { currentRoom } from "./tournament.js";

/** @import { TournamentSubscription } from "./tournament-updates.js" */

/** The previous game's result stays on screen at least this long. */
const MIN_RESULT_MS = 2500;
const CHECK_INTERVAL_MS = 500;
/** The wait after failing to enter the room, which may not be open yet. */
const RETRY_MS = 1500;
/** A seat that has gone offline is left alone this long, in case another tab is reloading. */
const RELOAD_MS = 1500;
/** A player is brought back this long before they could forfeit or lose on time, or their game would start without them. */
const LAST_CALL_MS = 20_000;
/** A tab that the player may not be watching waits longer, so that any tab in use gets the seat first. */
const UNATTENDED_LAST_CALL_MS = 10_000;
/** For this long after the player opens or returns to a tab, that tab takes the seat from any other. */
const TAKEOVER_WINDOW_MS = 10_000;

/** @type {Map<string, PairedGame>} The player's unfinished game in each tournament, by the tournament's id. */
const games = new Map();
let takeoverEndsAt = 0;
/** @type {string | null} The big screen's query string, if the player was taken to their game from there. */
let projectorQuery = null;

/** Returns where to go after a game: the standings, or the big screen if the player came from it. @param {string} id */
export const routeAfterGame = (id) =>
  projectorQuery && new URLSearchParams(projectorQuery).get("tournament") === id
    ? projectorQuery
    : routeTo("tournament", id);

/** Opens the player's seat in a room, even if it is open in another tab or on another device. @param {string} room */
export function goToGame(room) {
  if (!navigation.client) projectorQuery = isProjectorRoute() ? location.search : null;
  return visitRoom(room, { takesOver: true });
}

/** One unfinished tournament game of the player's. */
class PairedGame {
  abort = new AbortController();
  /** @type {Client | null} A spectator's connection to the room, while the player is away from the room. */
  #watcher = null;
  /** The `performance.now()` at which the player's seat was last seen to go offline. */
  #leftAt = -Infinity;
  /** Whether the server refuses the player, so that trying again would not help. */
  #isRefused = false;
  /** Whether the player has been seen in the room, from this tab or any other. */
  #hasCome = false;
  /** Whether this tab has shown the room. */
  #wasOnScreen = false;

  /**
   * @param {string} room
   * @param {string | null} me
   */
  constructor(room, me) {
    this.room = room;
    this.me = me;
  }

  get #isOnScreen() {
    return navigation.client?.room === this.room && Boolean(navigation.client.seat);
  }

  /** The room's state, while the player is away from the room and the game has no result. */
  get #state() {
    const { state, closeReason } = this.#watcher ?? {};
    return state && !closeReason && !isOver(state) ? state : null;
  }

  get #seat() {
    return this.#state ? seatOf(this.#state, this.me) : undefined;
  }

  /** Whether the player's seat is offline, while it is their turn or their opponent is waiting to start. */
  get #isAwaited() {
    const [state, mine] = [this.#state, this.#seat];
    if (!state || !mine || mine.online) return false;
    if (state.status.state === "playing") return marksAllowed(state, mine.seat) > 0;
    return state.seats.some(({ online }) => online);
  }

  /** The time until a waiting game starts regardless, or a running game can be claimed or is lost on time. */
  get msLeft() {
    const [watcher, state, mine] = [this.#watcher, this.#state, this.#seat];
    if (!watcher || !state || !mine) return Infinity;
    const limits = [
      watcher.startLeft() ?? watcher.graceLeft(mine.seat),
      state.status.running === mine.seat ? watcher.clocks()?.[mine.seat - 1] : null,
      marksAllowed(state, mine.seat) ? watcher.turnLeft() : null,
    ];
    return Math.min(...limits.map((limit) => limit ?? Infinity));
  }

  /** Whether closing this tab would leave the game with nobody to play it. */
  get needsThisTab() {
    const state = this.#isOnScreen ? navigation.client?.state : this.#state;
    return Boolean(state && !isOver(state) && (this.#isOnScreen || !this.#seat?.online));
  }

  /** Watches the room until the game has a result, and opens the room whenever the player is needed there. */
  async attend() {
    const { signal } = this.abort;
    signal.addEventListener("abort", () => this.#stopWatching());
    const { state, seat } = navigation.client ?? {};
    const showsResult = state && seat && (isOver(state) || state.tournament) && !this.#isOnScreen;
    if (showsResult) await sleep(MIN_RESULT_MS, signal);

    while (!signal.aborted) {
      if (this.#isOnScreen) {
        this.#stopWatching();
        this.#hasCome = this.#wasOnScreen = true;
        this.#isRefused = false;
        takeoverEndsAt = 0;
      } else {
        await this.#checkRoom().catch((error) => {
          if (!(error instanceof RequestError)) throw error;
          return sleep(RETRY_MS, signal);
        });
      }
      await sleep(CHECK_INTERVAL_MS, signal);
    }
  }

  /** Opens a spectator's connection, which calls the player whenever the game starts to wait for them. */
  #startWatching() {
    const watcher = new Client(SERVER);
    // A player who has just left the room, or has just been told of the round, needs no call.
    let [wasOnline, wasAwaited] = [false, true];
    watcher.on("change", () => {
      if (!this.#seat) return;
      const { online } = this.#seat;
      this.#hasCome ||= online;
      if (wasOnline && !online) this.#leftAt = performance.now();
      if (this.#isAwaited && !wasAwaited && !wasOnline) this.#callPlayer();
      [wasOnline, wasAwaited] = [online, this.#isAwaited];
      redraw();
    });
    return watcher;
  }

  #stopWatching() {
    this.#watcher?.close();
    this.#watcher = null;
  }

  async #checkRoom() {
    const watcher = (this.#watcher ??= this.#startWatching());
    if (!watcher.room) await watcher.watch({ room: this.room });
    redraw();
    const hasJustLeft = performance.now() - this.#leftAt < RELOAD_MS;
    if (watcher.connection !== "open" || hasJustLeft || this.#isRefused) return;
    if (this.#isOnScreen || isEnteringRoom() || !this.#shouldOpen()) return;
    const isReturn = this.#hasCome;
    this.#isRefused = (await goToGame(this.room)) === "refused";
    if (isReturn && this.#isOnScreen) toast(AUTO_JOIN.needed);
  }

  #callPlayer() {
    if (settings.values.sound) playSound("round");
    // A dialog dims the reminder, and hides it from screen readers.
    if (hasDialog()) toast(AUTO_JOIN.needed);
  }

  #shouldOpen() {
    const [state, mine] = [this.#state, this.#seat];
    if (!state || !mine || mustStayInGame()) return false;
    const isAttended = !document.hidden && !isProjectorRoute();
    const isJustOpened = isAttended && performance.now() < takeoverEndsAt;
    // A seat that is online may be in use elsewhere, or be held by a connection that has died.
    if (mine.online) return isJustOpened && !hasDialog();
    const choseToLeave = this.#wasOnScreen && !isJustOpened && !isInWaitingRoom();
    if ((choseToLeave || hasDialog()) && this.msLeft >= LAST_CALL_MS) return false;
    if (state.status.state === "playing")
      return isJustOpened || this.#isAwaited || this.msLeft < LAST_CALL_MS;
    // Taking the seat can start the clock, so a tab that nobody may be watching waits as long as it can.
    if (!isAttended) return this.msLeft < UNATTENDED_LAST_CALL_MS;
    if (!this.#hasCome || this.#isAwaited) return true;
    return this.msLeft < LAST_CALL_MS && !isInWaitingRoom();
  }

  /** @returns {import("../ui/reminder.js").Reminder | null} */
  reminder() {
    const [state, mine] = [this.#state, this.#seat];
    if (!state || !mine || this.#isOnScreen || isEnteringRoom()) return null;
    // The big screen is for everyone, so it says nothing of a game that its owner is playing elsewhere.
    if (mine.online && isProjectorRoute()) return null;
    const opponent = nameInText(
      takenSeats(state).find(({ seat }) => seat !== mine.seat)?.name ?? "",
    );
    const isUrgent = this.#isAwaited;
    const wait = formatCountdown(this.msLeft);
    const due =
      state.status.state === "waiting"
        ? {
            title: (isUrgent ? AUTO_JOIN.awaited : AUTO_JOIN.paired)(opponent),
            detail: AUTO_JOIN.waits(wait),
          }
        : {
            title: isUrgent ? AUTO_JOIN.yourMove : AUTO_JOIN.playing(opponent),
            detail: AUTO_JOIN.returnWithin(wait),
          };
    const text = mine.online ? AUTO_JOIN.elsewhere(opponent) : due;
    const tone = isUrgent ? "urgent" : undefined;
    return { ...text, tone, label: AUTO_JOIN.go, action: () => this.#goOnRequest() };
  }

  #goOnRequest() {
    const go = () => goToGame(this.room);
    if (!mustStayInGame()) return go();
    confirmFirst(AUTO_JOIN.leavingOtherGame, go, () => mustStayInGame());
  }
}

/** @param {TournamentSubscription} subscription */
function trackCurrentGame({ id, tournament, me, error }) {
  const room = tournament && !error ? currentRoom(tournament, me) : null;
  const known = games.get(id);
  if (known?.room === room && known.me === me) return;
  known?.abort.abort();
  games.delete(id);
  if (!room) return;
  stopSearchForGame();
  const game = new PairedGame(room, me);
  games.set(id, game);
  game.attend();
}

export function startAutoJoin() {
  const openTakeoverWindow = () => (takeoverEndsAt = performance.now() + TAKEOVER_WINDOW_MS);
  openTakeoverWindow();
  document.addEventListener("visibilitychange", openTakeoverWindow);
  onTournamentUpdate(trackCurrentGame);
  addReminderSource(() => {
    const soonestFirst = [...games.values()].sort((a, b) => a.msLeft - b.msLeft);
    return soonestFirst.map((game) => game.reminder()).find(Boolean) ?? null;
  });
  // Have the browser ask before the tab is closed, or Back leaves the site.
  addEventListener("beforeunload", (event) => {
    // A browser logs an error instead of asking, if the player has pressed nothing on the page.
    if (navigator.userActivation?.hasBeenActive === false) return;
    if ([...games.values()].some((game) => game.needsThisTab)) event.preventDefault();
  });
}
