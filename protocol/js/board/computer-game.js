// A game against the computer, from the attributes `rules` and `bot`. The board shows a preview until the
// first move, so a visitor who never plays costs the server no room and no socket.

import { RequestError } from "../error.js";
import { Connection } from "./connection.js";
import { Controller } from "./controller.js";
import { BOT_NAMES } from "./names.js";
import { Preview, completeRules } from "./preview.js";
import { SeatStore } from "./seat-store.js";

/** @import { InarowBoard } from "../board.js" */
/** @import { Client } from "../client.js" */
/** @import { BotLevel, RulesSpec } from "../types.js" */
/** @import { BoardDom } from "./dom.js" */

/** @type {SeatStore<{room: string, token: string}>} Each tab has its own, so that two do not fight over a seat. */
const seats = new SeatStore("sessionStorage", "inarow-board:computer");
/** @type {Map<string, Element>} The board that is using each name in `seats`. */
const users = new Map();

/** Reads a preset's name, or JSON. @param {string} text */
const parseRules = (text) =>
  /^[{[]/.test(text) ? JSON.parse(text) : { preset: text.toLowerCase().replace(/[\s_]+/g, "-") };

/** @param {RequestError} error */
const isAboutRules = ({ code }) => code === "bad_rules" || code === "bad_request";

/**
 * Returns a name that no other board in the page has, and that the same board gets after a reload.
 * @type {(element: Element, game: unknown[]) => string}
 */
function claimName(element, game) {
  let name = JSON.stringify(game);
  // A board that this one replaces may not have closed yet.
  while (users.get(name)?.isConnected) name += "+";
  users.set(name, element);
  return name;
}

export class ComputerGame extends Connection {
  controller;
  #preview = new Preview((cell) => this.#playFirstMove(cell));
  /** @type {Promise<Client> | null} */
  #opening = null;
  /** @type {Client | null} A client that is on its way into a room. */
  #arriving = null;
  /** @type {RulesSpec} */
  #rules = {};
  #level;
  #storedAs;
  #dom;

  /**
   * @param {BoardDom} dom
   * @param {InarowBoard} element
   * @param {() => void} restart Replaces this object with a new one.
   */
  constructor(dom, element, restart) {
    super(dom, element);
    const rules = dom.attribute("rules") ?? "{}";
    this.#dom = dom;
    // React 18 writes an attribute that has no value as "true".
    const level = dom.attribute("bot")?.toLowerCase() ?? "true";
    this.#level = /** @type {BotLevel} */ (level === "true" ? "medium" : level);
    this.#storedAs = claimName(element, [dom.attribute("server"), element.id, rules, this.#level]);
    this.controller = new Controller(/** @type {any} */ (this.#preview), dom, element);
    try {
      this.#rules = parseRules(rules);
    } catch (error) {
      this.controller.fail({ code: "bad_rules", reason: /** @type {Error} */ (error).message });
      return;
    }
    if (!Object.hasOwn(BOT_NAMES, this.#level)) {
      this.controller.fail({ code: "bad_bot" });
      return;
    }
    this.controller.newGame = async () => {
      seats.set(this.#storedAs, null);
      await this.client?.leave().catch(() => {});
      restart();
    };
    this.entered = this.#begin().catch((error) => this.#fail(error));
  }

  close() {
    super.close();
    this.#arriving?.close();
    if (users.get(this.#storedAs) === this.#dom.element) users.delete(this.#storedAs);
  }

  /** @param {unknown} error */
  #fail(error) {
    if (!(error instanceof RequestError)) throw error;
    if (!isAboutRules(error)) return this.controller.fail(error);
    this.controller.newGame = null;
    this.controller.fail({ code: "bad_rules", reason: error.message });
  }

  async #begin() {
    if (await this.#resume()) return;
    const info = await this.fetchInfo().catch(() => null);
    if (this.isClosed) return;
    const rules = info && completeRules(this.#rules, info);
    // With nothing to preview, the server opens the room or says what is wrong.
    if (!rules) return this.#openRoom();
    this.#preview.load(rules, this.#level, () => this.#dom.attribute("name"));
    this.controller.show();
  }

  /** Returns to this tab's game. Returns false if there is none, or it is another player's. */
  async #resume() {
    const stored = seats.get(this.#storedAs);
    if (!stored || this.isClosed) return false;
    const resume = async (/** @type {Client} */ client) => {
      await this.persist(client, () => client.resume(stored));
      const owner = client.state?.seats.find(({ seat }) => seat === client.seat)?.player;
      if (owner && owner !== (client.player ?? this.claimedPlayer))
        throw new RequestError({ code: "bad_token", message: "the seat is another player's" });
    };
    return this.#enter(resume).catch(() => false);
  }

  #openRoom() {
    return this.#enter(async (client) => {
      const { seat } = this.#preview;
      await this.withName((name) => client.create({ rules: this.#rules, name, seat }));
      const { room, token, state } = client;
      if (!room || !token || !state) return;
      for (let count = 1; count < state.rules.players; count++) await client.addBot(this.#level);
      seats.set(this.#storedAs, { room, token });
    });
  }

  /** Opens a client, and shows it once `request` has put it in a game. @param {(client: Client) => Promise<void>} request */
  async #enter(request) {
    const client = this.openClient();
    this.#arriving = client;
    await request(client).catch((error) => {
      client.close();
      // The reason for closing says more than a request that the closing cut off.
      throw Object.assign(error, client.closeReason);
    });
    this.client = client;
    if (!this.isClosed) this.controller.follow(client);
    return client;
  }

  /** @type {Client["move"]} */
  async #playFirstMove(cell) {
    // Where a turn has several marks, the next may be pressed while the room is opening.
    const opening = (this.#opening ??= this.#openRoom());
    this.entered = opening.catch(() => (this.#opening = null));
    const client = await opening.catch((error) => {
      if (!isAboutRules(error)) throw error;
      this.#fail(error);
    });
    await client?.move(cell);
  }
}
