// Finding an opponent: Quick match, and the list of people who are waiting.

import assert from "node:assert/strict";

import { Client, guestCredential } from "../../../protocol/js/inarow.js";
import { WebSocket } from "../../../scripts/js/harness/packages.js";
import { Server } from "../../../scripts/js/harness/server.js";
import { people } from "../../../scripts/js/harness/tournaments.js";
import { untilEqual } from "../../../scripts/js/harness/waiting.js";
import { Wire } from "../../../scripts/js/harness/wire.js";
import { OUTAGE, browserTest } from "./harness/browser.js";
import { rowsIn, seekOn } from "./harness/lists.js";
import { middleOf } from "./harness/tab.js";
import { NARROW, assertAccessible, link, visitAs } from "./harness/tournaments.js";

const OPEN_SEATS = "Open seats";

const searchBar = (tab) => tab.page.getByRole("complementary", { name: "Looking for a match" });

browserTest(
  "a search lasts through a reload and other screens, and meets a program",
  async (t, visit) => {
    const server = await Server.start(t);
    const { quick_rules } = await (await fetch(`${server.url}/v1/info`)).json();
    const program = new Client(server.url, { WebSocket, program: true });
    t.after(() => program.close());
    await program.match({ rules: quick_rules.gomoku, name: "Rapfi" });

    const ann = await visit(server.url, NARROW);
    await ann.press("Quick match");
    await seekOn(server, 3);
    await searchBar(ann).getByText("Tic-tac-toe").waitFor();
    await ann.page.reload();
    await ann.says("Looking for a match");
    await untilEqual(() => rowsIn(ann, OPEN_SEATS), ["Rapfi|Program|Gomoku · 5 min + 3 s|Join"]);
    await assertAccessible(ann);

    await ann.press("Play the computer meanwhile");
    await ann.play(1, 1);
    await searchBar(ann).waitFor();
    await ann.recordTones();
    await program.leave();
    await program.match({ rules: quick_rules["tic-tac-toe"], name: "Rapfi" });
    await ann.lists(2, "Rapfi");
    assert.match(await ann.tones(), /523 784/);
    assert.equal(await searchBar(ann).count(), 0);
    await ann.page.reload();
    await ann.lists(1, "you");
    assert.equal(ann.room, program.room);
  },
);

browserTest(
  "a search survives a lost race and an absent opponent, and ends offline",
  async (t, visit) => {
    const server = await Server.start(t);
    const wire = await Wire.to(t, server);
    const [bo, cy] = [server.client(), server.client()];
    await bo.match({ rules: { preset: "gomoku" }, name: "Bo" });
    const ann = await visit("about:blank", { ...NARROW, ...OUTAGE });
    let isLobbyStale = false;
    await ann.page.routeWebSocket(/v1\/ws/, (near) => {
      const far = near.connectToServer();
      far.onMessage((text) => (isLobbyStale && "rooms" in JSON.parse(text)) || near.send(text));
    });
    await ann.page.goto(wire.url);
    await ann.button("Join: Bo").waitFor();
    await ann.press("Quick match");
    await seekOn(server, 3);

    isLobbyStale = true;
    await server.client().join({ room: bo.room });
    await ann.press("Join: Bo");
    await ann.alerts("that seat has just gone");
    await searchBar(ann).getByText("Tic-tac-toe").waitFor();
    isLobbyStale = false;

    // Cy opens, and nothing below needs to happen before that turn runs out.
    await cy.match({
      rules: { preset: "connect6", clock: { initial_ms: 60_000, first_turn_ms: 500 } },
      name: "Cy",
    });
    await ann.press("Join: Cy");
    await ann.alerts("Your opponent never moved");
    const { room } = await seekOn(server, 6);
    await searchBar(ann).getByText("Connect6").waitFor();

    await ann.press(link(ann, "Home"));
    wire.allow({ up: 0, down: 0 });
    await ann.press("Cancel");
    await searchBar(ann).waitFor({ state: "hidden" });
    wire.allow({});
    await untilEqual(async () => (await server.snapshot(room)).state.seats, []);
    const stored = await ann.page.evaluate(() => JSON.stringify([localStorage, sessionStorage]));
    assert.ok(!stored.includes(room), stored);
    await ann.page.goBack();
    await ann.says("Game called off");
  },
);

