// Tests offline players, time limits, and games that end without a result.

import assert from "node:assert/strict";

import { Server } from "../../../scripts/js/harness/server.js";
import { until } from "../../../scripts/js/harness/waiting.js";
import { browserTest } from "./harness/browser.js";
import { againstClient, twoPlayers } from "./harness/tab.js";

const HOUR = 3_600_000;

const turnLimit = (tab) => tab.page.getByRole("timer", { name: "Time for this turn" });

/** Waits for the number of seconds that `element` shows to fall. */
async function countsDown(element) {
  const seconds = async () => Number((await element.textContent()).match(/(\d+) s/)[1]);
  const before = await until(seconds);
  await until(async () => (await seconds()) < before);
}

browserTest("a timed game waits for its creator, whose seat is kept", async (t, visit) => {
  const server = await Server.start(t);
  const ann = await visit(server.url);
  await ann.page.getByRole("combobox", { name: /^Clock/ }).selectOption("3+2");
  const link = await ann.invite("Ann");
  const storageState = await ann.page.context().storageState();
  await ann.page.context().close();

  const bo = await visit(link);
  await bo.lists(1, /Ann\s*offline/);
  await bo.says("Waiting for a player");
  await bo.join("Bo");
  await bo.says("Waiting for Ann");
  await bo.shows("Their seat is kept.");
  const cy = await visit(link);
  await cy.says("Waiting for Ann");
  for (const offered of [bo.button("Copy"), bo.button("Add computer"), cy.button("Join game")])
    assert.equal(await offered.count(), 0);
  await bo.press("Remove: Ann");
  await bo.alerts(/Ann has \d+ s more to come back/);

  const back = await visit(link, { storageState });
  await back.says("Your turn");
  await countsDown(turnLimit(back));
  assert.equal(await back.players.first().getByRole("timer").textContent(), "3:00");
  await back.play(0, 0);
  await bo.play(1, 1);
  await turnLimit(bo).waitFor({ state: "hidden" });
});

browserTest("a kept seat can be freed once its grace is over", async (t, visit) => {
  const server = await Server.start(t, { "away-grace": "0s" });
  const [ann, bo] = await againstClient(server, visit, { players: 3, wait_for_all: true });
  ann.close();
  await bo.press("Remove: Ann");
  await bo.lists(1, "Open seat");
});

browserTest("an agreed rematch says who it waits for", async (t, visit) => {
  const server = await Server.start(t);
  const [ann, bo] = await againstClient(server, visit, { wait_for_all: true });
  await ann.resign();
  await ann.offer("rematch");
  ann.close();
  await bo.lists(1, "offline");
  await bo.press("Accept");
  await bo.shows("The rematch is agreed. It starts when Ann is back.");
  await server.client().resume({ room: ann.room, token: ann.token });
  await bo.says("Your turn");
});

browserTest("an offline player's time to come back counts down to the claim", async (t, visit) => {
  const server = await Server.start(t, { "away-grace": "4s" });
  const [ann, bo] = await againstClient(server, visit, {});
  ann.close();
  const note = bo.page.getByText("Ann is offline, and has");
  await countsDown(note);
  await note.waitFor({ state: "hidden" });
  await bo.press("Claim: Ann");
  await bo.says("You win");
});

browserTest("a missed first turn calls the game off, for good", async (t, visit) => {
  const server = await Server.start(t);
  const [, bo] = await againstClient(server, visit, {
    clock: { initial_ms: HOUR, first_turn_ms: 500 },
  });
  await bo.says("Game called off");
  await bo.shows("Ann made no first move in time.");
  await bo.button("Rematch").waitFor();
  assert.equal(await bo.button("Undo").count(), 0);
});

browserTest("a draw at the server's limit, and a refusal, give their causes", async (t, visit) => {
  const server = await Server.start(t, { "max-marks": 2, "chat-burst": 1, "chat-rate": 1 });
  const [ann, bo] = await twoPlayers(visit, server.url);
  await ann.play(0, 0);
  await bo.play(1, 1);
  await ann.says("Draw");
  await ann.shows("The server could not take any more moves.");
  // The game ended on a move, so the players can still undo that move.
  await bo.press("Undo");
  await ann.press("Accept");
  await bo.says("Your turn");
  await until(async () => {
    await ann.say("again");
    return ann.page.getByRole("alert").filter({ hasText: "a lot of messages" }).count();
  });
});

browserTest("the turn's countdown recovers after the server was frozen", async (t, visit) => {
  const server = await Server.start(t);
  const clock = { initial_ms: HOUR, turn_ms: 100_000 };
  const [, bo] = await againstClient(server, visit, { clock });
  const seconds = async () => parseInt(await turnLimit(bo).textContent());
  const before = await seconds();
  await server.frozen(() => until(async () => (await seconds()) <= before - 6));
  await until(async () => (await seconds()) >= before - 3);
});
