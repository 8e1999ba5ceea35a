// Tests that accidental clicks, taps and key presses do not play unintended moves.

import assert from "node:assert/strict";

import { Server } from "../../../scripts/js/harness/server.js";
import { until } from "../../../scripts/js/harness/waiting.js";
import { Wire } from "../../../scripts/js/harness/wire.js";
import { PHONE, browserTest } from "./harness/browser.js";
import { seekOn } from "./harness/lists.js";
import { againstClient, middleOf } from "./harness/tab.js";

/** Returns the cells that Bo has marked, after the server has answered all of his tab's requests. */
async function marksOf(server, tab) {
  await tab.page.locator("inarow-board").evaluate((board) => board.client.ping());
  const { moves } = (await server.snapshot(tab.room)).state;
  return moves.filter(([seat]) => seat === 2).map(([, ...cell]) => cell);
}

/** Starts a game and plays Ann's first move, so that it is Bo's turn. */
async function bosTurn(t, visit, rules, first, options) {
  const server = await Server.start(t);
  const [ann, bo] = await againstClient(server, visit, rules, options);
  await ann.move(first);
  await bo.says("Your turn");
  await bo.settledPicture();
  return { ann, bo, marks: () => marksOf(server, bo) };
}

browserTest("a pinch, two fingers and a drag play nothing; a tap does", async (t, visit) => {
  const { bo, marks } = await bosTurn(t, visit, {}, { row: 0, col: 0 }, PHONE);
  const middle = await bo.pointOf(1, 1);
  await bo.fingers.pinch(middle, 40, 46);
  await bo.fingers.pinch(middle, 60, 60);
  const beside = await middleOf(bo.page.getByRole("heading", { level: 1 }));
  for (const [first, second] of [
    [middle, beside],
    [beside, middle],
  ]) {
    await bo.fingers.down(first);
    await bo.fingers.down(first, second);
    await bo.fingers.up();
  }
  await bo.fingers.down(middle);
  await bo.fingers.move(await bo.pointOf(1, 2));
  await bo.fingers.move(middle);
  await bo.fingers.up();
  const { mouse } = bo.page;
  await mouse.move(middle.x, middle.y);
  await mouse.down();
  await mouse.move(middle.x + 30, middle.y, { steps: 3 });
  await mouse.up();
  assert.deepEqual(await marks(), []);
  await bo.play(2, 2, { how: "tap" });
  assert.deepEqual(await marks(), [[2, 2]]);
});

browserTest("presses near a distant dot zoom in on it, and play nothing", async (t, visit) => {
  const rules = { size: 10_000, win_length: 5 };
  const { bo, marks } = await bosTurn(t, visit, rules, { row: 5000, col: 5000 });
  const zoomOut = async () => {
    for (let step = 0; step < 16; step++) await bo.board.press("-");
  };
  await zoomOut();
  const far = await bo.settledPicture();
  await bo.board.dblclick();
  await until(async () => (await bo.picture()) !== far);

  await zoomOut();
  const { x, y } = await middleOf(bo.board);
  const at = Date.now() + 1000;
  await bo.fingers.click({ x: x + 4, y: y + 3 }, at);
  await bo.fingers.click({ x: x + 40, y }, at + 500);
  await bo.shows("Press again to play 5001,5002");
  assert.deepEqual(await marks(), []);
});

browserTest("a double tap or a held key plays once, around a quick reply", async (t, visit) => {
  const rules = { preset: "four-in-a-row" };
  const { ann, bo, marks } = await bosTurn(t, visit, rules, { col: 0 }, PHONE);
  const reply = async () => {
    await until(() => ann.state.status.turn === 1);
    await ann.move({ col: 6 });
    await bo.says("Your turn");
  };
  await bo.fingers.doubleTap(await bo.pointOf(2, 3, { rows: 6, cols: 7 }), reply);
  assert.deepEqual(await marks(), [[5, 3]]);

  await bo.board.press("ArrowLeft");
  await bo.page.keyboard.down("Enter");
  await reply();
  await bo.page.keyboard.down("Enter");
  assert.deepEqual((await marks()).slice(1), [[5, 2]]);
});

