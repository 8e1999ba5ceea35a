// Tests embedding `<inarow-board>` or an iframe in another site, as `docs/embedding.md` shows.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { guestCredential } from "../../../protocol/js/inarow.js";
import { load } from "../../../scripts/js/harness/packages.js";
import { ROOT, Server } from "../../../scripts/js/harness/server.js";
import { until, untilEqual } from "../../../scripts/js/harness/waiting.js";
import { OUTAGE, browserTest } from "./harness/browser.js";
import { heard, siteWith, status } from "./harness/embedding.js";
import { serveHtml } from "./harness/sites.js";

const { build } = await load("esbuild");

const MANUAL = readFileSync(join(ROOT, "docs/embedding.md"), "utf8");

/** Returns the manual's first code block that has `text`, with the test's server URL and room code. */
const example = (text, server, room) =>
  [...MANUAL.matchAll(/```\w+\n(.*?)```/gs)]
    .find(([block]) => block.includes(text))[1]
    .replaceAll("https://games.example.org", server.url)
    .replaceAll("7KQ2M9XD4T", room);

async function openRoom(t, settings) {
  const server = await Server.start(t, settings);
  const ann = server.client();
  await ann.create({ name: "Ann" });
  return [server, ann];
}

/** Plays a game in which Bo, using the browser tab, wins with the middle row. */
async function playToBosWin(ann, bo) {
  for (const [col, cell] of [
    [0, 0],
    [0, 2],
    [2, 1],
  ].entries()) {
    await until(() => ann.state.status.turn === 1);
    await ann.move({ row: cell[0], col: cell[1] });
    await status(bo, "Your turn");
    await bo.pick(1, col);
    await until(() => ann.state.move_count === 2 * col + 2);
  }
  await status(bo, "You win");
}

browserTest("the manual's HTML plays a game, and keeps its seat on a reload", async (t, visit) => {
  const [server, ann] = await openRoom(t);
  const bo = await visit(await serveHtml(t, example('name="Bo"', server, ann.room)));
  await status(bo, "Ann to move");
  await bo.page.reload();
  await status(bo, "Ann to move");
  await playToBosWin(ann, bo);
});

browserTest("the manual's two lines play the computer", async (t, visit) => {
  const html = example("bot=", await Server.start(t), "");
  assert.equal(html.trim().split("\n").length, 2);
  const tab = await visit(await serveHtml(t, html));
  await status(tab, "Your turn");
  await tab.pick(7, 7, { rows: 15 });
  await tab.announces("Hard bot played");
});

browserTest("the manual's React component plays a game in strict mode", async (t, visit) => {
  const [server, ann] = await openRoom(t);
  const mount = `
    import { StrictMode } from "react";
    import { createRoot } from "react-dom/client";
    createRoot(document.querySelector("main")).render(<StrictMode><Game room="${ann.room}" name="Bo" /></StrictMode>);`;
  const { outputFiles } = await build({
    stdin: {
      contents: example("useState", server, ann.room) + mount,
      loader: "jsx",
      resolveDir: join(ROOT, "scripts/js"),
    },
    alias: { "inarow/board": join(ROOT, "protocol/js/board.js") },
    bundle: true,
    write: false,
    format: "esm",
    jsx: "automatic",
  });
  const script = outputFiles[0].text.replaceAll("</script", "<\\/script");
  const bo = await visit(
    await serveHtml(t, `<!doctype html><main></main><script type="module">${script}</script>`),
  );
  await playToBosWin(ann, bo);
  await bo.page.getByText("Side 2 won").waitFor();
  assert.deepEqual(
    ann.state.seats.map(({ name }) => name),
    ["Ann", "Bo"],
  );
});

