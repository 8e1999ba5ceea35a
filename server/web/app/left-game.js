// Leads a player back to a game that they have left in this tab, and could soon lose by staying away.

import { nameInText } from "../../../protocol/js/board/internals.js";
import { describeCompany } from "../text/general.js";
import { LEFT_GAME } from "../text/home.js";
import { addReminderSource } from "../ui/reminder.js";
import { live } from "./live.js";
import { knownPlayerId } from "./player.js";
import { isEnteringRoom, mustStayInGame, visitRoom } from "./rooms.js";
import { parseRoute } from "./routes.js";
import { seatsIn, thisTabsToken } from "./storage.js";
import { cannotWait, gamesAwaitingMove } from "./turns.js";

/** @returns {import("../ui/reminder.js").Reminder | null} */
function reminder() {
  const { screen, id } = parseRoute(location.search);
  // The home screen lists the game first.
  if (!screen || isEnteringRoom() || mustStayInGame()) return null;
  const me = knownPlayerId();
  const left = live.mine?.rooms.find(
    (listed) =>
      listed.room !== id &&
      thisTabsToken(listed.room) &&
      cannotWait(listed, me, seatsIn(listed.room)),
  );
  if (!left) return null;
  const isMyTurn = gamesAwaitingMove([left], me).length > 0;
  const names = left.players.flatMap(({ player, name }) => (player === me ? [] : nameInText(name)));
  return {
    title: isMyTurn ? LEFT_GAME.yourTurn : LEFT_GAME.goesOn,
    detail: describeCompany(names),
    tone: isMyTurn ? "urgent" : undefined,
    label: LEFT_GAME.go,
    action: () => visitRoom(left.room, { takesOver: true }),
  };
}

export const remindOfLeftGame = () => addReminderSource(reminder);
