// The tournament features of a room: the round's name, what the result means, and returning to the standings.

import {
  bidiIsolate,
  formatWait,
  isInGame,
  isOver,
  nameInText,
} from "../../../../protocol/js/board/internals.js";
import { routeAfterGame } from "../../app/auto-join.js";
import { playersOf } from "../../app/entrant.js";
import { navigation } from "../../app/navigation.js";
import { subscribeToTournament } from "../../app/tournament-updates.js";
import { roundOfRoom } from "../../app/tournament.js";
import { OUTCOME, TOURNAMENT_ROOM } from "../../text/entrant.js";
import { ROUND, STANDINGS, scoreText } from "../../text/tournaments.js";
import { button } from "../../ui/button.js";
import { hasDialog } from "../../ui/dialog.js";
import { icon } from "../../ui/icons.js";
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
  // No long poll runs during the player's game, which would not show its updates.
  const isLive = () => !isInGame(state, client.seat);
  const subscription = subscribeToTournament(state.tournament, signal, undefined, isLive);
  const goBack = () => navigation.go(routeAfterGame(subscription.id));
  /** @type {number | null} The `performance.now()` at which to return to the standings. */
  let returnAt = null;
  let wasOver = isOver(state);

  client.on("change", () => {
    if (signal.aborted || wasOver || !isOver(state)) return;
    wasOver = true;
    if (!client.seat) return;
    returnAt = performance.now() + RETURN_TO_STANDINGS_DELAY_MS;
    subscription.restart();
  });
  every(REDRAW_MS, signal, () => {
    if (returnAt === null) return;
    if (hasDialog()) returnAt = null;
    else if (performance.now() >= returnAt) goBack();
    redraw();
  });

  const roundNumber = () => subscription.tournament && roundOfRoom(subscription.tournament, code());
  const roundTitle = () => {
    const number = roundNumber();
    return number ? ROUND.title(number) : "";
  };
  /** Whether the game still counts. Ending a tournament drops the round that is being played. */
  const counts = () => subscription.tournament?.state !== "finished" || Boolean(roundNumber());

  /** Stops the countdown to the standings. */
  const stay = () => void (returnAt = null);

  return {
    counts,
    stay,
    round: roundTitle,
    label: () =>
      [roundTitle(), bidiIsolate(subscription.tournament?.name ?? "")].filter(Boolean).join(" · "),
    /** Explains a result that the organiser set, or that needed no play. Returns "" for any other. */
    explainResult() {
      const { tournament } = subscription;
      const game = tournament?.rounds
        .flatMap(({ games }) => games)
        .find(({ room }) => room === code());
      if (!tournament || !game?.points) return "";
      const [first, second] = playersOf(tournament, game, game.players[0]);
      const [winner, loser] = game.points[0] > game.points[1] ? [first, second] : [second, first];
      const isLevel = game.points[0] === game.points[1];
      if (game.corrected && isLevel) return TOURNAMENT_ROOM.scored(scoreText(game.points));
      if (game.corrected) return TOURNAMENT_ROOM.awarded(nameInText(winner.name));
      if (!game.forfeit || isLevel) return "";
      return (loser.status === "removed" ? OUTCOME.removed : OUTCOME.absent)(
        nameInText(loser.name),
      );
    },
    /** @param {boolean} isMain */
    button: (isMain) =>
      button(STANDINGS.title, goBack, {
        icon: icon("standings"),
        classes: isMain ? "primary" : "",
      }),
    prompt() {
      if (!counts() && !isOver(state))
        return { key: "dropped", text: TOURNAMENT_ROOM.dropped, answers: [] };
      if (returnAt === null) return null;
      const text = TOURNAMENT_ROOM.returning(formatWait(Math.max(1, returnAt - performance.now())));
      return { key: "returning", text, answers: [{ label: TOURNAMENT_ROOM.stay, action: stay }] };
    },
  };
}
