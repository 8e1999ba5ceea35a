// The npm package, packed and installed as a user would install it.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";

import { ROOT, Server } from "../../../scripts/js/harness/server.js";

const TOOLS = join(ROOT, "scripts/js/node_modules");

const TYPED_USE = `
import { Api, Client, RequestError, applyEvent, guestCredential } from "inarow";
import type { CloseReason, Connection, Credential, Snapshot } from "inarow";
import type { State } from "inarow/types";
import "inarow/board";

const credential: Credential = async () => guestCredential();
const client = new Client("http://127.0.0.1:8080", { WebSocket, credential });
const api = new Api("http://127.0.0.1:8080", { credential });
await api.hostRoom({ seats: [{ player: client.player }, { bot: "easy" }] }, { idempotencyKey: "1" });
for await (const { game, cursor } of api.feed()) console.log(game.players[0].name, cursor.length);
// @ts-expect-error
api.ban({ name: "Ann" });
await client.create({ rules: { preset: "gomoku" } });
const state: State | null = client.state;
const connection: [Connection, CloseReason | null] = [client.connection, client.closeReason];
client.on("event", (event) => state && applyEvent(state, event));
await client.ping().catch((error) => error instanceof RequestError && error.code === "stale");
await client.ping().catch((error) => error instanceof RequestError && error.why === "in_grace");
await client.choose(2).catch((error) => error instanceof RequestError && error.ban === "overline");
const file: string = await api.exportGame({ room: "7KQ2M9XD4T", game: 1 }, "sgf");
// @ts-expect-error
api.exportGame("id", "pgn");
const times: (number | null)[] = [client.turnLeft(), client.graceLeft(2)];
const board = document.createElement("inarow-board");
board.client = client;
board.addEventListener("inarow-moved", ({ detail }) => detail.row + detail.col);
const seats: number[] = [...state!.lineup, ...state!.reserved].map(({ seat }) => seat);
const { player }: { player: string } = await api.me();
const room: Snapshot["room"] = client.snapshot().room;
// @ts-expect-error
client.offer("peace");
// @ts-expect-error
client.on("event", (event) => event.type === "said" && event.row);
`;

test("the packed library installs, runs the manual's program and has types", async (t) => {
  const cwd = mkdtempSync(join(tmpdir(), "inarow-"));
  t.after(() => rmSync(cwd, { recursive: true }));
  const run = async (...[command, ...args]) => {
    const done = promisify(execFile)(command, args, { cwd });
    return (await done.catch((error) => assert.fail(error.message + error.stdout))).stdout;
  };
  writeFileSync(join(cwd, "package.json"), '{"type":"module"}');
  const tarball = (await run("npm", "pack", "--silent", join(ROOT, "protocol/js"))).trim();
  await run("npm", "install", "--offline", "--no-audit", `./${tarball}`, join(TOOLS, "ws"));
  assert.ok(!readdirSync(join(cwd, "node_modules/inarow")).includes("tests"));
  for (const name of ["LICENSE-APACHE", "LICENSE-MIT"]) {
    assert.deepEqual(
      readFileSync(join(cwd, "node_modules/inarow", name)),
      readFileSync(join(ROOT, name)),
    );
  }

  const server = await Server.start(t);
  const manual = readFileSync(join(ROOT, "docs/javascript.md"), "utf8");
  const [, program] = manual.match(/```js\n(.*?)```/s);
  writeFileSync(join(cwd, "play.js"), program.replace("http://127.0.0.1:8080", server.url));
  assert.match(await run(process.execPath, "play.js"), /^(won|drawn)\n$/);

  const onServer = 'console.log((await import("inarow/board")).InarowBoard.name)';
  assert.equal(await run(process.execPath, "--input-type=module", "-e", onServer), "InarowBoard\n");

  writeFileSync(join(cwd, "use.ts"), TYPED_USE);
  await run(
    process.execPath,
    join(TOOLS, "typescript/bin/tsc"),
    "--strict",
    "--noEmit",
    "--module",
    "nodenext",
    "use.ts",
  );
});

test("the package has the crates' version", () => {
  const { version } = JSON.parse(readFileSync(join(ROOT, "protocol/js/package.json"), "utf8"));
  assert.ok(readFileSync(join(ROOT, "Cargo.toml"), "utf8").includes(`\nversion = "${version}"\n`));
});
