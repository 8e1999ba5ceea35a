// The parts of the page that load, with their styles, when they are first needed.
//
// A browser never fetches a module again after a failure, and a server that has been upgraded no longer has
// this tab's files. A reload mends both, and the page's state is in its address and in storage. So a part
// that fails to load reloads the page, if the server answers and the player is still waiting for the part.

import { httpBaseUrl } from "../../../protocol/js/address.js";
import { RequestError } from "../../../protocol/js/error.js";
import { probe } from "../../../protocol/js/http-probe.js";
import { LOADING } from "../text/general.js";
import { banner, toast } from "./notices.js";
import { placeOf, savePlace } from "./place.js";
import { redraw } from "./redraw.js";

const SLOW_LOAD_MS = 700;
const NOTICE_MS = 8000;
/** The least time between reloads with no press, so that they cannot come in a rush. */
const RELOAD_INTERVAL_MS = 20_000;

/** @type {"for a press" | "by itself" | null} Why a part has just reloaded the page. */
let reloadCause = placeOf("reloaded", null);
/** @type {Part<unknown> | undefined} */
let sharedPart;
let isReloadSafe = true;
/** @type {Map<string, Promise<unknown>>} */
const styleSheets = new Map();

if (reloadCause) savePlace("reloaded", null);
setTimeout(() => (reloadCause = null), RELOAD_INTERVAL_MS);
addEventListener("click", forgetReload, { capture: true });

function forgetReload() {
  if (reloadCause === "for a press") toast("");
  reloadCause = null;
}

/** Call this when something is held only in memory, which a reload would lose. */
export function preventReloads() {
  isReloadSafe = false;
}

/** A part did not load, and may load at the next attempt. */
export class LoadError extends RequestError {
  constructor() {
    super({ code: "disconnected", message: LOADING.failed });
  }
}

const isServerUp = async () => Boolean((await probe(httpBaseUrl(".")))?.isUp);

/** @param {string} path From the page's own folder. */
function loadStyleSheet(path) {
  const href = new URL(`../${path}`, import.meta.url).href;
  const load = () =>
    new Promise((onload, onerror) => {
      const link = { rel: "stylesheet", href, onload, onerror };
      document.head.append(Object.assign(document.createElement("link"), link));
    });
  if (!styleSheets.has(path)) styleSheets.set(path, load());
  return styleSheets.get(path);
}

/** @param {Part<unknown>} part A part that loads with any other. */
export function loadWithEveryPart(part) {
  sharedPart = part;
}

/** Asks the player to repeat a press that the page's reload has cut short, if there was one. */
export function explainReload() {
  if (reloadCause === "for a press") toast(LOADING.reloaded, NOTICE_MS);
}

/**
 * Shows a banner if loading is slow, for as long as the screen that waits for it is open.
 * @template Code
 * @param {Promise<Code>} loading
 * @param {AbortSignal} signal
 */
export function withBanner(loading, signal) {
  let isShown = false;
  const timer = setTimeout(() => {
    isShown = !signal.aborted;
    if (isShown) banner(LOADING.slow);
  }, SLOW_LOAD_MS);
  return loading.finally(() => {
    clearTimeout(timer);
    if (isShown && !signal.aborted) banner("");
  });
}

/** @template Code */
export class Part {
  /** @type {Code | undefined} Undefined until the part has loaded. */
  code;
  #importCode;
  #styles;
  /** @type {Promise<Code> | undefined} */
  #loading;

  /**
   * @param {() => Promise<Code>} importCode
   * @param {string[]} [styles] Paths from the page's own folder.
   */
  constructor(importCode, styles = []) {
    this.#importCode = importCode;
    this.#styles = styles;
  }

  /** Starts loading a part that is likely to be needed. A failure waits until it is. */
  preload() {
    this.#fetch().catch(() => {});
  }

  /**
   * Returns the part's code, reloads the page, or throws a `LoadError`.
   * @param {AbortSignal | null} signal That of the screen that needs the part, or null if every screen does.
   * @returns {Promise<Code>}
   */
  async load(signal, { isForPress = false } = {}) {
    try {
      return await this.#fetch();
    } catch (cause) {
      console.warn(cause);
      const mayReload = isReloadSafe && !reloadCause && (await isServerUp());
      if (!mayReload || signal?.aborted) throw new LoadError();
      savePlace("reloaded", isForPress ? "for a press" : "by itself");
      location.reload();
      return new Promise(() => {});
    }
  }

  /** @param {AbortSignal} signal */
  loadForPress(signal) {
    return withBanner(this.load(signal, { isForPress: true }), signal);
  }

  /** @returns {Promise<Code>} */
  async #fetch() {
    // A browser that is offline may still reach a server on its own machine.
    if (!this.#loading && !navigator.onLine && !(await isServerUp())) throw new LoadError();
    return (this.#loading ??= this.#fetchFiles());
  }

  async #fetchFiles() {
    const [code] = await Promise.all([
      this.#importCode(),
      sharedPart && sharedPart !== this && sharedPart.#fetch(),
      ...this.#styles.map(loadStyleSheet),
    ]);
    redraw();
    return (this.code = code);
  }
}