browserTest("a double tap on a page that is scrolling only shows the cell", async (t, visit) => {
  const [server, ann] = await openRoom(t);
  const body = `<inarow-board room="${ann.room}" play></inarow-board><p style="height: 300vh">`;
  const bo = await visit(await siteWith(t, server, body), { hasTouch: true });
  await status(bo, "Ann to move");
  await ann.move({ row: 0, col: 0 });
  await status(bo, "Your turn");
  const [{ x, y }, at] = [await bo.pointOf(1, 1), Date.now()];
  await bo.page.evaluate(
    () => new Promise((resolve) => addEventListener("scroll", () => resolve()) ?? scrollBy(0, 20)),
  );
  for (const gap of [0, 120]) await bo.fingers.tap({ x, y }, at + gap);
  await bo.page.locator("inarow-board").evaluate((board) => board.client.ping());
  assert.equal((await server.snapshot(ann.room)).state.move_count, 1);
  await bo.page.locator("[part=hint]").getByText("Press again to play b2").waitFor();
});

browserTest("a board that watches reports moves, the end and refusals", async (t, visit) => {
  const [server, ann] = await openRoom(t);
  await ann.addBot("easy");
  const tab = await visit(
    await siteWith(t, server, `<inarow-board room="${ann.room}" play></inarow-board>`),
  );
  await status(tab, "Ann to move");
  assert.deepEqual(await heard(tab, "joined"), [
    { name: "joined", room: ann.room, seat: null, token: null },
  ]);
  await tab.pick(1, 1);
  await tab.page.locator("[part=hint]").getByText("only watching").waitFor();
  assert.deepEqual(
    (await heard(tab, "problem")).map(({ code }) => code),
    ["room_full", "not_a_player"],
  );
  await ann.move({ row: 0, col: 2 });
  await ann.resign();
  await untilEqual(
    () => heard(tab, "ended"),
    [{ name: "ended", game: 1, winner: 2, reason: "forfeit" }],
  );
  assert.deepEqual((await heard(tab, "moved"))[0], { name: "moved", seat: 1, row: 0, col: 2 });
});

browserTest(
  "a board follows its attributes and its theme, and leaves with its element",
  async (t, visit) => {
    const [server, ann] = await openRoom(t);
    const tab = await visit(
      await siteWith(t, server, '<inarow-board room="nonsense"></inarow-board>'),
    );
    const board = tab.page.locator("inarow-board");
    await status(tab, "There is no game with that code.");
    ann.close();
    await board.evaluate(
      (element, { room, token }) => {
        element.setAttribute("room", room);
        element.setAttribute("token", token);
      },
      { room: ann.room, token: ann.token },
    );
    await status(tab, "Waiting for a player");
    const isOnline = async () => (await server.snapshot(ann.room)).state.seats[0].online;
    assert.ok(await isOnline());

    await board.evaluate((element) =>
      element.style.setProperty("--inarow-paper", "hsl(0 100% 50%)"),
    );
    const middle = () =>
      tab.board.evaluate((canvas) => [
        ...canvas.getContext("2d").getImageData(canvas.width / 2, canvas.height / 2, 1, 1).data,
      ]);
    await untilEqual(middle, [255, 0, 0, 255]);
    await board.evaluate((element) => element.remove());
    await untilEqual(isOnline, false);
  },
);

browserTest("a board on a site that is not allowed says so", async (t, visit) => {
  const [server, ann] = await openRoom(t, { "allowed-origins": "https://friend.example" });
  for (const game of [`room="${ann.room}"`, "bot"]) {
    const site = await siteWith(t, server, `<inarow-board ${game}></inarow-board>`);
    const tab = await visit(site, { expectedErrors: /403|CORS|ERR_FAILED/ });
    await status(tab, "does not allow games from this site");
  }
});

browserTest("only a named site can frame the page", async (t, visit) => {
  const blank = "<!doctype html><title>A club</title>";
  const [club, stranger] = [await serveHtml(t, blank), await serveHtml(t, blank)];
  const server = await Server.start(t, { "frame-ancestors": club });
  const frameOn = async (site) => {
    const { page } = await visit(site, { expectedErrors: /frame-ancestors/ });
    await page.setContent(`<iframe src="${server.url}/" width="900" height="700"></iframe>`);
    return page.frames()[1];
  };
  const framed = await frameOn(club);
  await framed.getByRole("button", { name: "Play the computer" }).click();
  await framed.getByRole("heading", { name: "Your turn" }).waitFor();
  assert.notEqual((await frameOn(stranger)).url(), `${server.url}/`);
});

