// Tests the tournament and rating routes through the `Api` class.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Server } from "../../../scripts/js/harness/server.js";
import { FRIDAY, people, playOut } from "../../../scripts/js/harness/tournaments.js";
import { until } from "../../../scripts/js/harness/waiting.js";
import { Wire } from "../../../scripts/js/harness/wire.js";
import { Api } from "../inarow.js";

const idsOf = ({ tournaments }) => tournaments.map(({ id }) => id);

test("a rated tournament is created, entered, followed, played and exported", async (t) => {
  const server = await Server.start(t);
  const [ann, bo, cy] = await people(server, ["Ann", "Bo", "Cy"]);
  const rules = { ...FRIDAY.rules, rated: true };
  const { id } = await ann.api.createTournament({ ...FRIDAY, rules, public: true });
  await assert.rejects(ann.api.startTournament(id), { why: "too_few_entrants" });
  for (const person of [ann, bo, cy]) await person.enter(id);
  await cy.api.withdrawFromTournament(id, cy.player);
  await assert.rejects(bo.api.startTournament(id), { code: "not_allowed" });
  await ann.api.startTournament(id);

  const anyone = new Api(server.url);
  for await (const { state, rounds } of anyone.followTournament(id)) {
    if (state === "finished") break;
    if (rounds.length) await playOut(rounds[0].games[0], [ann, bo]);
  }
  const { standings } = await anyone.tournament(id);
  const [, loser] = standings;
  assert.deepEqual(
    standings.map(({ points }) => points),
    [1, 0],
  );
  assert.match(await anyone.exportTournament(id, "sgf"), /^\(;.*Ann/s);
  for (const [format, type] of [
    ["zip", /^application\/zip$/],
    ["xlsx", /spreadsheetml/],
  ]) {
    assert.match((await anyone.exportTournament(id, format)).type, type);
    await assert.rejects(anyone.exportTournament("0".repeat(24), format), { code: "not_found" });
  }
  assert.deepEqual(idsOf(await anyone.tournaments()), [id]);
  assert.deepEqual(idsOf(await bo.api.playerTournaments(bo.player)), [id]);
  assert.deepEqual(idsOf(await cy.api.playerTournaments(cy.player)), []);

  assert.equal((await anyone.pools()).pools[0].pool, "tic-tac-toe");
  assert.equal((await anyone.player(loser.player)).ratings["tic-tac-toe"].rating, 1338);
  assert.deepEqual(await anyone.leaderboard("tic-tac-toe"), { players: [] });
  await assert.rejects(anyone.leaderboard("nonsense"), { code: "not_found" });
  await assert.rejects(anyone.followTournament("nonsense").next(), { code: "not_found" });
});

test("followTournament polls at most twice a second, and ends with its signal", async (t) => {
  const server = await Server.start(t);
  const [ann] = await people(server, ["Ann"]);
  const { id } = await ann.api.createTournament(FRIDAY);
  const end = new AbortController();
  const following = ann.api.followTournament(id, { signal: end.signal });
  const began = performance.now();
  await following.next();
  for (const name of ["A", "B", "C"]) {
    await ann.api.enterTournament(id, ann.player, { name });
    assert.equal((await following.next()).value.standings[0].name, name);
  }
  assert.ok(performance.now() - began > 1490);
  const last = following.next();
  end.abort();
  assert.equal((await last).done, true);
});

test("followTournament continues after a restore lowers the version", async (t) => {
  const server = await Server.start(t, { store: "inarow.db" });
  const wire = await Wire.to(t, server);
  const [ann] = await people(server, ["Ann"]);
  const { id } = await ann.api.createTournament(FRIDAY);
  const restore = server.backUp();
  await ann.api.endTournament(id);

  const failures = [];
  const onRetry = ({ code }) => failures.push(code);
  const following = new Api(wire.url).followTournament(id, { onRetry });
  assert.equal((await following.next()).value.state, "finished");
  wire.isDown = true;
  await restore();
  const next = following.next();
  await until(() => failures.includes("disconnected"));
  wire.isDown = false;
  assert.equal((await next).value.state, "open");
});
