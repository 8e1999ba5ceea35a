// Tests a guest's profile: game history, replays, transfer to another device, and erasure.

import assert from "node:assert/strict";

import { Api, guestCredential } from "../../../protocol/js/inarow.js";
import { KEYS } from "../../../scripts/js/harness/keys.js";
import { load } from "../../../scripts/js/harness/packages.js";
import { Server } from "../../../scripts/js/harness/server.js";
import { FRIDAY, people } from "../../../scripts/js/harness/tournaments.js";
import { until, untilEqual } from "../../../scripts/js/harness/waiting.js";
import { PHONE, browserTest } from "./harness/browser.js";
import { againstClient, playTopRow, twoPlayers } from "./harness/tab.js";
import { assertAccessible, visitAs } from "./harness/tournaments.js";

const { default: readQr } = await load("jsqr");

/** The browser logs the 404 for a player who has no games yet. */
const NEWCOMER = { expectedErrors: /404/ };

/** Allows the 404 logged for a player with no games, and the 401 logged for an erased guest. */
const ERASED = { expectedErrors: /40[14]/ };

const link = (tab, name) => tab.page.getByRole("link", { name, exact: true });
const historyOf = (tab) =>
  tab.page.getByRole("region", { name: "Finished games" }).getByRole("listitem");
const guestOf = (tab) =>
  until(async () => {
    const guest = await tab.page.evaluate(() => JSON.parse(localStorage.getItem("inarow:/:guest")));
    return guest.player && guest;
  });

async function transferLink(tab, server) {
  await tab.page.goto(`${server.url}/?profile`);
  await tab.press("Recovery link");
  return tab.field("Recovery link").inputValue();
}

browserTest("a finished game has a replay, for anyone with its link", async (t, visit) => {
  const server = await Server.start(t);
  const [ann, bo] = await twoPlayers(visit, server.url);
  await playTopRow(ann, bo);
  await ann.press("Share");
  const shared = await ann.field("Replay link").inputValue();
  await ann.answer("Copy");
  await ann.page
    .getByRole("dialog")
    .getByRole("alert")
    .filter({ hasText: /copied|selected/ })
    .waitFor();
  await until(async () => (await fetch(shared.replace("?game=", "v1/games/"))).ok);
  await ann.press(link(ann, "Open the replay"));
  await ann.says("Ann wins");

  const stranger = await visit(shared, PHONE);
  await stranger.says("Ann wins");
  await stranger.press(stranger.players.getByRole("button", { name: "Bo" }));
  await stranger.button("Block").waitFor();
  await stranger.answer("Close");
  const ending = await stranger.settledPicture();
  await stranger.press("Previous move");
  await stranger.announces("Move 4: Bo, b2");
  await until(async () => (await stranger.picture()) !== ending);
  await stranger.press("Latest move");
  await until(async () => (await stranger.picture()) === ending);

  await bo.page.goto(server.url);
  await bo.press(link(bo, "Profile"));
  await bo.shows("You lost");
  await bo.press(link(bo, "Replay: With Ann"));
  await bo.says("Ann wins");
  assert.equal(bo.page.url(), shared);
  await bo.page.goBack();
  await bo.says("Your profile");
});

browserTest("a replay that is missing, or has no moves, says so", async (t, visit) => {
  const server = await Server.start(t, KEYS);
  const tab = await visit(`${server.url}/?game=nonsense`, NEWCOMER);
  await tab.says("There is no such replay");
  const id = await server.archiveGame();
  const record = { ...(await server.host.game(id)), moves: null, move_count: 10_001 };
  await tab.page.route(`**/v1/games/${id}`, (route) => route.fulfill({ json: record }));
  await tab.page.goto(`${server.url}/?game=${id}`);
  await tab.shows("moves were not kept");
});

