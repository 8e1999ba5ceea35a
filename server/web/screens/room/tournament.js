// The tournament features of a room: the round's name, and returning to the standings.

import { bidiIsolate, isInGame, isOver } from "../../../../protocol/js/board/internals.js";
import { autoJoinIfEntered } from "../../app/auto-join.js";
import { navigation } from "../../app/navigation.js";
import { routeTo } from "../../app/routes.js";
import { subscribeToTournament } from "../../app/tournament-updates.js";
import { roundOfRoom } from "../../app/tournament.js";
import { formatWait } from "../../text/describe.js";
import { AUTO_JOIN } from "../../text/entrant.js";
import { ROUND, STANDINGS } from "../../text/tournaments.js";
import { button } from "../../ui/button.js";
import { hasDialog } from "../../ui/dialog.js";
import { every, redraw } from "../../ui/redraw.js";

/** @import { RoomContext } from "./room.js" */

const RETURN_TO_STANDINGS_DELAY_MS = 6000;
const REDRAW_MS = 250;

/**
 * Returns the room screen's tournament controls, or null if the room is not part of a tournament.
 * @param {Pick<RoomContext, "client" | "state" | "signal" | "code">} room
 */
export function tournamentPart({ client, state, signal, code }) {
  if (!state.tournament) return null;
  const subscription = subscribeToTournament(state.tournament, signal, () =>
    autoJoinIfEntered(subscription),
  );
  const goBack = () => navigation.go(routeTo("tournament", subscription.id));
  /** @type {number | null} The `performance.now()` at which to return to the standings. */
  let returnAt = null;
  let wasOver = isOver(state);
  let resumeUpdates = () => {};

  function onStateChange() {
    // Pause tournament updates during the player's game, because each update downloads the whole tournament.
    if (!isInGame(state, client.seat)) resumeUpdates();
    else
      subscription.pausedUntil ??= new Promise(
        (resolve) => (resumeUpdates = () => resolve((subscription.pausedUntil = null))),
      );
    if (isOver(state) && !wasOver && client.seat)
      returnAt = performance.now() + RETURN_TO_STANDINGS_DELAY_MS;
    wasOver = isOver(state);
  }
  onStateChange();
  client.on("change", () => signal.aborted || onStateChange());
  signal.addEventListener("abort", () => resumeUpdates());
  every(REDRAW_MS, signal, () => {
    if (returnAt === null) return;
    if (hasDialog()) returnAt = null;
    else if (performance.now() >= returnAt) goBack();
    redraw();
  });

  const roundTitle = () => {
    const number = subscription.tournament && roundOfRoom(subscription.tournament, code());
    return number ? ROUND.title(number) : "";
  };

  return {
    round: roundTitle,
    label: () =>
      [roundTitle(), bidiIsolate(subscription.tournament?.name ?? "")].filter(Boolean).join(" · "),
    /** @param {boolean} isMain */
    button: (isMain) =>
      button(STANDINGS.title, goBack, { icon: "standings", classes: isMain ? "primary" : "" }),
    prompt() {
      if (returnAt === null) return null;
      const text = AUTO_JOIN.returning(formatWait(Math.max(1, returnAt - performance.now())));
      const stay = { label: AUTO_JOIN.stay, action: () => (returnAt = null) };
      return { key: "returning", text, answers: [stay] };
    },
  };
}