browserTest("a touch on a small cell shows it, and a second confirms", async (t, visit) => {
  const first = { row: 0, col: 0 };
  const { bo, marks } = await bosTurn(t, visit, { preset: "gomoku" }, first, PHONE);
  const touch = { rows: 15, how: "tap" };
  await bo.pick(7, 7, touch);
  await bo.shows("Press again to play h8");
  await bo.pick(7, 8, touch);
  await bo.shows("Press again to play i8");
  assert.deepEqual(await marks(), []);
  await bo.play(7, 8, touch);
});

browserTest("someone who confirms every move does so after a reload too", async (t, visit) => {
  const { bo, marks } = await bosTurn(t, visit, {}, { row: 0, col: 0 });
  await bo.press("Settings");
  await bo.field("Confirm every move").check();
  await bo.page.reload();
  await bo.says("Your turn");
  await bo.pick(1, 1);
  await bo.shows("Press again to play b2");
  assert.deepEqual(await marks(), []);
  await bo.play(1, 1);
});

browserTest("the view holds still under a finger, and then follows", async (t, visit) => {
  const server = await Server.start(t);
  const [ann, bo] = await againstClient(server, visit, { size: 200, win_length: 5 }, PHONE);
  await bo.says("Ann to move");
  await bo.settledPicture();
  await bo.fingers.down(await middleOf(bo.board));
  await ann.move({ row: 5, col: 5 });
  await bo.says("Your turn");
  await bo.fingers.up();

  const [[row, col]] = await until(
    async () => (await marksOf(server, bo)).length && marksOf(server, bo),
  );
  assert.ok(Math.abs(row - 100) <= 1 && Math.abs(col - 100) <= 1, `${row}, ${col}`);

  await ann.move({ row: 190, col: 190 });
  await bo.says("Your turn");
  const followed = await bo.settledPicture();
  await bo.press("My move");
  await bo.announces(`row ${row + 1}, column ${col + 1}: Bo`);
  assert.notEqual(await bo.settledPicture(), followed);
  await bo.press("Last move");
  await bo.announces("row 191, column 191: Ann");
});

browserTest(
  "a press while looking back returns to the game, and plays nothing",
  async (t, visit) => {
    const { bo, marks } = await bosTurn(t, visit, {}, { row: 0, col: 0 });
    await bo.press("Previous move");
    await bo.announces("Empty board");
    await bo.pick(1, 1);
    await bo.page
      .getByRole("button", { name: "1 a3" })
      .and(bo.page.locator("[aria-current=true]"))
      .waitFor();
    assert.deepEqual(await marks(), []);
  },
);

browserTest(
  "Join and Quick match, tapped twice on a slow link, take one seat",
  async (t, visit) => {
    const server = await Server.start(t);
    const wire = await Wire.to(t, server);
    wire.delayMs = 40;
    const ann = server.client();
    await ann.create({ rules: { players: 3 }, name: "Ann" });
    const bo = await visit(`${wire.url}/?room=${ann.room}`, PHONE);
    await bo.field("Your name").fill("Bo");
    await bo.fingers.doubleTap(await middleOf(bo.button("Join game")));
    await bo.lists(2, "you");

    const cy = await visit(wire.url, PHONE);
    await cy.fingers.doubleTap(await middleOf(cy.button("Quick match")));
    await cy.says("Looking for a match");
    await marksOf(server, bo);
    const rooms = [(await server.snapshot(bo.room)).state, await seekOn(server)];
    assert.deepEqual(
      rooms.map(({ seats }) => seats.map(({ online }) => online)),
      [[true, true], [true]],
    );
  },
);

browserTest("a second tap does not reach what has replaced a button", async (t, visit) => {
  const server = await Server.start(t);
  const [ann, bo] = await againstClient(server, visit, {}, PHONE);
  await ann.resign();
  await ann.offer("rematch");
  await until(() => bo.button("Accept").isEnabled());
  await bo.fingers.doubleTap(await middleOf(bo.button("Accept")), async () => {
    await bo.says("Your turn");
    await ann.offer("draw");
    await until(() => bo.button("Accept").isEnabled());
  });
  await marksOf(server, bo);
  const { game, status, offer } = (await server.snapshot(ann.room)).state;
  assert.deepEqual([game, status.state, offer?.what], [2, "playing", "draw"]);
});

