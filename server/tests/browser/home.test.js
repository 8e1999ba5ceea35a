// What the home screen remembers and lists.

import assert from "node:assert/strict";

import { Server } from "../../../scripts/js/harness/server.js";
import { until, untilEqual } from "../../../scripts/js/harness/waiting.js";
import { browserTest } from "./harness/browser.js";

const rowsOf = (tab, name) => tab.page.getByRole("region", { name }).getByRole("listitem");
const textsOf = async (rows) =>
  (await rows.allInnerTexts()).map((text) => text.split(/\n+/).join("|"));

browserTest(
  "a quick match outlasts a reload, and leaves no row when abandoned",
  async (t, visit) => {
    const server = await Server.start(t);
    const ann = await visit(server.url);
    await ann.press("Quick match");
    await ann.says("Looking for a match");
    await ann.page.reload();
    await ann.says("Looking for a match");
    await ann.lists(1, "you");

    await ann.press(ann.page.getByRole("link", { name: "Home" }));
    await ann.page.getByText("No public games").waitFor();
    assert.equal(
      await ann.page.evaluate(() => localStorage.getItem("inarow:/:seats") ?? "[]"),
      "[]",
    );

    const bo = await visit(server.url);
    for (const tab of [ann, bo]) {
      await tab.press("Quick match");
      await tab.board.waitFor();
    }
    await ann.says(/Your turn|to move/);
    await ann.page.reload();
    await ann.players.filter({ hasText: "you" }).waitFor();
    assert.equal(ann.room, bo.room);
  },
);

browserTest(
  "every game is listed, with whom and whose turn, until it is gone",
  async (t, visit) => {
    const server = await Server.start(t);
    const me = await visit(server.url, { expectedErrors: /404/ });
    for (const name of ["Ann", "Bo", "Cy", "Di", "Eve"]) {
      const host = server.client();
      await host.create({ name, rules: { preset: name === "Cy" ? "gomoku" : "tic-tac-toe" } });
      await me.page.goto(`${server.url}/?room=${host.room}`);
      await me.join("Me");
      if (name === "Cy") await host.move({ row: 0, col: 0 });
      if (name === "Di") await host.resign();
    }
    const stored = () => me.page.evaluate(() => JSON.parse(localStorage.getItem("inarow:/:seats")));
    const seats = [{ room: "0000000000", seat: 1, token: "expired" }, ...(await stored())];
    await me.page.evaluate(
      (text) => localStorage.setItem("inarow:/:seats", text),
      JSON.stringify(seats),
    );

    await me.page.goto(server.url);
    await untilEqual(
      () => textsOf(rowsOf(me, "Your games")),
      [
        "With Cy|Gomoku|Your turn|Open",
        "With Eve|Tic-tac-toe|Eve to move|Open",
        "With Bo|Tic-tac-toe|Bo to move|Open",
        "With Ann|Tic-tac-toe|Ann to move|Open",
        "With Di|Tic-tac-toe|You win|Open",
      ],
    );
    assert.equal((await stored()).length, 5);
    await me.press("Open: With Cy");
    await me.says("Your turn");
  },
);

browserTest("a seat that has gone to a stranger is not listed", async (t, visit) => {
  const server = await Server.start(t, { "away-grace": "0s" });
  const [ann, cy] = [server.client(), server.client()];
  await cy.create({ name: "Cy" });
  await ann.create({ name: "Ann" });
  const bo = await visit("about:blank");
  for (const { room } of [cy, ann]) {
    await bo.page.goto(`${server.url}/?room=${room}`);
    await bo.join("Bo");
  }
  await ann.resign();
  await bo.page.goto("about:blank");
  await until(() => !ann.state.seats[1].online);
  await ann.unseat(2);
  await server.client().join({ room: ann.room, name: "Zed" });

  // The page checks the newest room first, so Ann's room has been checked once Cy's is shown.
  await bo.page.goto(server.url);
  await bo.shows("With Cy");
  assert.equal(await bo.page.getByText("With Ann").count(), 0);
});

browserTest("custom rules and the clock are kept", async (t, visit) => {
  const ann = await visit((await Server.start(t)).url);
  await ann.choose("Custom", { Rows: 9, "Line to win": 4 });
  await ann.page.getByRole("combobox", { name: "Clock" }).selectOption("5+3");
  await ann.choose("Gomoku");
  await ann.page.reload();
  await ann.choose("Custom");
  await ann.press("Invite friends");
  await ann.shows("4 in a row on 3×9 · 5 min + 3 s");
});

browserTest("the lobby looks past empty pages, and says which games are over", async (t, visit) => {
  const server = await Server.start(t, { limits: "off" });
  const hosts = Array.from({ length: 110 }, () => server.client());
  await Promise.all(hosts.map((host) => host.create({ name: "Ann", public: true })));
  const last = hosts.sort((a, b) => (a.room < b.room ? -1 : 1)).pop();
  for (const host of hosts) host.close();
  await last.addBot("easy");
  await last.resign();
  await until(async () => {
    const { rooms } = await (await fetch(`${server.url}/v1/rooms`)).json();
    return rooms.every(({ seats }) => !seats[0].online);
  });
  const bo = await visit(server.url);
  await untilEqual(
    () => textsOf(rowsOf(bo, "Lobby")),
    ["Ann and Easy bot|Tic-tac-toe|Finished|Review"],
  );
});

browserTest("someone whose seat was freed is told so", async (t, visit) => {
  const server = await Server.start(t, { "away-grace": "0s" });
  const ann = await visit(server.url);
  await ann.choose("Custom", { Players: 3 });
  const link = await ann.invite("Ann");
  const bo = server.client();
  await bo.join({ room: ann.room });
  await ann.page.goto("about:blank");
  await until(() => !bo.state.seats[0].online);
  await bo.unseat(1);
  await ann.page.goto(link);
  await ann.alerts("Your seat was given up");
  await ann.join("Ann");
});

browserTest("finished games do not push an unfinished one out of the list", async (t, visit) => {
  const server = await Server.start(t);
  const seats = [];
  for (let count = 0; count < 40; count++) {
    const [ann, bo] = await server.game();
    if (count > 0) await bo.resign();
    seats.unshift({ room: ann.room, seat: 1, token: ann.token });
  }
  const tab = await visit(server.url);
  await tab.page.evaluate((all) => (localStorage["inarow:/:seats"] = JSON.stringify(all)), seats);
  await tab.page.reload();
  await tab.shows("Your turn");
  await tab.invite("Ann");
  const held = await tab.page.evaluate(() => JSON.parse(localStorage["inarow:/:seats"]));
  assert.deepEqual([held.length, held.at(-1).token], [40, seats.at(-1).token]);
});
