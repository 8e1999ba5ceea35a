// Tests a whole club tournament, from the organiser's creation form to downloading the results.

import assert from "node:assert/strict";

import { Api } from "../../../protocol/js/inarow.js";
import { readQr } from "../../../scripts/js/harness/packages.js";
import { Server } from "../../../scripts/js/harness/server.js";
import { roundOf } from "../../../scripts/js/harness/tournaments.js";
import { until } from "../../../scripts/js/harness/waiting.js";
import { browserTest } from "./harness/browser.js";
import { Tab } from "./harness/tab.js";
import { NARROW, download, enter, link, rowsOf } from "./harness/tournaments.js";

const NAMES = ["Ann", "Bo", "=1+1", "Dée", "<b>Eli</b>"];

async function scan(tab) {
  const { pixels, width } = await tab.page.locator(".qr canvas").evaluate((canvas) => {
    const width = canvas.width * 4;
    const pen = new OffscreenCanvas(width, width).getContext("2d");
    pen.imageSmoothingEnabled = false;
    pen.drawImage(canvas, 0, 0, width, width);
    return { pixels: [...pen.getImageData(0, 0, width, width).data], width };
  });
  return readQr(Uint8ClampedArray.from(pixels), width, width).data;
}

browserTest(
  "five people play an evening, and one closes the tab and comes back",
  async (t, visit) => {
    const server = await Server.start(t);
    const api = new Api(server.url);
    const ann = await visit(server.url);
    await ann.press(link(ann, "Organise a tournament"));
    await ann.press("Create tournament");
    await ann.alerts("Give the tournament a name.");
    await ann.field("Tournament name").fill("Friday night");
    const choices = { game: "Tic-tac-toe", clock: "15 min + 10 s", rounds: "2", pause: "5 s" };
    for (const [name, label] of Object.entries(choices))
      await ann.page.locator(`[name=${name}]`).selectOption({ label });
    await ann.pressTwice("Create tournament");
    await ann.says("Friday night");
    const url = await scan(ann);
    assert.equal(url, ann.page.url());
    const id = new URL(url).searchParams.get("tournament");

    const tabs = new Map([["Ann", ann]]);
    for (const name of NAMES.slice(1)) tabs.set(name, await visit(url, NARROW));
    for (const [name, tab] of tabs) {
      await enter(tab, name);
      await tab.shows(`You’re in, as ${name}`);
    }
    await ann.shows("5 players, so 2 rounds.");
    await ann.recordTones();
    await ann.pressTwice("Start round 1");

    for (const number of [1, 2]) {
      const { games, bye } = await roundOf(api, id, number);
      const { standings } = await api.tournament(id);
      const nameOf = (player) => standings.find((entrant) => entrant.player === player).name;
      const tabOf = (player) => tabs.get(nameOf(player));
      if (number === 1) await until(async () => (await ann.tones()).includes("659 880 1047"));
      else {
        // Reopen the closed tab. Even from the home screen, the page must take a player to their game.
        const [name, closed] = [...tabs].find(([, tab]) => tab.page.isClosed());
        const isBye = name === nameOf(bye);
        tabs.set(name, await Tab.open(closed.page.context(), isBye ? url : server.url));
      }
      await tabOf(bye).shows("You have a bye this round");
      if (number === 1) {
        await tabOf(bye).press(link(tabOf(bye), /^Watch: /));
        await tabOf(bye).shows("Watching · Round 1 · Friday night");
      }
      for (const [index, { players, room }] of games.entries()) {
        const [first, second] = players.map(tabOf);
        await first.play(1, 1);
        await second.says("Your turn");
        assert.equal(second.room, room);
        await until(async () => (await second.page.title()).startsWith(`● Round ${number} · `));
        await second.press("Resign");
        await second.answer("Resign");
        await first.says("You win");
        if (number > 1 || index > 0) continue;
        await first.press("Stay");
        await second.page.close();
      }
    }

    for (const tab of tabs.values()) await tab.shows(/You finished \d\w\w of 5/);
    const { standings } = await api.tournament(id);
    const shown = (await rowsOf(ann)).map((row) => row.replace(" you", ""));
    const expected = standings.map((at) => [at.rank, at.name, at.points, at.tiebreak].join("|"));
    assert.deepEqual(shown, expected);

    const csv = await download(ann, "Standings (CSV)");
    assert.equal(csv.name, "inarow-Friday-night.csv");
    assert.match(
      csv.text,
      /^\ufeff"Rank","Name","Points","Tiebreak","Withdrawn","Round 1","Round 2"\r\n/,
    );
    for (const name of [`"'=1+1"`, `"Dée"`]) assert.ok(csv.text.includes(name), csv.text);
    const sgf = await download(ann, "Games (SGF)");
    assert.equal(sgf.text.match(/\(;/g).length, 4);
  },
);
