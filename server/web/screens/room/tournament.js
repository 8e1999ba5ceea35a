// A room's place in its tournament: which round it is, and the way back to the standings.

import { isInGame, isOver, isolated } from "../../../../protocol/js/board/internals.js";
import { attendIfEntered } from "../../app/escort.js";
import { follow } from "../../app/following.js";
import { routeTo } from "../../app/routes.js";
import { roundOfRoom } from "../../app/tournament.js";
import { roughly } from "../../text/describe.js";
import { ESCORT, ROUND } from "../../text/tournaments.js";
import { button } from "../../ui/button.js";
import { hasDialog } from "../../ui/dialog.js";
import { every, redraw } from "../../ui/redraw.js";

/** @import { Room } from "./context.js" */
/** @import { Prompt } from "./prompts.js" */

const RESULT_MS = 6000;
const TICK_MS = 250;

/**
 * Null for a room that is in no tournament.
 * @param {Pick<Room, "client" | "state" | "navigation" | "signal" | "code">} room
 */
export function tournamentPart({ client, state, navigation, signal, code }) {
  if (!state.tournament) return null;
  const followed = follow(state.tournament, signal, () => attendIfEntered(navigation, followed));
  const goBack = () => navigation.go(routeTo("tournament", followed.id));
  /** @type {number | null} When the player is taken back to the standings. */
  let leavesAt = null;
  let wasOver = isOver(state);
  let wake = () => {};

  function keepUp() {
    // Each result elsewhere is a download of the whole tournament, which no player needs in mid-game.
    if (!isInGame(state, client.seat)) wake();
    else followed.rest ??= new Promise((resolve) => (wake = () => resolve((followed.rest = null))));
    if (isOver(state) && !wasOver && client.seat) leavesAt = performance.now() + RESULT_MS;
    wasOver = isOver(state);
  }
  keepUp();
  client.on("change", () => signal.aborted || keepUp());
  signal.addEventListener("abort", () => wake());
  every(TICK_MS, signal, () => {
    if (leavesAt === null) return;
    if (hasDialog()) leavesAt = null;
    else if (performance.now() >= leavesAt) goBack();
    redraw();
  });

  const round = () => {
    const number = followed.tournament && roundOfRoom(followed.tournament, code());
    return number ? ROUND.title(number) : "";
  };

  return {
    round,
    label: () => [round(), isolated(followed.tournament?.name ?? "")].filter(Boolean).join(" · "),
    /** @param {boolean} isMain */
    button: (isMain) =>
      button(ESCORT.standings, goBack, { icon: "standings", look: isMain ? "primary" : "" }),
    /** @returns {Prompt[]} */
    prompts() {
      if (leavesAt === null) return [];
      const text = ESCORT.returning(roughly(Math.max(1, leavesAt - performance.now())));
      const stay = { label: ESCORT.stay, act: () => (leavesAt = null) };
      return [{ key: "returning", text, answers: [stay] }];
    },
  };
}
