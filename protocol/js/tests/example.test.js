// The site in `docs/examples`, run as a process of its own against the real server.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";

import { KEYS } from "../../../scripts/js/harness/keys.js";
import { ROOT, Server } from "../../../scripts/js/harness/server.js";
import { until, untilEqual } from "../../../scripts/js/harness/waiting.js";
import { Wire } from "../../../scripts/js/harness/wire.js";

test("the example site gets each result once, whichever side is killed or restored", async (t) => {
  const server = await Server.start(t, { ...KEYS, store: "inarow.db", "require-jwt": "true" });
  const wire = await Wire.to(t, server);
  const cwd = mkdtempSync(join(tmpdir(), "inarow-"));
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(join(ROOT, "protocol/js"), join(cwd, "node_modules/inarow"));
  cpSync(join(ROOT, "docs/examples/site.js"), join(cwd, "site.mjs"));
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

  async function sit(user, against) {
    const options = { method: "POST", redirect: "manual" };
    const response = await fetch(`${url}/?user=${user}&against=${against}`, options);
    const link = new URL(response.headers.get("location"));
    const client = server.client(wire, link.hash.replace("#jwt=", ""));
    await client.join({ room: link.searchParams.get("room") });
    return client;
  }
  /** Both press at once. Gives the first one's client, in a running game. */
  async function start(first, second) {
    const [client] = await Promise.all([sit(first, second), sit(second, first)]);
    await until(() => client.state.game === 1);
    return client;
  }
  const winners = () =>
    JSON.parse(readFileSync(join(cwd, "site.json"), "utf8")).results.map(({ winner }) => winner);

  await launch();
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
  assert.match(await (await fetch(url)).text(), /Cy won \(forfeit\)/);

  const restore = await server.frozen(() => server.backUp());
  await (await start("bo", "cy")).resign();
  await until(() => winners().length === 6);
  await kill();
  await restore();
  await launch();
  await (await start("ann", "bo")).resign();
  await untilEqual(winners, ["bo", "ann", "cy", "bo", "cy", "cy", "bo"]);
});