browserTest("the history comes a page at a time, and names stay text", async (t, visit) => {
  const server = await Server.start(t, { ...KEYS, limits: "off" });
  const tab = await visit(`${server.url}/?profile`, NEWCOMER);
  await tab.shows("None yet");
  const { player } = await guestOf(tab);
  const names = Array.from({ length: 22 }, (_, index) => `<b>${index}</b>`);
  for (const name of names) await server.archiveGame({ seats: [{ name }, { player }] });
  await tab.page.reload();
  await untilEqual(() => historyOf(tab).count(), 20);
  await tab.button("Show more").dblclick();
  await untilEqual(() => historyOf(tab).locator("bdi").allInnerTexts(), names.toReversed());
  assert.equal(await tab.button("Show more").count(), 0);

  const oldest = link(tab, "Replay: With <b>0</b>");
  await oldest.scrollIntoViewIfNeeded();
  const place = await oldest.boundingBox();
  await tab.press(oldest);
  await tab.says("wins");
  await tab.page.goBack();
  await untilEqual(() => oldest.boundingBox(), place);
});

browserTest("a guest moves to another device, and plays on there", async (t, visit) => {
  const server = await Server.start(t);
  const [ann, bo] = await againstClient(server, visit, {});
  const room = bo.page.url();
  const carried = await transferLink(bo, server);
  const { data, width, height } = await bo.page.locator("dialog canvas").evaluate((source) => {
    const context = new OffscreenCanvas(300, 300).getContext("2d");
    context.imageSmoothingEnabled = false;
    context.drawImage(source, 0, 0, 300, 300);
    return { data: [...context.getImageData(0, 0, 300, 300).data], width: 300, height: 300 };
  });
  assert.equal(readQr(new Uint8ClampedArray(data), width, height).data, carried);

  const phone = await visit(server.url, { ...PHONE, ...NEWCOMER });
  const before = await guestOf(phone);
  await phone.page.goto(carried);
  await phone.shows("Bo");
  await phone.shows("no profile to lose");
  assert.equal(phone.page.url(), `${server.url}/`);
  await phone.press("Cancel");
  await phone.says("What shall we play?");
  assert.deepEqual(await guestOf(phone), before);

  await phone.page.goto(carried);
  await phone.says("Use this profile here?");
  await phone.page.reload();
  await phone.button("Use this profile").dblclick();
  await phone.press("Open: With Ann");
  await phone.lists(2, "you");
  await ann.move({ row: 0, col: 0 });
  await phone.play(1, 1);

  await bo.page.goto(room);
  await bo.lists(2, "you");
  await phone.says("another device");
  await phone.press("Play here");
  await bo.says("another device");
  const third = await phone.another(carried);
  await third.says("What shall we play?");
  assert.equal(await third.field("Your name").inputValue(), "Bo");
});

browserTest("a link replaces a profile only when whole, and its seats go too", async (t, visit) => {
  const server = await Server.start(t);
  const [cy] = await people(server, ["Cy"]);
  await cy.api.setName(cy.player, "Cy");
  const [, bo] = await againstClient(server, visit, {}, ERASED);
  const before = await guestOf(bo);
  for (const cutShort of ["g_cut", cy.credential.slice(0, -3)]) {
    await bo.page.goto(`${server.url}/?leaderboard#guest=${cutShort}`);
    await bo.says("This link holds no profile");
    await bo.press("Continue");
    await bo.says("Leaderboard");
  }
  assert.deepEqual(await guestOf(bo), before);

  await bo.page.goto(`${server.url}/#guest=${cy.credential}`);
  await bo.shows(/replaces this browser’s profile, “Bo”.*forgets its seats/);
  await assertAccessible(bo);
  await bo.press("Show my recovery link first");
  assert.ok((await bo.field("Recovery link").inputValue()).endsWith(before.credential));
  await assertAccessible(bo);
  await bo.answer("Close");
  await bo.press("Use this profile");
  await untilEqual(() => bo.field("Your name").inputValue(), "Cy");
  assert.equal(await bo.page.evaluate(() => localStorage.getItem("inarow:/:seats")), "[]");
});

