// Shows the screen that matches the URL, once its code has loaded.

import { LOADING, PAGE } from "../text/general.js";
import { button } from "../ui/button.js";
import { banner, toast } from "../ui/notices.js";
import { once } from "../ui/once.js";
import { messageScreen } from "../ui/page.js";
import { withBanner } from "../ui/part.js";
import { restoreScroll, saveScroll } from "../ui/place.js";
import { redraw } from "../ui/redraw.js";
import { show } from "../ui/render.js";
import { renewLists } from "./live.js";
import { credential, onErased } from "./player.js";
import { parseRoute } from "./routes.js";
import { forgetTypedName, offeredGuest, storeUrlSecrets } from "./storage.js";

/** @import { Client } from "../../../protocol/js/inarow.js" */
/** @import { Part } from "../ui/part.js" */
/** @import { Screen } from "../ui/render.js" */

/**
 * Creates a screen, given the value of its parameter in the URL. Returns nothing if it shows one itself.
 * @typedef {(signal: AbortSignal, id: string) => Screen | void | Promise<Screen | void>} Opener
 */
/**
 * @typedef {object} RoomCode
 * @property {Opener} open
 * @property {(signal: AbortSignal, client: Client) => Screen} roomScreen
 * @property {(text: import("../text/general.js").ErrorText) => Screen} errorScreen
 */
/** @typedef {NonNullable<ReturnType<typeof parseRoute>["screen"]> | "transfer"} ScreenName */
/**
 * @typedef {Record<ScreenName, Part<{open: Opener}>> & {
 *   room: Part<RoomCode>, home: (signal: AbortSignal) => Screen,
 * }} Screens
 */

/** The key that all actions that enter a room pass to `once`, so that only one of them runs at a time. */
export const ENTER_ROOM = "entering";
/** How long to show the notice that the profile was erased, other than from this tab. */
const ERASED_NOTICE_MS = 10_000;

/** @param {Client} client */
export const roomQueryString = ({ room }) => (room ? `?room=${room}` : "");

/** @type {(query: string, how: "pushState" | "replaceState") => void} */
export function setUrl(query, how) {
  const url = new URL(`./${query}`, location.href);
  if (url.href === location.href) return;
  if (how === "pushState") saveScroll();
  history[how](null, "", url);
}

/** Returns the link to one of the page's screens that an event is on. @type {(event: Event) => HTMLAnchorElement | null} */
const linkOf = ({ target }) => (target instanceof Element ? target.closest("a[href^='./']") : null);

/** The router, which screens call to open another screen. */
class Navigation {
  /** @type {Client | null} The connection to the room on screen. */
  client = null;
  screens = /** @type {Screens} */ ({});
  /** Aborted to end the current screen's timers, listeners and connection. */
  #screenAbort = new AbortController();
  /** The player's credential when `reopen` last ran. */
  #credential = "";
  /** @type {string | null} The address of the replay on screen. */
  #replayQuery = null;
  /** @type {(() => void)[]} */
  #listeners = [];

  /** Aborted when the current screen closes. */
  get signal() {
    return this.#screenAbort.signal;
  }

  /** @param {() => void} listener Called when a screen is opened, and when the room on screen changes. */
  onChange(listener) {
    this.#listeners.push(listener);
  }

  notify() {
    for (const listener of this.#listeners) listener();
  }

  /** Starts loading the screen that a query string selects. @param {string} query */
  preload(query) {
    const { screen } = parseRoute(query);
    if (screen) this.screens[screen].preload();
  }

  start() {
    for (const name of ["pointerover", "focusin"])
      addEventListener(name, (event) => this.preload(linkOf(event)?.search ?? ""));
    addEventListener("click", (event) => {
      const link = linkOf(event);
      // With a modifier key, let the browser open the link in a new tab or window.
      if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
      once("link", () => this.go(link.search + link.hash))(event);
    });
    addEventListener("popstate", () => {
      // A review has the address of its room or replay, which stays open under it.
      const shown = this.client ? roomQueryString(this.client) : this.#replayQuery;
      if (location.search + location.hash === shown) return redraw();
      this.reopen();
      restoreScroll();
    });
    // Reopen a page that is restored from the back-forward cache, because its WebSocket has been closed.
    addEventListener("pageshow", (event) => event.persisted && this.reopen());
    onErased(() => {
      this.reopen();
      toast(PAGE.erasedElsewhere, ERASED_NOTICE_MS);
    });
    this.reopen();
  }

  /**
   * Loads the code that a press needs, and calls `action`, unless the player has left the screen meanwhile.
   * @template Code, Result
   * @param {Part<Code>} part
   * @param {(code: Code) => Result} action
   */
  async withCode(part, action) {
    const { signal } = this;
    const code = await part.loadForPress(signal);
    return signal.aborted ? undefined : action(code);
  }

  /** @type {(query: string, how?: "pushState" | "replaceState") => void} */
  go(query, how = "pushState") {
    // Navigating away declines any guest profile that a link from another device offered.
    offeredGuest.set(null);
    setUrl(query, how);
    this.reopen();
  }

  home() {
    this.go("");
  }

  /** Closes the current screen, and opens the screen that matches the URL. */
  reopen() {
    const signal = this.closeScreen();
    storeUrlSecrets();
    if (offeredGuest.get() === credential()) offeredGuest.set(null);
    if (this.#credential && this.#credential !== credential()) renewLists();
    this.#credential = credential();
    this.notify();
    const offered = offeredGuest.get();
    if (offered) return void this.#open("transfer", offered);
    const { screen, id } = parseRoute(location.search);
    if (screen === "game") this.#replayQuery = location.search;
    if (screen) this.#open(screen, id);
    else show(this.screens.home(signal));
  }

  /** @type {(name: ScreenName, id: string) => Promise<void>} */
  async #open(name, id) {
    const { signal } = this;
    /** @type {Part<{open: Opener}>} */
    const part = this.screens[name];
    show({ view: () => null });
    const code = part.code ?? (await withBanner(part.load(signal), signal).catch(() => null));
    if (signal.aborted) return;
    const screen = code ? await code.open(signal, id) : this.#notLoadedScreen();
    if (screen && !signal.aborted) show(screen);
  }

  #notLoadedScreen() {
    const retry = () => this.reopen();
    addEventListener("online", retry, { signal: this.signal });
    return messageScreen(
      () => ({ title: LOADING.screenFailed, detail: LOADING.failed }),
      () => button(PAGE.retry, retry, { classes: "primary" }),
    );
  }

  /** Closes the current screen, and returns the next one's signal. */
  closeScreen() {
    this.client = this.#replayQuery = null;
    this.#screenAbort.abort();
    this.#screenAbort = new AbortController();
    forgetTypedName();
    banner("");
    return this.#screenAbort.signal;
  }
}

export const navigation = new Navigation();
