// Shows the screen that the URL names, and owns the connection to the current room.

import { BOARD, blamesCredential, seatOf } from "../../../protocol/js/board/internals.js";
import { Client } from "../../../protocol/js/inarow.js";
import { explain } from "../text/errors.js";
import { PLAYER } from "../text/ratings.js";
import { DEAD_ENDS, ERASING } from "../text/words.js";
import { banner, toast } from "../ui/notices.js";
import { refreshFollowed } from "./following.js";
import { credential, myClient, whenErased } from "./identity.js";
import { offeredGuest, rememberSeat, search } from "./memory.js";
import { parseRoute } from "./routes.js";
import { takeSecrets } from "./secrets.js";
import { SERVER, publicApi } from "./server.js";
import { visit } from "./visit.js";

/** @import { DeadEnd } from "../text/words.js" */
/** @import { Screen } from "../ui/frame.js" */
/** @import { Problem } from "../../../protocol/js/board/internals.js" */
/** @import { GameRecord, Profile, RulesSpec } from "../../../protocol/js/types.js" */

/**
 * @typedef {object} Screens
 * @property {(navigation: Navigation, signal: AbortSignal) => Screen} home
 * @property {(navigation: Navigation, signal: AbortSignal, client: Client) => Screen} room
 * @property {(navigation: Navigation, signal: AbortSignal, record: GameRecord) => Screen} replay
 * @property {(navigation: Navigation, signal: AbortSignal) => Screen} profile
 * @property {(navigation: Navigation, signal: AbortSignal, profile: Profile) => Screen} player
 * @property {(navigation: Navigation, signal: AbortSignal, pool: string) => Screen} leaderboard
 * @property {(navigation: Navigation, signal: AbortSignal) => Screen} organise
 * @property {(navigation: Navigation, signal: AbortSignal, id: string) => Screen} tournament
 * @property {(navigation: Navigation, signal: AbortSignal, credential: string) => Screen} arrival
 * @property {(navigation: Navigation, words: DeadEnd) => Screen} deadEnd
 */

/** The key that every action which enters a room shares, so that only one can be under way. */
export const ENTERING = "entering";
/** How long connecting may take before the page mentions it. */
const PATIENCE_MS = 1500;
/** Nobody expects this notice, so it stays longer than others. */
const ERASED_NOTICE_MS = 10_000;

/** @param {Client} client */
const queryOf = ({ room }) => (room ? `?room=${room}` : "");

/**
 * Whether it is the player who is refused, whatever room they ask for.
 * @param {Problem} problem
 */
const isPersonal = (problem) => problem.why === "banned" || blamesCredential(problem);

/**
 * @param {string} query
 * @param {"pushState" | "replaceState"} how
 */
function setAddress(query, how) {
  const address = new URL(query, SERVER);
  if (address.href !== location.href) history[how](null, "", address);
}

/** Screens use this to open other screens. */
export class Navigation {
  /** @type {Client | null} The connection to the room on screen. */
  client = null;
  /** Aborted to end the current screen's timers, listeners and connection. */
  #screen = new AbortController();
  /** @type {Client | undefined} The connection that is trying to enter a room. */
  #entering;
  /** Who the player was when the address was last followed. */
  #credential = "";
  #screens;
  #show;

  /**
   * @param {Screens} screens
   * @param {(screen: Screen) => void} show
   */
  constructor(screens, show) {
    this.#screens = screens;
    this.#show = show;
    addEventListener("popstate", () => this.reopen());
    // A page restored from the back-forward cache has lost its socket.
    addEventListener("pageshow", (event) => event.persisted && this.reopen());
    whenErased(() => {
      this.reopen();
      toast(ERASING.doneElsewhere, ERASED_NOTICE_MS);
    });
  }