browserTest("a double tap on Join does not play on the board beneath", async (t, visit) => {
  const server = await Server.start(t);
  const ann = server.client();
  await ann.create({ rules: { turns: "free" } });
  const bo = await visit(`${server.url}/?room=${ann.room}`, PHONE);
  await bo.fingers.doubleTap(await middleOf(bo.button("Join game")), async () => {
    await bo.says("Move at any time");
    await bo.settledPicture();
  });
  assert.deepEqual(await marksOf(server, bo), []);
});

browserTest("a double press on small cells of a large board zooms in", async (t, visit) => {
  const rules = { size: 200, win_length: 5 };
  for (const [device, steps, pressTwice] of [
    [PHONE, 1, async (bo) => bo.fingers.doubleTap(await middleOf(bo.board))],
    [{}, 2, (bo) => bo.board.dblclick()],
  ]) {
    const { bo, marks } = await bosTurn(t, visit, rules, { row: 100, col: 104 }, device);
    for (let step = 0; step < steps; step++) await bo.press("Zoom out");
    const before = await bo.settledPicture();
    await pressTwice(bo);
    assert.notEqual(await bo.settledPicture(), before);
    assert.deepEqual(await marks(), []);
  }
});

browserTest("a double click outside a dialog only closes it", async (t, visit) => {
  const { bo, marks } = await bosTurn(t, visit, {}, { row: 1, col: 1 });
  const { x, y } = await bo.pointOf(0, 0);
  await bo.press("Settings");
  await bo.field("Sound").waitFor();
  const at = Date.now();
  await bo.fingers.click({ x, y }, at);
  await bo.field("Sound").waitFor({ state: "hidden" });
  await bo.fingers.click({ x, y }, at + 120);
  assert.deepEqual(await marks(), []);
});

browserTest("a press meant for the invitation does not play as it goes", async (t, visit) => {
  const server = await Server.start(t);
  const ann = await visit(server.url, PHONE);
  await ann.invite("Ann");
  const copy = await middleOf(ann.button("Copy"));
  await ann.freezeClickGuards();
  await server.client().join({ room: ann.room });
  await ann.says("Your turn");
  await ann.fingers.tap(copy);
  await marksOf(server, ann);
  assert.deepEqual((await server.snapshot(ann.room)).state.moves, []);
});

browserTest("a press meant for Draw does not leave a game that has ended", async (t, visit) => {
  const server = await Server.start(t);
  const [ann, bo] = await againstClient(server, visit, {}, PHONE);
  await bo.button("Draw").click({ trial: true });
  const draw = await middleOf(bo.button("Draw"));
  await bo.freezeClickGuards();
  await ann.resign();
  await bo.says("You win");
  await bo.fingers.tap(draw);
  await bo.press("Settings");
  await marksOf(server, bo);
  assert.equal((await server.snapshot(ann.room)).state.seats.length, 2);
});

browserTest("a second stone stays chosen while the first is on its way", async (t, visit) => {
  const server = await Server.start(t);
  const via = await Wire.to(t, server);
  const [ann, bo] = await againstClient(server, visit, { preset: "connect6" }, { ...PHONE, via });
  await ann.move({ row: 0, col: 0 });
  await bo.says("Your turn");
  const touch = { rows: 19, how: "tap" };
  via.allow({ down: 0 });
  for (const col of [3, 3, 12]) await bo.pick(9, col, touch);
  await bo.shows("Press again to play m10");
  via.allow({});
  await bo.shows("1 mark to place.");
  await bo.pick(9, 12, touch);
  assert.equal((await marksOf(server, bo)).length, 2);
});

browserTest("a press meant for Claim does not accept the offer above it", async (t, visit) => {
  const server = await Server.start(t, { "away-grace": "0s" });
  const [ann, bo] = await againstClient(server, visit, {}, PHONE);
  await ann.offer("draw");
  const { room, token } = ann;
  ann.close();
  await until(() => bo.button("Claim: Ann").isEnabled());
  const claim = await middleOf(bo.button("Claim: Ann"));
  await bo.freezeClickGuards();
  await server.client().resume({ room, token });
  await bo.button("Claim: Ann").waitFor({ state: "detached" });
  await bo.fingers.tap(claim);
  await marksOf(server, bo);
  assert.equal((await server.snapshot(room)).state.status.state, "playing");
});
