// Tests playing with only a keyboard or a screen reader.

import assert from "node:assert/strict";

import { KEYS, jwt } from "../../../scripts/js/harness/keys.js";
import { Server } from "../../../scripts/js/harness/server.js";
import { until } from "../../../scripts/js/harness/waiting.js";
import { seriousViolations } from "./harness/axe.js";
import { PHONE, browserTest } from "./harness/browser.js";
import { againstClient, playTopRow } from "./harness/tab.js";

const hasFocus = (target) => target.evaluate((element) => element.matches(":focus"));

async function tabTo(page, target) {
  for (let presses = 0; presses < 40; presses++) {
    if (await hasFocus(target)) return;
    await page.keyboard.press("Tab");
  }
  assert.fail(`the Tab key does not reach ${target}`);
}

browserTest("a game is played by keyboard alone, and every move is announced", async (t, visit) => {
  const server = await Server.start(t);
  const ann = await visit(server.url);
  const { keyboard } = ann.page;
  await tabTo(ann.page, ann.field("Your name"));
  await keyboard.type("Ann");
  await tabTo(ann.page, ann.button("Invite friends"));
  await keyboard.press("Enter");
  await ann.says("Waiting");
  const bo = server.client();
  await bo.join({ room: ann.room, name: "Bo" });
  await ann.says("Your turn");

  await tabTo(ann.page, ann.board);
  for (const key of ["ArrowUp", "ArrowLeft"]) await keyboard.press(key);
  await ann.announces("a3: empty");
  for (const [col, letter] of ["a", "b"].entries()) {
    await keyboard.press("Enter");
    await ann.announces(`Ann played ${letter}3.`);
    await bo.move({ row: 2, col });
    await ann.announces(`Bo played ${letter}1.`);
    await keyboard.press("ArrowRight");
  }
  await keyboard.press("Space");
  await ann.announces("You win. 3 in a row.");
});

browserTest("every kind of ending is announced with its reason", async (t, visit) => {
  const server = await Server.start(t, { "away-grace": "0s" });
  for (const [rules, end, words] of [
    [{}, (ann) => ann.resign(), "You win. Ann resigned."],
    [{ clock: { initial_ms: 1500 } }, () => {}, "You win. Ann ran out of time."],
    [{}, (ann, bo) => ann.close() ?? bo.press("Claim: Ann"), "You win. Ann was away too long."],
    [{}, (ann, bo) => ann.offer("draw").then(() => bo.press("Accept")), "Draw. The players agreed"],
  ]) {
    const [ann, bo] = await againstClient(server, visit, rules);
    await end(ann, bo);
    await bo.announces(words);
    await bo.shows(words.split(". ")[1]);
  }
});

browserTest("focus stays where it is through redraws, and is never lost", async (t, visit) => {
  const server = await Server.start(t);
  const [ann, bo] = await againstClient(server, visit, { clock: { initial_ms: 600_000 } });
  await bo.button("Resign").focus();
  await ann.move({ row: 1, col: 1 });
  await ann.offer("draw");
  await bo.button("Accept").waitFor();
  assert.ok(await hasFocus(bo.button("Resign")));

  await bo.button("Decline").focus();
  await ann.decline();
  await until(() => hasFocus(bo.board));
  // Focus moved to the board when the button vanished, so Enter must not place a mark yet.
  await bo.page.keyboard.press("Enter");
  await bo.announces("b2: Ann");
  assert.equal((await server.snapshot(ann.room)).state.move_count, 1);
});

browserTest("the board is outlined for the keyboard, and not for the mouse", async (t, visit) => {
  const server = await Server.start(t);
  const ann = server.client();
  await ann.create({ name: "Ann" });
  const bo = await visit(`${server.url}/?room=${ann.room}`);
  const outline = () => bo.board.evaluate((canvas) => getComputedStyle(canvas).outlineStyle);
  await bo.field("Your name").press("Enter");
  await bo.lists(2, "you");
  await until(() => hasFocus(bo.board));
  assert.equal(await outline(), "solid");
  await bo.pick(1, 1);
  assert.equal(await outline(), "none");
  await bo.page.keyboard.press("ArrowUp");
  assert.equal(await outline(), "solid");
});

