// The rule of the room's layout: the result, every seat and clock, and any offer show whole at every size.

import assert from "node:assert/strict";

import { guestCredential } from "../../../protocol/js/inarow.js";
import { place } from "../../../scripts/js/harness/positions.js";
import { Server } from "../../../scripts/js/harness/server.js";
import { until } from "../../../scripts/js/harness/waiting.js";
import { PHONE, browserTest } from "./harness/browser.js";
import { cutOff, faults, isInView } from "./harness/layout.js";

const SIZES = [
  [320, 568],
  [360, 640],
  [568, 320],
  [740, 340],
  [1280, 585],
];
/** Phones whose browser's bars leave very little. A game for two must fit these too. */
const CRAMPED_SIZES = [
  [320, 480],
  [375, 553],
  [683, 325],
  [802, 293],
  [844, 340],
];
const FOUR_CLOCK_SIZES = [
  [390, 780],
  [844, 340],
];
const WHAT_MATTERS = [
  ".headline h1",
  ".room:not(.playing) .headline p:not(.muted)",
  ".players li",
  "[role=timer]",
  ".prompt:not(.guide), .guide:only-child",
  ".prompt button",
  ".toolbar button:not(.open-chat)",
].join();
const CLOCK = { initial_ms: 3_600_000, turn_ms: 600_000 };
const nameOf = (seat) => `${seat}Wolfeschlegelsteinhausenbergerdo`.slice(0, 32);

browserTest(
  "what matters in a room shows whole at every size, and names give way",
  async (t, visit) => {
    const server = await Server.start(t, { "away-grace": "0s", limits: "off" });
    const tab = await visit("about:blank", { ...PHONE, reducedMotion: "reduce" });
    const found = [];

    /** Fills a room with players who have long names. The tab takes seat 2, and the others are returned. */
    async function start(rules) {
      const clients = Array.from({ length: rules.players ?? 2 }, (_, index) =>
        index ? server.client() : server.player(guestCredential()),
      );
      await clients[0].create({ rules, name: nameOf(1) });
      const { room } = clients[0];
      await clients[1].join({ room, name: nameOf(2) });
      await tab.page.goto(`${server.url}/?room=${room}#token=${clients[1].token}`);
      await tab.lists(2, "you");
      for (const [index, client] of clients.slice(2).entries())
        await client.join({ room, name: nameOf(index + 3) });
      await until(
        () =>
          clients[0].state.status.state === "playing" &&
          clients[0].state.seats.every(({ online }) => online),
      );
      return clients.filter((_, index) => index !== 1);
    }

    /**
     * Waits for `text`, and then checks the layout at each size.
     * `also` selects further parts that must show, and `inView` those that nothing may cover.
     */
    async function check(text, { also, inView = [], clocks, moreSizes = [], boardShare = 0 } = {}) {
      await tab.shows(text);
      await tab.page.locator(".toolbar.guarded").waitFor({ state: "detached" });
      if (also) await tab.page.locator(also).waitFor({ state: "attached" });
      if (clocks) assert.equal(await tab.players.getByRole("timer").count(), clocks, text);
      for (const size of [...SIZES, ...moreSizes]) {
        const [width, height] = size;
        await tab.page.setViewportSize({ width, height });
        const board = await tab.board.boundingBox();
        const leastSide = SIZES.includes(size) ? 200 : boardShare * Math.min(width, height);
        const problems = [
          ...(await tab.page.evaluate(cutOff, [WHAT_MATTERS, also ?? []].flat().join())),
          ...(await tab.page.evaluate(faults)),
          ...(Math.min(board.width, board.height) < leastSide ? ["a small board"] : []),
        ];
        for (const part of inView)
          if (!(await part.evaluate(isInView))) problems.push(`${part} is not in view`);
        found.push(...problems.map((problem) => `${text} at ${width}×${height}: ${problem}`));
      }
    }

    const host = server.client();
    await host.create({ rules: { preset: "gomoku-swap2", clock: CLOCK }, name: nameOf(1) });
    await tab.page.goto(`${server.url}/?room=${host.room}`);
    await check("a seat for you", { also: ".over-board .primary" });

    const [first] = await start({ preset: "connect6", clock: CLOCK });
    await first.move({ row: 9, col: 9 });
    await first.offer("undo");
    const chat = tab.page.locator(".open-chat:visible, .chat:visible");
    const inView = [
      tab.board,
      chat,
      ...["Accept", "Decline", "Resign"].map((name) => tab.button(name)),
    ];
    await check("asks to take back", {
      inView,
      clocks: 2,
      moreSizes: CRAMPED_SIZES,
      boardShare: 0.75,
    });
    // A name is clipped to its line, whatever is stacked on it.
    for (const name of [tab.players.locator("bdi").first(), tab.page.locator("h1 > span")])
      assert.equal(await name.evaluate((element) => getComputedStyle(element).overflowY), "hidden");
    await tab.players.first().click({ position: { x: 6, y: 44 } });
    await tab.answer("Close");
    await first.resign();
    await first.offer("rematch");
    await check("would like a rematch", { also: ".moves .previous" });

    const [opener] = await start({ preset: "gomoku-swap2", clock: CLOCK });
    await check("places three stones");
    await place(opener, "h8 i9 j7");
    await check("Choose a colour", {
      inView: [tab.board, tab.button("Play white")],
      clocks: 2,
      moreSizes: CRAMPED_SIZES,
    });
    await opener.offer("draw");
    await check("offers a draw");

    const [slow] = await start({ preset: "gomoku", clock: { turn_ms: 1_198_800_000 } });
    await check("13 days", { also: ".moves p", clocks: 1 });
    slow.close();

    for (const players of [4, 12]) {
      const [mover, absent, ...others] = await start({ size: 9, players, clock: CLOCK });
      await mover.move({ row: 0, col: 0 });
      await mover.offer("undo");
      absent.close();
      await check("away too long", {
        clocks: players,
        moreSizes: players === 4 ? FOUR_CLOCK_SIZES : [],
      });
      await mover.claim(3);
      for (const client of [mover, ...others.slice(1)]) await client.resign();
      await tab.page.locator("inarow-board").evaluate((board) => board.client.resign());
      await tab.page.reload();
      await check("All opponents are out");
    }
    assert.deepEqual(found, []);
  },
);
