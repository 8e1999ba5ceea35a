// Tests `--webhook` with the handler from the manual, which verifies with the `standardwebhooks` library.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";

import { KEYS, jwt } from "../../../scripts/js/harness/keys.js";
import { load } from "../../../scripts/js/harness/packages.js";
import { ROOT, Server } from "../../../scripts/js/harness/server.js";
import { until, untilEqual } from "../../../scripts/js/harness/waiting.js";

const { Webhook } = await load("standardwebhooks");

const SECRET = `whsec_${Buffer.from("a-webhook-secret-for-tests-01234").toString("base64")}`;

/** Builds the manual's handler, with a database that writes to `results`. */
function manualsHandler(results) {
  const manual = readFileSync(join(ROOT, "docs/hosting.md"), "utf8");
  const [, source] = manual.match(/^export (async function POST.*?^})$/ms);
  const db = {
    overwriteResult: (id, result) => results.set(id, result),
  };
  const process = { env: { INAROW_WEBHOOK_SECRET: SECRET } };
  return new Function("Webhook", "db", "process", `return ${source}`)(Webhook, db, process);
}

/** Starts a server and a site. Each function in `site.faults` answers one request in the handler's place. */
async function start(t, settings) {
  const site = { results: new Map(), requests: [], faults: [] };
  const handle = manualsHandler(site.results);
  const listener = createServer(async (request, response) => {
    const [body, headers] = [await text(request), request.headers];
    const fault = site.faults.shift();
    const handled = () => handle(new Request("http://site/", { method: "POST", headers, body }));
    const status = fault
      ? null
      : await handled().then(
          ({ status }) => status,
          () => 500,
        );
    site.requests.push({ id: headers["webhook-id"], status, ...JSON.parse(body) });
    if (fault) fault(response);
    else response.writeHead(status).end();
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  t.after(() => listener.close().closeAllConnections());
  const webhook = `http://127.0.0.1:${listener.address().port}/results?token=hunter2`;
  const all = { ...KEYS, store: "inarow.db", webhook, "webhook-secret": SECRET, ...settings };
  const games = () => site.requests.map(({ data }) => data.id);
  return { server: await Server.start(t, all), site, games };
}

const hang = () => {};

test("the manual's handler gets each record of the feed, in order", async (t) => {
  const { server, site } = await start(t);
  const seats = [{ player: "ann", name: "Ånn “語”" }, { player: "bo" }];
  const id = await server.archiveGame({ seats, tag: "match-1" });
  await Promise.all([1, 2, 3, 4].map(() => server.archiveGame()));
  await until(() => site.requests.length === 5);

  const headers = { authorization: `Bearer ${KEYS["api-key"]}` };
  const { games } = await (await fetch(`${server.url}/v1/games`, { headers })).json();
  const payload = (data) => ["game.ended", new Date(data.ended_at).toISOString(), data];
  assert.deepEqual(
    site.requests.map(({ type, timestamp, data }) => [type, timestamp, data]),
    games.map(payload),
  );
  assert.equal(new Set(site.requests.map(({ id }) => id)).size, 5);
  const scores = [
    { player: "ann", score: 0 },
    { player: "bo", score: 1 },
  ];
  assert.deepEqual(site.results.get(id), { match: "match-1", scores, replaces: undefined });
});

test("a record is posted until it gets 2xx, through failures and kills, and then no more", async (t) => {
  const { server, site, games } = await start(t);
  const first = await server.archiveGame();
  await until(() => site.results.has(first));
  site.faults.push(
    (response) => response.writeHead(307, { location: "/elsewhere" }).end(),
    hang,
    (response) => response.destroy(),
    hang,
  );
  const second = await server.archiveGame();
  await untilEqual(games, [first, second, second]);
  // The handler hangs, which holds up no game.
  const third = await server.archiveGame();
  assert.ok((await server.metric("inarow_webhook_lag_seconds")) >= 1);
  assert.match(server.log, /cannot post a game .* answered 307/);
  assert.doesNotMatch(server.log, /hunter2|whsec/);

  await server.stop("SIGKILL");
  await server.launch();
  await until(() => site.faults.length === 0);
  await server.stop("SIGTERM");
  await server.launch();
  await untilEqual(games, [first, second, second, second, second, second, third]);
  assert.equal(new Set(site.requests.slice(1, -1).map(({ id }) => id)).size, 1);
  assert.deepEqual([...site.results.keys()], [first, second, third]);
  await untilEqual(() => server.metric("inarow_webhook_lag_seconds"), 0);
});

test("a long game is posted without its moves, so that a handler's limit on size takes it", async (t) => {
  const { server, site } = await start(t, { limits: "off" });
  const ann = server.player(jwt({ sub: "ann" }));
  await ann.create({ rules: { size: 1_000_000, turns: "free" } });
  const cells = Array.from({ length: 2001 }, (_, index) => [999_999, 2 * index]);
  await server.flood(ann.room, cells);
  await ann.resign();
  const { data } = await until(() => site.requests[0]);
  assert.deepEqual([data.moves, data.move_count], [null, 2001]);
});

test("a handler with another secret takes nothing", async (t) => {
  const { server, site } = await start(t, { "webhook-secret": "ab".repeat(32) });
  await server.archiveGame();
  await until(() => site.requests.length > 0);
  assert.deepEqual([site.requests[0].status, site.results.size], [500, 0]);
});

test("a player who is erased while the handler fails is left out of the next try", async (t) => {
  const { server, site } = await start(t);
  let held;
  site.faults.push((response) => (held = response));
  const id = await server.archiveGame({
    seats: [{ player: "ann", name: "Ann" }, { player: "bo" }],
  });
  await until(() => held);
  await server.host.erasePlayer("ann");
  held.writeHead(503).end();
  await until(() => site.results.has(id));
  assert.doesNotMatch(JSON.stringify(site.requests.at(-1)), /"ann"/i);
});

test("a game that ends another way after a restore is posted under another id", async (t) => {
  const { server, site } = await start(t);
  const { room, game_id, seats } = await server.host.hostRoom({
    seats: [{ name: "Ann" }, { name: "Bo" }],
  });
  const sit = async () => {
    const clients = seats.map(() => server.client());
    for (const [index, { token }] of seats.entries()) await clients[index].resume({ room, token });
    return clients;
  };
  const scores = () => site.results.get(game_id).scores.map(({ score }) => score);
  const [ann] = await sit();
  const restore = await server.frozen(() => server.backUp());
  await ann.resign();
  await untilEqual(scores, [0, 1]);
  await restore();
  await (await sit())[1].resign();
  await untilEqual(scores, [1, 0]);
  assert.notEqual(site.requests[0].id, site.requests[1].id);
});
