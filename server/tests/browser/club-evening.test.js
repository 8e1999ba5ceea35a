// Tests a whole club evening of seven, in which the organiser uses every control from a phone.

import assert from "node:assert/strict";

import { Api } from "../../../protocol/js/inarow.js";
import { load } from "../../../scripts/js/harness/packages.js";
import { Server } from "../../../scripts/js/harness/server.js";
import { roundOf } from "../../../scripts/js/harness/tournaments.js";
import { until, untilEqual } from "../../../scripts/js/harness/waiting.js";
import { PHONE, browserTest } from "./harness/browser.js";
import { Tab } from "./harness/tab.js";
import {
  EXPECTED_4XX,
  NARROW,
  assertAccessible,
  changeSettings,
  correct,
  download,
  enter,
  fill,
  fromMenu,
  link,
  rename,
  rowsOf,
} from "./harness/tournaments.js";

const { default: readQr } = await load("jsqr");

const NAMES = ["Ann", "Bo", "=1+1", "Dée", "<b>Eli</b>", "Flo", "Rude"];
/** The organiser's time zone, which has no daylight saving. */
const ZONE = { timezoneId: "Asia/Tokyo", locale: "en-GB" };
const ZONE_OFFSET_MS = 9 * 3_600_000;
const MINUTE_MS = 60_000;
const WEEK_MS = 7 * 24 * 60 * MINUTE_MS;
const BOARD = { rows: 4 };

/** Returns a time as the organiser types it. */
const typedTime = (at) => new Date(at + ZONE_OFFSET_MS).toISOString().slice(0, 16);
const minutesFromNow = (minutes) => (Math.ceil(Date.now() / MINUTE_MS) + minutes) * MINUTE_MS;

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

/** Creates the tournament, with custom rules and a start time, and returns its link. */
async function create(organiser, startsAt) {
  await organiser.press(link(organiser, "Organise a tournament"));
  assert.equal(await organiser.page.locator("[name=game]").inputValue(), "gomoku-swap2");
  await organiser.press("Create tournament");
  await organiser.alerts("Give the tournament a name.");
  await fill(organiser, { title: "Friday", startsAt: typedTime(minutesFromNow(-5)) });
  await organiser.press("Create tournament");
  await organiser.alerts("That time has passed.");
  await fill(organiser, { startsAt: typedTime(startsAt), game: "Custom", rows: "4", cols: "4" });
  await organiser.field("Swap2 opening").uncheck();
  await fill(organiser, { win_length: "4", clock: "Other…", minutes: "12", pause: "15 min" });
  await assertAccessible(organiser);
  await organiser.pressTwice("Create tournament");
  await organiser.says("Friday");
  await organiser.shows("Exactly 4 in a row on 4×4");
  return scan(organiser);
}

/** Plays a game that `second` resigns, after both have moved so that it is no forfeit. */
async function play(first, second) {
  await first.play(0, 0, BOARD);
  await second.play(1, 1, BOARD);
  await second.press("Resign");
  await second.answer("Resign");
  await first.says("You win");
}

/** Creates next week's tournament from the one on screen, and checks the series that they form. */
async function continueSeries(organiser, api, id) {
  const { settings, standings } = await api.tournament(id);
  await organiser.press("Start next week’s");
  await organiser.says("Next week’s tournament");
  await organiser.pressTwice("Create tournament");
  await organiser.shows("It can start once two players have entered.");
  const nextUrl = organiser.page.url();
  const next = await api.tournament(new URL(nextUrl).searchParams.get("tournament"));
  const starts_at = settings.starts_at + WEEK_MS;
  assert.deepEqual(next.settings, { ...settings, starts_at, follows: id });

  await organiser.press(link(organiser, "Season’s table"));
  await organiser.shows(`${standings[0].name}`);
  assert.equal((await rowsOf(organiser)).length, NAMES.length);
  await assertAccessible(organiser);
  await organiser.press("QR code");
  const seriesUrl = await scan(organiser);
  assert.equal(new URL(seriesUrl).search, `?series=${id}`);
  await organiser.answer("Close");
  await organiser.press(link(organiser, "Enter or follow"));
  await until(() => organiser.page.url() === nextUrl);

  await fromMenu(organiser, "Call it off");
  await organiser.button("Cancel").waitFor();
  await organiser.answer("Call it off");
  await organiser.shows("Ended without a result");
  await organiser.page.goto(seriesUrl);
  await organiser.press(link(organiser, "See the results"));
  await until(() => organiser.page.url().endsWith(`?tournament=${id}`));
}