browserTest("a game that had ended before a reload is reported once", async (t, visit) => {
  const [server, ann] = await openRoom(t);
  const tab = await visit(
    await siteWith(t, server, `<inarow-board room="${ann.room}" play></inarow-board>`),
    OUTAGE,
  );
  await status(tab, "Ann to move");
  await ann.resign();
  await status(tab, "You win");
  await tab.page.reload();
  await status(tab, "You win");
  await tab.page.context().setOffline(true);
  await status(tab, "Reconnecting");
  await tab.page.context().setOffline(false);
  await status(tab, "You win");
  assert.deepEqual(await heard(tab, "ended"), [
    { name: "ended", game: 1, winner: 2, reason: "forfeit" },
  ]);
});

browserTest("a name that the server would refuse is cut to fit", async (t, visit) => {
  const server = await Server.start(t, { "max-name": "8" });
  const ann = server.client();
  await ann.create({ name: "Ann", rules: { players: 5 } });
  const names = {
    Bartholomew: "Bartholo",
    ["😀".repeat(50_000)]: "😀".repeat(8),
    "Cy\n\tLee": "Cy Lee",
  };
  const boards = Object.keys(names).map(
    (name) => `<inarow-board room="${ann.room}" play name="${name}"></inarow-board>`,
  );
  await visit(await siteWith(t, server, boards.join("")));
  await untilEqual(
    () => ann.state.seats.map(({ name }) => name).sort(),
    ["Ann", ...Object.values(names)].sort(),
  );
});

browserTest("a board that is refused a seat for any reason watches", async (t, visit) => {
  const server = await Server.start(t);
  const ann = server.player(guestCredential());
  await ann.create({ rules: { rated: true, clock: { initial_ms: 60_000 } } });
  const tab = await visit(
    await siteWith(t, server, `<inarow-board room="${ann.room}" play></inarow-board>`),
  );
  await status(tab, "Watching · Waiting for a player");
  assert.deepEqual(
    (await heard(tab, "problem")).map(({ why }) => why),
    ["rated"],
  );
});

browserTest("a board has a size in any layout, and keeps within it", async (t, visit) => {
  const server = await Server.start(t);
  // Each has the style of a box 600 px wide, the board's own style, and the board's width.
  const layouts = [
    ["", "", 600],
    ["display: flex", "", 400],
    ["display: flex; width: 300px", "", 300],
    ["display: flex; flex-direction: column; align-items: center", "", 400],
    ["display: grid; place-items: center", "", 400],
    ["display: grid; grid-template-columns: 1fr 1fr", "", 300],
    ["display: table; width: auto", "", 400],
    ["", "float: left", 400],
    ["", "position: absolute", 400],
    ["", "display: inline-block", 400],
    ["", "display: inline", 600],
    ["", "width: 250px", 250],
  ];
  const body = ["", "bare"].flatMap((bare) =>
    layouts.map(
      ([outer, own]) =>
        `<div style="width: 600px; clear: both; ${outer}"><inarow-board bot ${bare} style="${own}"></inarow-board></div>`,
    ),
  );
  const { page } = await visit(await siteWith(t, server, body.join("")), {
    viewport: { width: 900, height: 900 },
  });
  await untilEqual(() => page.getByText("Your turn").count(), body.length);
  const sizes = await page
    .locator("canvas[part=board]")
    .evaluateAll((all) => all.map((it) => [it.clientWidth, it.clientHeight]));
  const widths = layouts.map(([, , width]) => width);
  // A bare board's square includes its status line.
  assert.deepEqual(sizes, [...widths.map((it) => [it, it]), ...widths.map((it) => [it, it - 28])]);
});
