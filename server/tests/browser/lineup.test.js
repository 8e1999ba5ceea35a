// Tests that a game still shows its original players after other people take their seats.

import assert from "node:assert/strict";

import { Server } from "../../../scripts/js/harness/server.js";
import { untilEqual } from "../../../scripts/js/harness/waiting.js";
import { browserTest } from "./harness/browser.js";
import { playTopRow, twoPlayers } from "./harness/tab.js";

for (const name of ["Eve", "Ann"]) {
  browserTest(
    `a newcomer called ${name} gets neither Ann’s win nor her words`,
    async (t, visit) => {
      const [ann, bo] = await twoPlayers(visit, (await Server.start(t)).url);
      await playTopRow(ann, bo);
      await ann.say("good game");
      await bo.button("Undo").waitFor();
      await ann.press("Leave");
      await bo.lists(1, /Ann\s*left the game/);
      await bo.says("Ann wins");
      const newcomer = await visit(bo.page.url());
      await newcomer.join(name);
      await newcomer.say("hello");

      for (const isReloaded of [false, true]) {
        for (const tab of [bo, newcomer]) {
          if (isReloaded) await tab.page.reload();
          const lines = tab.page.getByRole("log").getByRole("paragraph");
          const texts = async () =>
            (await lines.allInnerTexts()).map((line) => line.replace("\n", ""));
          await untilEqual(texts, ["Ann good game", `${name} hello`]);
          await tab.says("Ann wins");
          await tab.press("5 c3, by Ann");
        }
        assert.equal(await newcomer.button("Undo").count(), 0);
      }

      await bo.press("Rematch");
      await newcomer.press("Accept");
      await playTopRow(bo, newcomer);
      await newcomer.button("Undo").waitFor();
    },
  );
}

browserTest("a player who leaves a running game keeps their name in it", async (t, visit) => {
  const server = await Server.start(t);
  const [ann, bo] = [server.client(), server.client()];
  await ann.create({ rules: { players: 3 }, name: "Ann" });
  await bo.join({ room: ann.room, name: "Bo" });
  await ann.addBot();
  await ann.move({ row: 1, col: 1 });
  await ann.leave();
  const watcher = await visit(`${server.url}/?room=${bo.room}`);
  await watcher.lists(1, /Ann\s*left the game/);
  await watcher.board.press("l");
  await watcher.announces("b2: Ann");
});
