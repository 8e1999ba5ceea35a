// Tests the operator's screen, `?admin`.

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { KEYS } from "../../../scripts/js/harness/keys.js";
import { Server } from "../../../scripts/js/harness/server.js";
import { FRIDAY, people } from "../../../scripts/js/harness/tournaments.js";
import { until } from "../../../scripts/js/harness/waiting.js";
import { Wire } from "../../../scripts/js/harness/wire.js";
import { browserTest } from "./harness/browser.js";
import { assertAccessible, link } from "./harness/tournaments.js";

const OPTIONS = {
  viewport: { width: 360, height: 640 },
  reducedMotion: "reduce",
  expectedErrors: /status of 4\d\d|net::/,
};
const RUDE = "<img src=x>";

async function signIn(tab, key = KEYS["api-key"]) {
  await tab.field("API key").fill(key);
  await tab.press("Sign in");
}

async function operator(visit, server, section, options) {
  const tab = await visit(`${server.url}/?admin=${section}`, { ...OPTIONS, ...options });
  await signIn(tab);
  await tab.button("Refresh").waitFor();
  return tab;
}

const dialogOf = ({ page }) => page.getByRole("dialog");

/** Presses a button, confirms in the dialog, and waits for `outcome` and for the dialog to close. */
async function confirm(tab, button, answer, outcome) {
  await tab.press(button);
  await tab.answer(answer);
  await dialogOf(tab).waitFor({ state: "hidden" });
  await tab.alerts(outcome);
}

const formButton = ({ page }, form, name) =>
  page.getByRole("form", { name: form }).getByRole("button", { name });

browserTest("the key that the server made opens the screen, for one tab", async (t, visit) => {
  const folder = mkdtempSync(join(tmpdir(), "inarow-"));
  const server = await Server.start(t, { store: join(folder, "club.db") });
  t.after(() => rmSync(folder, { recursive: true }));
  const wire = await Wire.to(t, server);
  const keyFile = join(folder, "club.db-key");
  const key = readFileSync(keyFile, "utf8");
  const tab = await visit("about:blank", OPTIONS);
  const urls = [];
  tab.page.on("request", (request) => urls.push(request.url()));
  await tab.page.goto(wire.url);
  await tab.button("Invite friends").waitFor();
  assert.deepEqual(
    urls.filter((url) => url.includes("admin")),
    [],
  );

  await tab.page.goto(`${wire.url}/?admin`);
  await tab.press("Sign in");
  await tab.alerts("Paste the key first.");
  for (const wrong of [key.slice(1), "clé"]) {
    await signIn(tab, wrong);
    await tab.alerts("That is not this server’s key.");
  }
  await assertAccessible(tab);
  await signIn(tab, `  ${key}\n`);
  await tab.shows("No room is in use.");
  await tab.page.reload();
  await tab.shows("No room is in use.");
  await (await tab.another(tab.page.url())).field("API key").waitFor();
  assert.ok(!`${urls} ${tab.page.url()}`.includes(key.trim()));

  await server.stop("SIGKILL");
  await tab.press("Refresh");
  await tab.alerts("The connection was lost.");
  rmSync(keyFile);
  await server.launch();
  await tab.press("Try again");
  await tab.alerts("no longer accepts that key");
  const newKey = readFileSync(keyFile, "utf8").trim();
  await signIn(tab, newKey);
  await tab.press("Forget the key");
  await tab.field("API key").waitFor();
  const stored = await tab.page.evaluate(() => JSON.stringify([sessionStorage, localStorage]));
  assert.ok(!stored.includes(newKey));
});

browserTest("a server with no key says how to give it one", async (t, visit) => {
  const tab = await visit(`${(await Server.start(t)).url}/?admin`);
  await tab.shows("INAROW_API_KEY");
  assert.equal(await tab.field("API key").count(), 0);
});

browserTest("a room's row bans, erases and closes", async (t, visit) => {
  const server = await Server.start(t, KEYS);
  const [ann, bo] = await people(server, [RUDE, "Bo"]);
  await ann.client.create({ name: ann.name });
  const { room } = ann.client;
  await bo.client.join({ room, name: bo.name });
  const tab = await operator(visit, server, "rooms", { colorScheme: "dark" });
  await tab.shows(`The address of ${RUDE} and Bo`);
  await assertAccessible(tab);
  const [watching] = await Promise.all([
    tab.page.waitForEvent("popup"),
    tab.press(link(tab, `Watch: ${room}`)),
  ]);
  await watching.getByRole("application", { name: "Board" }).waitFor();
  await watching.close();

  await confirm(tab, `Ban: ${RUDE}`, "Ban the player", `${RUDE} is banned.`);
  await until(() => ann.client.closeReason?.code === 1008);
  await confirm(tab, `Erase: ${RUDE}`, "Erase for good", "The player is erased.");
  await tab.button(`Erase: ${RUDE}`).waitFor({ state: "detached" });
  await confirm(tab, "Ban: 127.0.0.1", "Ban the address", "127.0.0.1 is banned.");
  assert.deepEqual((await server.host.bans()).bans, [
    { player: ann.player },
    { address: "127.0.0.1/32" },
  ]);

  await tab.pressTwice(`Close: ${room}`);
  await assertAccessible(tab);
  await tab.pressTwice("Close the room");
  await tab.alerts("The room is closed.");
  await tab.shows("No room is in use.");
  await dialogOf(tab).waitFor({ state: "hidden" });
  await tab.page.getByRole("textbox").fill(` ${server.url}/?room=${room} `);
  await confirm(tab, "Close", "Close the room", "There is no such room.");
});

