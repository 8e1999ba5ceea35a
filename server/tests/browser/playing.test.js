// Whole games, from the home screen to the result.

import assert from "node:assert/strict";
import { text } from "node:stream/consumers";

import { Server } from "../../../scripts/js/harness/server.js";
import { until, untilEqual } from "../../../scripts/js/harness/waiting.js";
import { browserTest } from "./harness/browser.js";
import { playTopRow, twoPlayers } from "./harness/tab.js";

browserTest("two people play by invite link, and then a rematch", async (t, visit) => {
  const server = await Server.start(t);
  const [ann, bo] = await twoPlayers(visit, server.url);
  await bo.says("Ann to move");
  await until(async () => (await ann.page.title()).includes("Your turn"));
  await bo.pick(2, 2);
  await bo.alerts("not your turn");

  await playTopRow(ann, bo);
  await ann.says("You win");
  await bo.says("Ann wins");

  await ann.press("Rematch");
  await bo.press("Accept");
  await bo.says("Your turn");
  await bo.press("Resign");
  await bo.answer("Resign");
  await ann.shows("Bo resigned.");
  await ann.page.reload();
  const score = () => ann.players.getByRole("img").allTextContents();
  await untilEqual(score, ["2", "0"]);
});

browserTest("four people play in two teams", async (t, visit) => {
  const server = await Server.start(t);
  const ann = await visit(server.url);
  await ann.choose("Custom", { Rows: 5, Columns: 5, Players: 4 });
  const select = (name, label) => ann.page.getByRole("combobox", { name }).selectOption({ label });
  await select("Teams", "2 teams");
  await select("Player 2", "Team 1");
  await select("Player 4", "Team 1");
  await ann.press("Invite friends");
  await ann.alerts("Team 2 has no players.");
  await select("Player 2", "Team 2");
  await select("Player 4", "Team 2");
  const link = await ann.invite("Ann");
  const tabs = [ann];
  for (const name of ["Bo", "Cy", "Di"]) {
    tabs.push(await visit(link));
    await tabs.at(-1).join(name);
  }
  await ann.lists(3, /team 1/i);
  await ann.lists(4, /team 2/i);

  const cells = [
    [0, 0],
    [4, 0],
    [0, 1],
    [4, 1],
    [0, 2],
  ];
  for (const [index, [row, col]] of cells.entries())
    await tabs[index % 4].play(row, col, { rows: 5 });
  for (const [index, tab] of tabs.entries())
    await tab.says(index % 2 ? "Team 1 wins" : "Your team wins");
});

browserTest("a move is taken back only with consent", async (t, visit) => {
  const server = await Server.start(t);
  const [ann, bo] = await twoPlayers(visit, server.url);
  await ann.play(1, 1);
  await ann.press("Undo");
  await bo.press("Decline");
  await ann.alerts("Bo declined the undo.");
  await ann.press("Undo");
  await ann.press("Withdraw");
  await bo.alerts("Ann withdrew the undo offer.");

  await bo.play(2, 2);
  await bo.page.mouse.move(0, 0);
  const before = await bo.settledPicture();
  await ann.press("Undo");
  await bo.shows("Ann asks to take back 2 marks.");
  await until(async () => (await bo.picture()) !== before);
  await bo.press("Accept");
  await ann.play(0, 0);
  await bo.play(1, 1);
  await untilEqual(
    async () => (await server.snapshot(ann.room)).state.moves,
    [
      [1, 0, 0],
      [2, 1, 1],
    ],
  );
});

browserTest("a finger plays four in a row against the computer on a phone", async (t, visit) => {
  const server = await Server.start(t);
  const ann = await visit(server.url, { viewport: { width: 360, height: 640 }, hasTouch: true });
  const overflow = () => ann.page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
  await ann.choose("Four in a row");
  assert.equal(await overflow(), 0);
  await ann.press("Play the computer");
  await ann.says("Your turn");
  await ann.pick(0, 2, { rows: 6, cols: 7, how: "tap" });
  await ann.announces("played c1.");
  await ann.announces("bot played");
  await ann.says("Your turn");
  assert.equal(await overflow(), 0);
});

browserTest("a quick match pairs strangers, with a clock", async (t, visit) => {
  const server = await Server.start(t);
  const [ann, bo] = [await visit(server.url), await visit(server.url)];
  await ann.press("Quick match");
  await ann.says("Looking for a match");
  await bo.press("Quick match");
  await ann.play(1, 1);
  await bo.play(0, 0);
  const clock = bo.players.first().getByRole("timer");
  const before = await clock.textContent();
  await until(async () => (await clock.textContent()) !== before);
});

browserTest("a game is found in the lobby, and watched by its code", async (t, visit) => {
  const server = await Server.start(t);
  const host = server.client();
  await host.create({ name: "Ann", public: true });
  const [bo, cy] = [await visit(server.url), await visit(server.url)];
  await bo.press("Join: Ann");
  await bo.says("Ann to move");

  await cy.field("Have a code").fill("nonsense");
  await cy.press("Go");
  await cy.alerts("no game with that code");
  await cy.field("Have a code").fill(host.room.toLowerCase().replace(/.{5}/, "$&–"));
  await cy.press("Go");
  await cy.says("Ann to move");
  for (const stray of [".", "),"]) {
    await cy.page.goto(`${server.url}/?room=${host.room}${stray}`);
    await cy.says("Ann to move");
    assert.equal(cy.room, host.room);
  }
});

browserTest("a mistake in the rules is explained at its field", async (t, visit) => {
  const ann = await visit((await Server.start(t)).url);
  await ann.choose("Custom", { "Line to win": 9 });
  await ann.press("Invite friends");
  await ann.alerts("Line to win");
  assert.equal(await ann.field("Line to win").getAttribute("aria-invalid"), "true");
});

browserTest("a finished game can be stepped through and downloaded", async (t, visit) => {
  const server = await Server.start(t);
  const [ann, bo] = await twoPlayers(visit, server.url, { reducedMotion: "reduce" });
  await playTopRow(ann, bo);
  await bo.says("Ann wins");
  await bo.press("Previous move");
  await bo.announces("Move 4: Bo, b2");
  const fourth = await bo.picture();
  await bo.page.keyboard.press("Home");
  await bo.announces("Empty board");
  await until(async () => (await bo.picture()) !== fourth);
  await bo.press("Next move");
  await bo.announces("Move 1: Ann, a3");

  const download = bo.page.waitForEvent("download");
  await bo.press("Settings");
  await bo.page.getByRole("link", { name: "Download history" }).click();
  const lines = (await text(await (await download).createReadStream())).trim().split("\n");
  assert.equal(lines.filter((line) => JSON.parse(line).type === "moved").length, 5);
});

browserTest("markup in names and chat stays text", async (t, visit) => {
  const server = await Server.start(t);
  const name = "<img src=x onerror=alert(1)>";
  const line = '<script>alert(1)</script><a href="x">&amp;</a>';
  const ann = await visit(server.url);
  await ann.field("Show my game in the lobby").check();
  await ann.invite(name);
  await ann.say(line);

  const bo = await visit(server.url);
  const lobby = bo.page.getByRole("region", { name: "Open seats" });
  await lobby.getByText(name).waitFor();
  await lobby.getByRole("button", { name: /^Join/ }).click();
  await bo.says(`${name} to move`);
  for (const tab of [ann, bo]) {
    await tab.lists(1, name);
    await tab.page.getByRole("log").getByText(line).waitFor();
    assert.equal(await tab.page.locator("[src=x], [href=x], body script").count(), 0);
  }
});