browserTest("seven play an evening that is run from a phone", async (t, visit) => {
  const server = await Server.start(t, { limits: "off" });
  const api = new Api(server.url);
  const phone = { ...PHONE, viewport: { width: 360, height: 640 } };
  const organiser = await visit(server.url, { ...phone, ...ZONE, ...EXPECTED_4XX });
  const tomorrow = minutesFromNow(24 * 60);
  const url = await create(organiser, tomorrow);
  assert.equal(url, organiser.page.url());
  const id = new URL(url).searchParams.get("tournament");
  assert.equal((await api.tournament(id)).settings.starts_at, tomorrow);
  await organiser.shows(new RegExp(`^\\s*Starts \\w{3}.*${typedTime(tomorrow).slice(-4)}`));

  const wall = await visit(`${url}&projector`, EXPECTED_4XX);
  const tabs = new Map();
  for (const name of NAMES) {
    tabs.set(name, await visit(url, { ...NARROW, ...EXPECTED_4XX }));
    await enter(tabs.get(name), name);
  }
  await organiser.shows("7 players, so 5 rounds.");

  // Before the start.
  const startsAt = typedTime(minutesFromNow(30));
  await changeSettings(organiser, { title: "Friday night", startsAt, rounds: "3" });
  await wall.says("Friday night");
  await wall.shows(/Starts at .*, in [23]\d:\d\d/);
  await organiser.pressTwice("Pause");
  await wall.shows("Paused before the start");
  await organiser.press("Resume");
  await rename(organiser, "Rude", " ann ");
  await organiser.alerts("Another player has that name.");
  await fill(organiser, { entrant: "Gus" });
  await organiser.answer("Rename");
  await wall.shows("Gus");
  tabs.set("Gus", tabs.get("Rude"));
  await tabs.get("Ann").recordTones();
  await organiser.pressTwice("Start round 1");
  await organiser.answer("Start now");

  // In round 1, one game is played, one is stopped by the organiser, and one is forfeited.
  const first = await roundOf(api, id, 1);
  const { standings } = await api.tournament(id);
  const nameOf = (player) => standings.find((entrant) => entrant.player === player).name;
  const tabOf = (player) => tabs.get(nameOf(player));
  const [played, stopped, forfeited] = first.games.map(({ players }) => players.map(nameOf));
  await until(async () => (await tabs.get("Ann").tones()).includes("659 880 1047"));
  await organiser.press("Pause");
  await wall.shows("Round 1 of 3, then paused");
  await tabOf(first.bye).shows("You have a bye this round");
  await tabOf(first.bye).press(link(tabOf(first.bye), /^Watch: /));
  await tabOf(first.bye).shows("Watching · Round 1 · Friday night");
  await play(...played.map((name) => tabs.get(name)));
  await tabs.get(played[0]).press("Stay");
  await tabs.get(played[1]).page.close();

  await tabs.get(stopped[0]).says("Your turn");
  await correct(organiser, { round: 1, game: 2, result: "Draw", button: "Stop and set" });
  await wall.shows(/Corrected by the organiser: .* ½–½ .* \(round\s1\)\./);
  await organiser.press(`Rename or remove ${forfeited[0]}`);
  await organiser.answer("Remove from tournament");
  await organiser.answer(/^Remove$/);
  await wall.shows("Paused after round 1");
  await wall.shows("forfeit");
  await rename(organiser, forfeited[0], "Gone");
  await wall.shows("Gone");
  await until(async () => !(await wall.page.locator("main").innerText()).includes(forfeited[0]));
  await correct(organiser, { round: 1, game: 1, result: "0–1" });
  await wall.shows(/Corrected by the organiser: .* 0–1 .* \(round\s1\) and /);
  await changeSettings(organiser, { pause: "5 s" });
  await organiser.press("Resume");

  // Round 2 is left out, because the organiser ends the tournament after only one of its games.
  const second = await roundOf(api, id, 2);
  tabs.set(played[1], await Tab.open(tabs.get(played[1]).page.context(), server.url));
  const { players } = second.games.find((game) => game.players.map(nameOf).includes(played[1]));
  await play(...players.map(tabOf));
  await fromMenu(organiser, "End tournament");
  await organiser.page.getByRole("dialog").getByText("A round in progress is left out").waitFor();
  await organiser.answer("End it");
  await wall.shows(/ wins| share first place/);

  // After the finish.
  await correct(organiser, { round: 1, game: 2, result: "1–0" });
  await rename(organiser, "Gone", "Hal");
  await wall.shows("Hal");
  await tabs.get(played[1]).shows("You finished");
  const final = await api.tournament(id);
  assert.deepEqual(
    final.rounds.map(({ games }) => games.map(({ points }) => points.join("–"))),
    [["0–1", "1–0", "0–1"]],
  );
  const expected = final.standings.map(({ rank, name, status, points }) => [
    `${rank}`,
    status === "removed" ? `${name} removed` : name,
    `${points}`,
  ]);
  const shownRows = async () => (await rowsOf(organiser)).map((row) => row.split("|").slice(0, 3));
  await untilEqual(shownRows, expected);
  await organiser.press("Cross-table");
  await organiser.shows("F marks a forfeit. * marks a corrected result.");
  await assertAccessible(organiser);
  assert.equal(await download(organiser, "Standings (Excel)"), "inarow-Friday-night.xlsx");
  assert.equal(await download(organiser, "Games (SGF)"), "inarow-Friday-night.zip");

  await continueSeries(organiser, api, id);
});