browserTest(
  "rooms are paged, and closed by keyboard without losing one's place",
  async (t, visit) => {
    const server = await Server.start(t, { ...KEYS, limits: "off" });
    const clients = Array.from({ length: 51 }, () => server.client());
    await Promise.all(clients.map((client) => client.create({})));
    const [first, ...rest] = clients.map(({ room }) => room).sort();
    const tab = await operator(visit, server, "rooms");
    await tab.press("Rooms in use: next page");
    const close = tab.button(`Close: ${rest.at(-1)}`);
    const pressKey = async (key, target) => {
      await tab.page.keyboard.press(key);
      await until(() => target.evaluate((element) => element.matches(":focus")));
    };
    await close.focus();
    await pressKey("Enter", tab.button("Cancel"));
    await pressKey("Escape", close);
    await pressKey("Enter", tab.button("Cancel"));
    await pressKey("Tab", tab.button("Close the room"));
    await pressKey("Enter", tab.page.getByRole("main"));
    await tab.shows("Nothing is left on this page.");
    await tab.press("Rooms in use: previous page");
    await tab.shows(first);
  },
);

browserTest("players and networks are banned, unbanned and erased by typing", async (t, visit) => {
  const server = await Server.start(t, KEYS);
  await server.archiveGame({ seats: [{ player: "site:ann", name: "Ann" }, { name: "Bo" }] });
  const tab = await operator(visit, server, "players");
  const [banPlayer, banAddress] = ["Player’s", "Address"].map((it) => formButton(tab, it, "Ban"));
  const [player, address] = [/^Player’s/, /^Address/].map((name) =>
    tab.page.getByRole("textbox", { name }),
  );
  await tab.shows("Nobody is banned.");
  await player.fill("Ann Lee");
  await tab.press(banPlayer);
  await tab.alerts("not a profile link");
  await player.fill(`${server.url}/?player=site%3Aann\n`);
  await confirm(tab, banPlayer, "Ban the player", "Ann is banned.");
  await address.fill("192.0.2.999");
  await confirm(tab, banAddress, "Ban the address", "Nothing was banned");
  await address.fill("192.0.2.7/24");
  await confirm(tab, banAddress, "Ban the address", "is banned.");
  await assertAccessible(tab);
  await confirm(tab, "Lift: Ann", "Lift the ban", "The ban is lifted.");
  assert.deepEqual((await server.host.bans()).bans, [{ address: "192.0.2.0/24" }]);

  await tab.press("Erase");
  await tab.page.context().setOffline(true);
  await tab.answer("Erase for good");
  await tab.alerts("The connection was lost.");
  await tab.page.context().setOffline(false);
  await tab.answer("Erase for good");
  await tab.alerts("The player is erased.");
  await assert.rejects(server.host.player("site:ann"), { code: "not_found" });
  await dialogOf(tab).waitFor({ state: "hidden" });
  await tab.press("Erase");
  await dialogOf(tab).getByText("No profile has this id").waitFor();
});

browserTest("a tournament's rude names are changed, and it is ended", async (t, visit) => {
  const server = await Server.start(t, KEYS);
  const [ann, bo, cy, di] = await people(server, ["Ann", RUDE, "Cy", "Di"]);
  const { id } = await ann.api.createTournament({ ...FRIDAY, name: "Rude cup", public: true });
  for (const person of [ann, bo, cy, di]) await person.enter(id);
  await ann.api.startTournament(id);
  const ended = await cy.api.createTournament({ ...FRIDAY, name: "Old", public: true });
  for (const person of [ann, cy]) await person.enter(ended.id);
  await cy.api.startTournament(ended.id);
  await cy.api.endTournament(ended.id);
  const tab = await operator(visit, server, "tournaments");
  await confirm(tab, "Take off the list: Old", "Take it off", "is off the list.");
  await tab.shows("not listed");
  await assertAccessible(tab);

  await tab.press(link(tab, "Manage: Rude cup"));
  const rename = async (name) => {
    await tab.field("New name").fill(name);
    await tab.answer("Save");
  };
  await tab.press(`Rename: ${RUDE}`);
  await rename("cy");
  await tab.alerts("Another player has that name.");
  await assertAccessible(tab);
  await rename("Bo");
  await confirm(tab, "Remove: Bo", "Remove the entrant", "Bo is removed.");
  await confirm(tab, "Ban: Di", "Ban the player", "Di is banned.");
  await tab.press("Rename: Rude cup");
  await rename("Cup");
  await confirm(tab, "End: Cup", "End the tournament", "The tournament is over.");
  await assertAccessible(tab);
  const { name, state, standings } = await server.host.tournament(id);
  const { name: entrant, status } = standings.find(({ player }) => player === bo.player);
  assert.deepEqual([name, state, entrant, status], ["Cup", "finished", "Bo", "removed"]);
  assert.deepEqual((await server.host.tournaments()).tournaments, []);

  await tab.page.goBack();
  await tab.page.getByRole("textbox").fill(`${server.url}/?tournament=${ended.id}`);
  await tab.press("Manage");
  await tab.button("Rename: Old").waitFor();
});