browserTest("an organiser who has never played has a profile to keep", async (t, visit) => {
  const server = await Server.start(t);
  const [organiser] = await people(server, ["Ann"]);
  await organiser.api.createTournament(FRIDAY);
  const laptop = await visitAs(visit, organiser, server.url, NEWCOMER);
  const carried = await transferLink(laptop, server);
  await until(async () => (await laptop.page.context().cookies()).length);

  const phone = await visit(server.url, NEWCOMER);
  await phone.invite("Bo");
  await phone.page.goto(carried);
  await phone.shows("It replaces this browser’s profile.");
  await phone.press("Use this profile");
  await phone.shows("Friday");

  // The organiser is in the laptop's cookie, and stays there until the player has chosen.
  const guest = JSON.stringify({ credential: guestCredential(), hasPlayed: true });
  await laptop.page.goto(`${server.url}/healthz`);
  await laptop.page.evaluate((text) => (localStorage["inarow:/:guest"] = text), guest);
  await laptop.page.goto(server.url);
  await laptop.press("Go back to the earlier one");
  await laptop.shows("Friday");
});

browserTest("one public name, and a name's buttons to challenge and block", async (t, visit) => {
  const server = await Server.start(t);
  const [ann, stranger] = await people(server, ["Ann", "Cy"]);
  await stranger.api.setName(stranger.player, "Cy");
  const bo = await visit(`${server.url}/?profile`, { ...PHONE, ...NEWCOMER });
  await bo.press("Choose a name");
  await bo.field("Public name").fill("Bo");
  await bo.answer("Save");
  await bo.button("Change your public name").waitFor();

  await ann.client.create({ name: "Ann" });
  await bo.page.goto(`${server.url}/?room=${ann.client.room}`);
  assert.equal(await bo.field("Your name").inputValue(), "Bo");
  await bo.join("Incognito");
  await bo.press("Ann");
  await bo.answer("Challenge");
  await bo.answer("Stay");
  assert.equal(bo.room, ann.client.room);
  await ann.client.resign();

  const other = await bo.another(`${server.url}/?profile`);
  await other.shows("You won");
  assert.equal(await other.page.locator(".public-name bdi").innerText(), "Bo");
  await bo.page.goto(server.url);
  await untilEqual(() => bo.field("Your name").inputValue(), "Bo");
  await bo.page.goto(`${server.url}/?player=${stranger.player}`);
  await bo.shows("only people whom you have met");
  await bo.page.goto(`${server.url}/?player=${ann.player}`);
  await bo.press("Block");
  await bo.shows("You have blocked this player");
  await other.press("Unblock Ann");
  await bo.button("Challenge").waitFor();
  await other.button("Ann").press("Enter");
  await other.answer("Challenge");
  await other.page.waitForURL((url) => url.searchParams.get("challenge") === ann.player);
});

browserTest("erasing resigns, removes the name, and makes a new guest", async (t, visit) => {
  const server = await Server.start(t, KEYS);
  const [ann, bo] = await againstClient(server, visit, {}, NEWCOMER);
  await bo.page.goto(`${server.url}/?profile`);
  const before = await guestOf(bo);
  await bo.press("Erase my profile");
  await bo.answer("Keep it");
  assert.equal((await server.host.player(before.player)).name, "Bo");

  await bo.press("Erase my profile");
  await bo.button("Erase for good").dblclick();
  await bo.alerts("You are now a new guest");
  await until(() => ann.state.status.state === "won");
  await assert.rejects(server.host.player(before.player), { code: "not_found" });
  assert.notEqual((await guestOf(bo)).player, before.player);
  assert.equal(await bo.field("Your name").inputValue(), "");
  assert.equal(await bo.page.evaluate(() => localStorage.getItem("inarow:/:seats")), "[]");
  await until(() => server.host.game(ann.state.game_id));
  await bo.page.goto(`${server.url}/?game=${ann.state.game_id}`);
  await bo.lists(2, "Deleted player");

  // Erasing the profile of a guest who has never played must not show an error.
  await bo.page.goto(`${server.url}/?profile`);
  await bo.press("Erase my profile");
  await bo.answer("Erase for good");
  await bo.alerts("You are now a new guest");
});