  /**
   * Opens a connection, lets `knock` take it into a room, and shows that room. If `knock` fails,
   * the current screen stays.
   * @param {(client: Client) => Promise<unknown>} knock
   */
  async enter(knock, { isNobody } = { isNobody: false }) {
    this.#entering?.close();
    const client = (this.#entering = isNobody ? new Client(SERVER) : myClient());
    const slow = setTimeout(() => banner(BOARD.connecting), PATIENCE_MS);
    try {
      await knock(client);
    } catch (error) {
      const wasOvertaken = client.connection === "closed" && !client.closeReason;
      client.close();
      // An erased guest's screen has been opened afresh already.
      if (wasOvertaken || client.closeReason?.why === "erased") return;
      if (client.closeReason && isPersonal(client.closeReason))
        return this.#fail(client.closeReason);
      banner("");
      throw error;
    } finally {
      clearTimeout(slow);
    }
    this.#entering = undefined;
    const isAtRoom = parseRoute(location.search).screen === "room";
    setAddress(queryOf(client), isAtRoom ? "replaceState" : "pushState");
    const signal = this.#endScreen();
    signal.addEventListener("abort", () => client.close());
    this.client = client;
    this.#follow(client, signal);
    this.#show(this.#screens.room(this, signal, client));
  }

  /** @param {string} code */
  visit(code) {
    return this.enter(async (client) => {
      const regret = await visit(client, code);
      if (regret) toast(regret);
      const waiting = search.get();
      if (waiting?.room === code) search.set({ ...waiting, room: client.room ?? "" });
    });
  }

  /** @param {{rules: RulesSpec, name: string}} wish */
  match(wish) {
    return this.enter(async (client) => {
      await client.match(wish);
      search.set({ ...wish, room: client.room ?? "", token: client.token ?? "" });
    });
  }

  /** @type {(query: string, how?: "pushState" | "replaceState") => void} */
  go(query, how = "pushState") {
    setAddress(query, how);
    this.reopen();
  }

  home() {
    this.go("");
  }

  /** Opens the screen that the URL names, from scratch. */
  reopen() {
    const signal = this.#endScreen();
    takeSecrets();
    if (offeredGuest.get() === credential()) offeredGuest.set(null);
    if (this.#credential !== credential()) refreshFollowed();
    this.#credential = credential();
    const screens = this.#screens;
    const offered = offeredGuest.get();
    if (offered) return this.#show(screens.arrival(this, signal, offered));
    const { screen = "home", id } = parseRoute(location.search);
    if (screen !== "room") search.set(null);
    switch (screen) {
      case "room":
        this.#show({ view: () => null });
        return void this.visit(id).catch((error) =>
          error.code === "no_such_room" ? this.#deadEnd(DEAD_ENDS.missing) : this.#fail(error),
        );
      case "game":
        return this.#showFetched(publicApi.game(id), screens.replay, DEAD_ENDS.unrecorded);
      case "player":
        return this.#showFetched(publicApi.player(id), screens.player, PLAYER.missing);
      default:
        return this.#show(screens[screen](this, signal, id));
    }
  }

  /**
   * @template Subject
   * @param {Promise<Subject>} fetching
   * @param {(navigation: Navigation, signal: AbortSignal, subject: Subject) => Screen} screen
   * @param {DeadEnd} missing
   */
  #showFetched(fetching, screen, missing) {
    const { signal } = this.#screen;
    this.#show({ view: () => null });
    fetching.then(
      (subject) => signal.aborted || this.#show(screen(this, signal, subject)),
      (error) => {
        if (signal.aborted) return;
        if (error.code === "not_found") this.#deadEnd(missing);
        else this.#fail(error);
      },
    );
  }

  #endScreen() {
    this.#entering?.close();
    this.client = null;
    this.#screen.abort();
    this.#screen = new AbortController();
    banner("");
    return this.#screen.signal;
  }

  /**
   * Keeps the address, the remembered seat and the banner true to the connection.
   * @param {Client} client
   * @param {AbortSignal} signal
   */
  #follow(client, signal) {
    let waiting = search.get()?.room === client.room ? search.get() : null;
    const remember = () => {
      const { room, seat, token, state } = client;
      setAddress(queryOf(client), "replaceState");
      if (!(room && seat && token)) return;
      waiting = waiting && state?.game === 0 ? { ...waiting, room, token } : null;
      search.set(waiting);
      const name = state?.seats.find((at) => at.seat === seat)?.name;
      if (!waiting) rememberSeat({ room, seat, token, name });
    };
    remember();
    client.on("joined", remember);
    client.on("event", ({ type }) => type === "started" && waiting && remember());
    client.on("change", () => {
      if (signal.aborted) return;
      const { connection, stalled, closeReason } = client;
      banner(connection === "reconnecting" ? BOARD.reconnecting : stalled ? BOARD.stalled : "");
      if (!closeReason) return;
      // Another device that takes the player's seat voids this one's token.
      const wasTakenOver =
        client.state && seatOf(client.state, client.player)?.seat === client.seat;
      if (waiting && closeReason.code !== 4001) this.reopen();
      else if (closeReason.code === "bad_token" && wasTakenOver && !isPersonal(closeReason))
        this.#deadEnd(DEAD_ENDS.displaced);
      else this.#fail(closeReason);
    });
  }

  /** @param {Problem} problem */
  #fail(problem) {
    const { banned, signedOut, elsewhere, expired, freed, failed } = DEAD_ENDS;
    if (problem.why === "banned") return this.#deadEnd(banned);
    if (blamesCredential(problem))
      return this.#deadEnd({ ...signedOut, detail: `${explain(problem)} ${signedOut.detail}` });
    /** @type {Record<string, DeadEnd>} */
    const known = {
      4001: elsewhere,
      4002: expired,
      no_such_room: expired,
      bad_token: freed,
    };
    this.#deadEnd(known[problem.code] ?? { ...failed, detail: explain(problem) });
  }

  /** @param {DeadEnd} words */
  #deadEnd(words) {
    this.#endScreen();
    this.#show(this.#screens.deadEnd(this, words));
  }
}
