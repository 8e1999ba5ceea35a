// What `scripts/release` builds, installed and used outside the checkout.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, mkdtempSync, readFileSync, readdirSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative, resolve } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";

import { ROOT, Server } from "../../../scripts/js/harness/server.js";
import { TIMEOUT_MS } from "../../../scripts/js/harness/waiting.js";

async function run(options, command, ...args) {
  const done = promisify(execFile)(command, args, options);
  return (await done.catch((error) => assert.fail(error.message + error.stdout))).stdout.trim();
}

const inCheckout = run.bind(null, { cwd: ROOT });
const folder = resolve(ROOT, await inCheckout("scripts/release", "--profile", "release"));
const { packages } = JSON.parse(await inCheckout("cargo", "metadata", "--no-deps"));
const [{ version }] = packages;
const archive = `inarow-${version}-${await inCheckout("rustc", "--print", "host-tuple")}`;

/** Returns the paths of the files in a folder and its subfolders, relative to the folder. */
function filesIn(path) {
  const names = readdirSync(path, { recursive: true });
  return names.filter((name) => statSync(join(path, name)).isFile()).sort();
}

/** Returns every file that rustc read when it last compiled a crate's library or program. */
function inputsOf({ name, src_path }) {
  const deps = join(folder, "../deps");
  const lists = readdirSync(deps)
    .filter((file) => file.startsWith(`${name.replaceAll("-", "_")}-`) && file.endsWith(".d"))
    .map((file) => join(deps, file))
    .sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs)
    .map((file) => readFileSync(file, "utf8").match(/^.+(?=:$)/gm))
    .map((paths) => paths.map((path) => resolve(ROOT, path.replaceAll("\\ ", " "))));
  return lists.find((paths) => paths.includes(src_path));
}

test("the folder has the archive, every crate and the npm package, with their checksums", () => {
  const crates = packages.map(({ name }) => `${name}-${version}.crate`);
  const names = [`${archive}.tar.gz`, `inarow-${version}.tgz`, ...crates];
  assert.deepEqual(filesIn(folder), ["SHA256SUMS", ...names].sort());
  const sums = names.map((name) => {
    const bytes = readFileSync(join(folder, name));
    return `${createHash("sha256").update(bytes).digest("hex")} *${name}`;
  });
  const listed = readFileSync(join(folder, "SHA256SUMS"), "utf8").trim().split("\n");
  assert.deepEqual(listed.sort(), sums.sort());
});

test("each crate holds its licences, and every file that it compiles or embeds", async () => {
  for (const { name, manifest_path, targets } of packages) {
    const crate = `${name}-${version}`;
    const held = (await inCheckout("tar", "-tzf", join(folder, `${crate}.crate`))).split("\n");
    const needed = targets
      .filter(({ kind }) => kind.includes("lib") || kind.includes("bin"))
      .flatMap(inputsOf)
      .map((path) => relative(dirname(manifest_path), path))
      .concat("LICENSE-APACHE", "LICENSE-MIT", "README.md");
    const missing = needed.filter((path) => !held.includes(`${crate}/${path}`));
    assert.deepEqual({ name, missing }, { name, missing: [] });
  }
});

test("the archive and the npm package work away from the checkout", async (t) => {
  const cwd = mkdtempSync(join(tmpdir(), "inarow-"));
  t.after(() => rmSync(cwd, { recursive: true }));
  const outside = run.bind(null, { cwd, timeout: TIMEOUT_MS });
  await outside("tar", "-xzf", join(folder, `${archive}.tar.gz`));
  const deploy = filesIn(join(ROOT, "server/deploy")).map((name) => `deploy/${name}`);
  assert.deepEqual(
    filesIn(join(cwd, archive)),
    ["LICENSE-APACHE", "LICENSE-MIT", "README.md", ...deploy, "inarow", "inarow-loadtest"].sort(),
  );
  const server = await Server.start(t, { store: "inarow.db" }, join(cwd, archive, "inarow"));

  await t.test("two guests play a rated game, and get their ratings", async () => {
    const libraries = [`${folder}/inarow-${version}.tgz`, `${ROOT}/scripts/js/node_modules/ws`];
    await outside("npm", "install", "--prefix=.", "--offline", "--no-audit", ...libraries);
    cpSync(new URL("rated-game.js", import.meta.url), join(cwd, "rated-game.mjs"));
    assert.equal(await outside(process.execPath, "rated-game.mjs", server.url), "1662\n1338");
  });

  await t.test("the server has every file of the page and of the library", async () => {
    const [prefix] = (await (await fetch(server.url)).text()).match(/at\/[0-9a-f]+/);
    const pathsIn = (parent) => filesIn(join(ROOT, parent)).map((name) => `${parent}/${name}`);
    const page = pathsIn("server/web").filter((path) => !/\.(html|d\.ts)$/.test(path));
    const library = pathsIn("protocol/js").filter((path) => /(?<!\/tests\/.*)\.js$/.test(path));
    for (const path of [...page, ...library]) {
      const served = await (await fetch(`${server.url}/${prefix}/${path}`)).arrayBuffer();
      assert.ok(readFileSync(join(ROOT, path)).equals(Buffer.from(served)), path);
    }
  });

  await t.test("the load tester plays its games", async () => {
    const flags = "--rooms 2 --games 2 --rules tic-tac-toe --json report.json".split(" ");
    await outside(join(cwd, archive, "inarow-loadtest"), server.url, ...flags);
    assert.equal(JSON.parse(readFileSync(join(cwd, "report.json"))).games, 4);
  });
});