browserTest("a search ends before a join, on Cancel, and with its profile", async (t, visit) => {
  const server = await Server.start(t);
  const ann = await visit(`${server.url}/?leaderboard`);
  await ann.press(link(ann, "inarow"));
  async function search() {
    await ann.press("Quick match");
    const { room } = await seekOn(server);
    return () => untilEqual(async () => (await server.snapshot(room)).state.seats, []);
  }

  let seatIsFreed = await search();
  await ann.press("Cancel");
  await seatIsFreed();
  await ann.page.goBack();
  await ann.says("Leaderboard");

  // The server never gets this tab's `join`, so the search must have ended without its answer.
  await ann.page.routeWebSocket(/v1\/ws/, (near) => {
    const far = near.connectToServer();
    near.onMessage((text) => JSON.parse(text).type === "join" || far.send(text));
  });
  await server.client().create({ name: "Bo", public: true });
  await ann.page.goto(server.url);
  seatIsFreed = await search();
  await ann.press("Join: Bo");
  await seatIsFreed();

  await ann.page.reload();
  seatIsFreed = await search();
  const other = await ann.another(`${server.url}/healthz`);
  const guest = JSON.stringify({ credential: guestCredential() });
  await other.page.evaluate((text) => (localStorage["inarow:/:guest"] = text), guest);
  await seatIsFreed();
});

browserTest("two people who press each other's Join meet in one game", async (t, visit) => {
  const server = await Server.start(t);
  const bo = server.client();
  await bo.match({ rules: { preset: "gomoku" }, name: "Bo" });
  const ann = await visit("about:blank");
  let isSlow = false;
  // Bo's press overtakes Ann's: he joins her search just before she ends it.
  await ann.page.routeWebSocket(/v1\/ws/, (near) => {
    const far = near.connectToServer();
    const isOlder = !isSlow;
    far.onMessage((text) => (isSlow && isOlder) || near.send(text));
  });
  await ann.page.goto(server.url);
  await ann.button("Join: Bo").waitFor();
  await ann.press("Quick match");
  await searchBar(ann).getByText("Tic-tac-toe").waitFor();
  const { room } = await seekOn(server);
  isSlow = true;
  await bo.leave();
  await bo.join({ room, name: "Bo" });
  await ann.press("Join: Bo");
  await ann.lists(2, "Bo");
  assert.equal(ann.room, room);
});

browserTest("the seat of someone whom you have blocked is not listed", async (t, visit) => {
  const server = await Server.start(t);
  const [me, ann, bo] = await people(server, ["Me", "Ann", "Bo"]);
  for (const { api, player, name } of [me, ann]) await api.setName(player, name);
  for (const { client, name } of [ann, bo]) await client.create({ name, public: true });
  await me.api.block(me.player, ann.player);
  const tab = await visitAs(visit, me, `${server.url}/?profile`);
  await tab.button("Unblock Ann").waitFor();
  await tab.press(link(tab, "inarow"));
  await untilEqual(() => rowsIn(tab, OPEN_SEATS), ["Bo|Tic-tac-toe|Join"]);
});

browserTest("a button that a new row has just moved ignores a press", async (t, visit) => {
  const server = await Server.start(t);
  const ann = await visit(server.url, { viewport: { width: 375, height: 900 } });
  await ann.button("Quick match").waitFor();
  await ann.freezeClickGuards();
  await server.client().create({ name: "Bo", public: true });
  await ann.button("Join: Bo").waitFor();
  for (const name of ["Join: Bo", "Quick match"]) {
    const { x, y } = await middleOf(ann.button(name));
    await ann.page.mouse.click(x, y);
  }
  // A press that counted would by now have disabled these buttons, or left this screen.
  await server.client().create({ name: "Cy", public: true });
  await ann.button("Join: Cy").waitFor();
  assert.equal(await ann.button("Join: Bo").getAttribute("aria-disabled"), "false");
  assert.deepEqual([ann.room, await searchBar(ann).count()], [null, 0]);
});