const eraseElsewhere = (server, guest) => new Api(server.url, guest).erasePlayer(guest.player);
const remembered = (tab) =>
  tab.page.evaluate(() => JSON.stringify([{ ...localStorage }, { ...sessionStorage }]));

browserTest(
  "a guest who is erased elsewhere is forgotten, and a new one plays on",
  async (t, visit) => {
    const server = await Server.start(t);
    const [, bo] = await againstClient(server, visit, {}, ERASED);
    const room = bo.page.url();
    await bo.page.goto(server.url);
    const before = await guestOf(bo);
    const [{ token }] = await bo.page.evaluate(() => JSON.parse(localStorage["inarow:/:seats"]));
    await bo.page.goto(room);
    await bo.lists(2, "you");

    await eraseElsewhere(server, before);
    await bo.alerts("either by you elsewhere or by whoever runs");
    for (const trace of [before.credential, before.player, token, "Bo"]) {
      assert.ok(!(await remembered(bo)).includes(trace), trace);
    }

    await bo.page.goto(server.url);
    await bo.invite("Cy");
    await bo.page.goto(server.url);
    const second = await guestOf(bo);
    assert.notEqual(second.player, before.player);
    await bo.page.goto("about:blank");
    await eraseElsewhere(server, second);
    await bo.page.goto(server.url);
    await bo.alerts("You are now a new guest");
    assert.equal(await bo.field("Your name").inputValue(), "");

    const third = await guestOf(bo);
    await bo.page.goto(`${server.url}/#guest=${before.credential}`);
    await bo.says("profile has been erased");
    assert.deepEqual(await guestOf(bo), third);
  },
);

browserTest("an opponent's open page loses an erased player's name and chat", async (t, visit) => {
  const server = await Server.start(t);
  const credential = guestCredential();
  const zach = server.player(credential);
  await zach.create({ name: "Zacharias" });
  const bo = await visit(`${server.url}/?room=${zach.room}`);
  await zach.chat("my phone is 555 0100");
  await server.client().join({ room: zach.room, name: "Cy" });
  await zach.chat("call me");
  const text = () => bo.page.locator("main").innerText();
  await until(async () => /Zacharias[^]*call me/.test(await text()));

  await eraseElsewhere(server, { credential, player: zach.player });
  await until(async () => !/Zacharias|0100|call me/.test(await text()));
  assert.match(await text(), /Deleted player resigned/);
});

browserTest("someone who resigns has lost, whatever the others then do", async (t, visit) => {
  const server = await Server.start(t, KEYS);
  const tab = await visit(`${server.url}/?profile`, NEWCOMER);
  const { player } = await guestOf(tab);
  for (const [teams, detail] of [
    [[[1, 2], [3]], "Your team won without you."],
    [undefined, "The others drew without you."],
  ]) {
    const { room, seats, game_id } = await server.host.hostRoom({
      rules: { players: 3, teams },
      seats: [{ player }, { name: "Mate" }, { name: "Rival" }],
    });
    const [me, mate, rival] = seats.map(() => server.client());
    await Promise.all(
      [me, mate, rival].map((one, at) => one.resume({ room, token: seats[at].token })),
    );
    await until(() => me.state.game === 1);
    await me.resign();
    if (teams) await rival.resign();
    else for (const one of [mate, rival]) await one.offer("draw");
    await until(() => server.host.game(game_id));
    await tab.page.goto(`${server.url}/?room=${room}#token=${seats[0].token}`);
    await tab.says("You lost");
    await tab.shows(detail);
  }
  await tab.page.goto(`${server.url}/?profile`);
  await untilEqual(() => historyOf(tab).filter({ hasText: "You lost" }).count(), 2);
});

browserTest("the replay of a result that was undone says so", async (t, visit) => {
  const server = await Server.start(t);
  const solo = server.player(guestCredential());
  await solo.create({ rules: { players: 1, win_length: 1, undo: "free" } });
  const id = solo.state.game_id;
  await solo.move({ row: 0, col: 0 });
  await solo.offer("undo");
  await until(async () => (await new Api(server.url).game(id)).taken_back);
  await (await visit(`${server.url}/?game=${id}`)).shows("taken back");
});
