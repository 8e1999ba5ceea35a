// Starts a game with the computer from the position on the analysis board.

import { seatAt } from "../../../../protocol/js/board/internals.js";
import { ENTER_ROOM } from "../../app/navigation.js";
import { enterRoom } from "../../app/rooms.js";
import { savedName } from "../../app/storage.js";
import { info } from "../../info.js";
import { PLAY_FROM_HERE } from "../../text/analysis.js";
import { PAGE } from "../../text/general.js";
import { button } from "../../ui/button.js";
import { closeDialog, openDialog } from "../../ui/dialog.js";
import { toast } from "../../ui/notices.js";
import { html } from "../../vendor/lit-html/lit-html.js";
import { plainRules } from "./rules.js";
import { hasEnded, movesTo } from "./tree.js";

/** @import { BotLevel, Cell, Rules } from "../../../../protocol/js/types.js" */
/** @import { Tree } from "./tree.js" */

/** @type {(rules: Rules, start: Cell[], level: BotLevel) => Promise<unknown>} */
const startGame = (rules, start, level) =>
  enterRoom(async (client) => {
    const [name, seat] = [savedName(), seatAt(rules, start.length)];
    await client.create({ rules: { ...rules, ...(start.length && { start }) }, name, seat });
    await client.addBot(level);
  });

/** @param {Tree} tree */
export function openComputerDialog({ rules, current }) {
  if (hasEnded(current)) return toast(PLAY_FROM_HERE.over);
  if (rules.players > 2) return toast(PLAY_FROM_HERE.teams);
  if (info.max_start && current.number > info.max_start)
    return toast(PLAY_FROM_HERE.tooLong(info.max_start));
  const levelButton = (/** @type {BotLevel} */ level) =>
    button(PAGE.levels[level], () => startGame(plainRules(rules), movesTo(current), level), {
      key: ENTER_ROOM,
      classes: "primary",
    });
  openDialog({
    title: PLAY_FROM_HERE.title,
    body: () => html`
      <p class="muted">${PLAY_FROM_HERE.detail}</p>
      <div class="buttons">
        ${/** @type {BotLevel[]} */ (Object.keys(PAGE.levels)).map(levelButton)}
      </div>
      ${button(PAGE.cancel, closeDialog, { key: ENTER_ROOM })}
    `,
  });
}
