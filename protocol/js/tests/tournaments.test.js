// Tests the tournament and rating routes through the `Api` class.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Server } from "../../../scripts/js/harness/server.js";
import { FRIDAY, people, playOut, roundOf } from "../../../scripts/js/harness/tournaments.js";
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

test("followTournament is sent only what has changed, and yields the whole tournament", async (t) => {
  const server = await Server.start(t);
  const everyone = await people(server, ["Ann", "Bo", "Cy"]);
  const [{ api }, bo, cy] = everyone;
  const { id } = await api.createTournament(FRIDAY);
  for (const person of everyone) await person.enter(id);
  await api.startTournament(id);
  const [game] = (await roundOf(api, id, 1)).games;
  await playOut(game, everyone);
  await roundOf(api, id, 2);

  const { fetch } = globalThis;
  let answer;
  t.mock.method(globalThis, "fetch", async (...request) => {
    const response = await fetch(...request);
    if (response.status === 200) answer = await response.clone().json();
    return response;
  });
  const whole = async () => (await fetch(`${server.url}/v1/tournaments/${id}`)).json();
  const following = api.followTournament(id);
  /** Checks the next value, and then spoils it. Returns the lists of which a part was sent. */
  async function next() {
    const { value } = await following.next();
    assert.deepEqual(value, await whole());
    value.standings.pop().name = "Spoilt";
    value.rounds[0].games[0].points.fill(9);
    value.rounds.pop().games[0].entrants.reverse();
    return ["people", "pairings", "results"].filter((list) => answer[list].some(Boolean));
  }
  assert.deepEqual(await next(), []);
  await api.correctResult(id, game.game_id, [0, 0]);
  assert.deepEqual(await next(), ["results"]);
  await api.renameEntrant(id, bo.player, "Bob");
  assert.deepEqual(await next(), ["people"]);
  await api.endTournament(id);
  await cy.api.erasePlayer(cy.player);
  await until(async () => !JSON.stringify(await whole()).includes(cy.player));
  assert.deepEqual(await next(), ["people"]);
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
