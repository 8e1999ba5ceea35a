// Runs the example site from `docs/examples` as a child process, against the real server.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";

import { KEYS, jwt } from "../../../scripts/js/harness/keys.js";
import { ROOT, Server } from "../../../scripts/js/harness/server.js";
import { until, untilEqual } from "../../../scripts/js/harness/waiting.js";
import { Wire } from "../../../scripts/js/harness/wire.js";

/** Starts a server and the example site, which hosts games with the `preset` rules. */
async function setUp(t, preset = "four-in-a-row") {
  const server = await Server.start(t, { ...KEYS, store: "inarow.db", "require-jwt": "true" });
  const wire = await Wire.to(t, server);
  const cwd = mkdtempSync(join(tmpdir(), "inarow-"));
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(join(ROOT, "protocol/js"), join(cwd, "node_modules/inarow"));
  const source = readFileSync(join(ROOT, "docs/examples/site.js"), "utf8");
  writeFileSync(join(cwd, "site.mjs"), source.replace("four-in-a-row", preset));
  const env = {
    INAROW_API_KEY: KEYS["api-key"],
    INAROW_JWT_KEY: KEYS["jwt-key"],
    INAROW_URL: `${wire.url}/`,
    PORT: "0",
  };

  let site, url;
  async function launch() {
    site = spawn(process.execPath, ["site.mjs"], {
      cwd,
      env,
      stdio: ["ignore", "pipe", "inherit"],
    });
    url = await new Promise((resolve, reject) => {
      createInterface(site.stdout).once("line", resolve);
      site.once("exit", () => reject(new Error("the site did not start")));
    });
  }
  const kill = async () => site.kill("SIGKILL") && once(site, "exit");
  t.after(async () => {
    await kill();
    rmSync(cwd, { recursive: true });
  });

  async function takeSeat(user, against) {
    const options = { method: "POST", redirect: "manual" };
    const response = await fetch(`${url}/?user=${user}&against=${against}`, options);
    const link = new URL(response.headers.get("location"));
    const client = server.client(wire, link.hash.replace("#jwt=", ""));
    await client.join({ room: link.searchParams.get("room") });
    return client;
  }
  /** Both users request the game at once. Returns the first user's client once the game starts. */
  async function start(first, second) {
    const [client] = await Promise.all([takeSeat(first, second), takeSeat(second, first)]);
    await until(() => client.state.game === 1);
    return client;
  }
  const winners = () =>
    JSON.parse(readFileSync(join(cwd, "site.json"), "utf8")).results.map(({ winner }) => winner);
  const page = async () => (await fetch(url)).text();

  await launch();
  return { server, launch, kill, takeSeat, start, winners, page };
}

test("the example site gets each result once, whichever side is killed or restored", async (t) => {
  const { server, launch, kill, start, winners, page } = await setUp(t);
  await (await start("ann", "bo")).resign();
  await untilEqual(winners, ["bo"]);

  const losers = [await start("bo", "ann"), await start("ann", "cy"), await start("cy", "bo")];
  await kill();
  for (const loser of losers.slice(0, 2)) {
    await loser.resign();
    await until(() => server.host.game(loser.state.game_id));
  }
  await server.archiveGame();
  await launch();
  await untilEqual(winners, ["bo", "ann", "cy"]);

  await server.stop("SIGKILL");
  await until(() => losers[2].connection === "reconnecting");
  await server.launch();
  await losers[2].resign();
  await untilEqual(winners, ["bo", "ann", "cy", "bo"]);

  await kill();
  await launch();
  await (await start("bo", "cy")).resign();
  await untilEqual(winners, ["bo", "ann", "cy", "bo", "cy"]);
  assert.match(await page(), /Cy won \(forfeit\)/);

  const restore = await server.frozen(() => server.backUp());
  await (await start("bo", "cy")).resign();
  await until(() => winners().length === 6);
  await kill();
  await restore();
  await launch();
  await (await start("ann", "bo")).resign();
  await untilEqual(winners, ["bo", "ann", "cy", "bo", "cy", "cy", "bo"]);
});

test("the example site credits the winner of a swap2 game whose sides were swapped", async (t) => {
  const { takeSeat, winners } = await setUp(t, "gomoku-swap2");
  const [ann, bo] = [await takeSeat("ann", "bo"), await takeSeat("bo", "ann")];
  await until(() => ann.state.game === 1);
  for (const col of [0, 1, 2]) await ann.move({ row: 7, col });
  await until(() => bo.state.status.choose);
  await bo.choose(1);
  await ann.resign();
  assert.deepEqual([bo.seat, ann.state.status.winner], [2, 1]);
  await untilEqual(winners, ["bo"]);
});

test("the example site takes the new result of a game that a restore has reopened", async (t) => {
  const { server, start, winners } = await setUp(t);
  const ann = await start("ann", "bo");
  const restore = await server.frozen(() => server.backUp());
  await ann.resign();
  await untilEqual(winners, ["bo"]);
  await restore();
  const bo = server.player(jwt({ sub: "bo" }));
  await bo.join({ room: ann.room });
  await bo.resign();
  await untilEqual(winners, ["ann"]);
});