for (const [colorScheme, device] of [
  ["light", {}],
  ["dark", PHONE],
]) {
  browserTest(`axe finds nothing serious on any ${colorScheme} screen`, async (t, visit) => {
    const server = await Server.start(t);
    const options = { ...device, colorScheme, reducedMotion: "reduce" };
    const found = [];
    const audit = async (screen, { page }) =>
      found.push(...(await seriousViolations(page)).map((violation) => `${screen}: ${violation}`));

    await server.client().create({ name: "Host", public: true });
    const ann = await visit(server.url, options);
    await ann.page.getByText("Host").waitFor();
    await audit("home", ann);
    await ann.choose("Custom", { "Line to win": 9 });
    await ann.press("Invite friends");
    await ann.alerts("Line to win");
    await audit("custom rules", ann);

    await ann.choose("Tic-tac-toe");
    await ann.page.getByRole("combobox", { name: "Clock" }).selectOption("15+10");
    const bo = await visit(await ann.invite("Ann"), options);
    await audit("waiting", ann);
    await bo.button("Join game").waitFor();
    await audit("invited", bo);

    await bo.join("Bo");
    if (device.isMobile) await bo.press("Chat");
    await bo.say("Good luck");
    await audit("chatting", bo);
    if (device.isMobile) await bo.press("Close chat");
    await bo.press("Draw");
    await until(() => ann.button("Accept").isEnabled());
    await audit("playing", ann);
    await ann.press("Settings");
    await ann.field("Sound").waitFor();
    await audit("settings", ann);
    await ann.answer("Close");
    await ann.press("Resign");
    await ann.button("Keep playing").waitFor();
    await audit("confirming", ann);
    await ann.press("Keep playing");
    await playTopRow(ann, bo);
    await audit("finished", ann);

    await ann.page.goto(`${server.url}/?profile`);
    await ann.press("Recovery link");
    const recoveryLink = await ann.field("Recovery link").inputValue();
    await audit("recovery link", ann);
    await bo.page.goto(recoveryLink);
    await bo.button("Use this profile").waitFor();
    await audit("Use this profile here?", bo);
    await bo.press("Keep mine");

    const host = server.client();
    await host.create({ rules: { size: 1000, players: 10 } });
    await bo.page.goto(`${server.url}/?room=${host.room}`);
    await bo.says("Waiting");
    await audit("large board", bo);
    await bo.page.goto(`${server.url}/?room=0000000000`);
    await bo.says("no such game");
    await audit("dead end", bo);
    assert.deepEqual(found, []);
  });

  browserTest(
    `axe finds nothing serious on a player's ${colorScheme} screens`,
    async (t, visit) => {
      const server = await Server.start(t, { ...KEYS, "require-jwt": "true" });
      const seats = [{ player: "ann", name: "Ann" }, { name: "Bo" }];
      const id = await server.archiveGame({ seats });
      const { room } = await server.host.hostRoom({ seats });
      const tab = await visit("about:blank", {
        ...device,
        colorScheme,
        reducedMotion: "reduce",
        expectedErrors: /404/,
      });
      const found = [];
      for (const [address, text, press] of [
        ["", "Sign in to play"],
        ["?profile", "Your profile begins"],
        [`?game=${id}`, "Ann resigned"],
        [`?game=${id}`, "Share this game", "Share"],
        [`#guest=g_${"a".repeat(22)}`, "This link holds no profile"],
        ["?profile", "What stays", "Continue"],
        [`?profile#jwt=${jwt({ sub: "ann" })}`, "You lost"],
        [`?room=${room}`, "Waiting for Bo"],
      ]) {
        await tab.page.goto(`${server.url}/${address}`);
        if (press) await tab.press(press);
        if (press === "Continue") await tab.press("Erase my profile");
        await tab.page.getByText(text).first().waitFor();
        found.push(
          ...(await seriousViolations(tab.page)).map((violation) => `${text}: ${violation}`),
        );
      }
      assert.deepEqual(found, []);
    },
  );
}
