// Runs the server as a child process, and stops the process when the test ends.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

import { Api, Client } from "../../../protocol/js/inarow.js";
import { KEYS } from "./keys.js";
import { WebSocket } from "./packages.js";
import { until } from "./waiting.js";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
const { CARGO_TARGET_DIR = "target", TEST_BUILD = "debug" } = process.env;
const BINARY = resolve(ROOT, CARGO_TARGET_DIR, TEST_BUILD, "inarow");

/** Removes what libfaketime leaves when its process is killed. A later process with that id would fail. */
function removeFaketimeFiles(pid) {
  for (const name of ["faketime_shm", "sem.faketime_sem"])
    rmSync(`/dev/shm/${name}_${pid}`, { force: true });
}

export class Server {
  port = 0;
  /** What the server has logged since it was last launched. */
  log = "";
  #test;
  #env;
  #binary;
  #directory = mkdtempSync(join(tmpdir(), "inarow-"));
  #process;

  /** Starts a server on a free port, in memory by default. `settings` maps flag names to values. */
  static async start(test, settings = {}, binary = BINARY) {
    const server = new Server(test, settings, binary);
    await server.launch();
    return server;
  }

  constructor(test, settings, binary = BINARY) {
    this.#binary = binary;
    const all = Object.entries({ listen: "127.0.0.1:0", store: "memory", ...settings });
    this.#env = Object.fromEntries(all.map(([name, value]) => [variableFor(name), value]));
    this.#test = test;
    test.after(async () => {
      await this.stop("SIGKILL");
      rmSync(this.#directory, { recursive: true });
    });
  }

  get url() {
    return `http://127.0.0.1:${this.port}`;
  }

  /** Starts the server process on a new port. Any `Wire` proxy then forwards to the new port. */
  async launch() {
    this.#process = spawn(this.#binary, ["serve"], { cwd: this.#directory, env: this.#env });
    this.log = "";
    this.#process.stderr.on("data", (text) => (this.log += text));
    const banner = await new Promise((resolve, reject) => {
      createInterface(this.#process.stdout).once("line", resolve);
      this.#process.once("error", reject);
      this.#process.once("close", () => reject(new Error(`the server did not start: ${this.log}`)));
    });
    this.port = Number(banner.split(":").at(-1));
  }

  async stop(signal) {
    this.port = 0;
    if (this.#process.kill(signal)) await once(this.#process, "exit");
    if (this.#env.LD_PRELOAD) removeFaketimeFiles(this.#process.pid);
  }

  /**
   * Sets the server's system clock `seconds` ahead, using libfaketime. The first call must come
   * before `launch`.
   * @param {number} seconds
   */
  setDateError(seconds) {
    const file = join(this.#directory, "faketime");
    writeFileSync(`${file}.new`, seconds < 0 ? `${seconds}` : `+${seconds}`);
    renameSync(`${file}.new`, file);
    const library = execFileSync("faketime", ["-m", "-f", "+0", "printenv", "LD_PRELOAD"]);
    Object.assign(this.#env, {
      LD_PRELOAD: library.toString().trim(),
      FAKETIME_TIMESTAMP_FILE: file,
      FAKETIME_NO_CACHE: "1",
      FAKETIME_DONT_FAKE_MONOTONIC: "1",
    });
  }

  /** Runs `meanwhile` with the process frozen, as on a machine that is suspended. */
  async frozen(meanwhile) {
    this.#process.kill("SIGSTOP");
    try {
      return await meanwhile();
    } finally {
      this.#process.kill("SIGCONT");
    }
  }

  /** Backs up an idle server's data. Returns a function that restarts the server from the backup. */
  backUp() {
    const copy = mkdtempSync(join(tmpdir(), "inarow-"));
    this.#test.after(() => rmSync(copy, { recursive: true }));
    cpSync(this.#directory, copy, { recursive: true });
    return async () => {
      await this.stop("SIGKILL");
      rmSync(this.#directory, { recursive: true });
      cpSync(copy, this.#directory, { recursive: true });
      await this.launch();
    };
  }

  /**
   * Returns a client that is closed when the test ends. The client connects to `via.url`, so `via`
   * can be this server, a `Wire` proxy or a `Tap`.
   */
  client(via = this, credential = undefined, options = {}) {
    const client = new Client(via.url, {
      ...options,
      credential,
      WebSocket: via.WebSocket ?? WebSocket,
    });
    this.#test.after(() => client.close());
    return client;
  }

  /** A client that authenticates with `credential`. */
  player(credential) {
    return this.client(this, credential);
  }

  /** An `Api` with the API key, for a server that was started with `KEYS`. */
  get host() {
    return new Api(this.url, { credential: KEYS["api-key"] });
  }

  /** Plays a hosted game in which seat 1 resigns. Returns the game's id once it is archived. */
  async archiveGame(request = {}) {
    const hosted = await this.host.hostRoom({
      seats: [{ name: "Ann" }, { name: "Bo" }],
      ...request,
    });
    const clients = hosted.seats.map(() => this.client());
    for (const [index, { token }] of hosted.seats.entries()) {
      await clients[index].resume({ room: hosted.room, token });
    }
    await clients[0].resign();
    for (const client of clients) client.close();
    return (await until(() => this.host.game(hosted.game_id))).id;
  }

  /** Starts a game, and returns both players' clients. The first client connects to `via.url`. */
  async game(rules = {}, via = this) {
    const [ann, bo] = [this.client(via), this.client()];
    await ann.create({ rules, name: "Ann" });
    await bo.join({ room: ann.room, name: "Bo" });
    await Promise.all([ann.ping(), bo.ping()]);
    return [ann, bo];
  }

  /** Reads one series of `/metrics`. */
  async metric(name) {
    const page = await (await fetch(`${this.url}/metrics`)).text();
    return Number(page.match(new RegExp(`^${name} (.*)$`, "m"))[1]);
  }

  /** Fetches the room's current `seq` and `state` from the server over HTTP. */
  async snapshot(room) {
    const { seq, state } = await (await fetch(`${this.url}/v1/rooms/${room}`)).json();
    return { seq, state };
  }

  /**
   * Joins `room` on a raw socket, and plays all of `cells` without waiting for replies.
   * The room's rules need `turns: "free"`, and the server needs `limits: "off"`.
   */
  async flood(room, cells) {
    const socket = new WebSocket(`ws://127.0.0.1:${this.port}/v1/ws`);
    await once(socket, "open");
    const moves = cells.map(([row, col]) => ({ type: "move", row, col }));
    for (const request of [{ type: "join", room, name: "Flood" }, ...moves, { type: "ping" }]) {
      socket.send(JSON.stringify(request));
    }
    await new Promise((resolve, reject) => {
      socket.on("close", (code) => reject(new Error(`the flood was closed with ${code}`)));
      socket.on("message", (data) => {
        const { type, message } = JSON.parse(data);
        if (type === "error") reject(new Error(message));
        if (type === "pong") resolve();
      });
    });
    socket.close();
  }
}

function variableFor(flag) {
  return `INAROW_${flag.toUpperCase().replaceAll("-", "_")}`;
}
