// Removes a game from the player's list, by giving up their seat. A running game is resigned only once they agree.

import { isInGame } from "../../../../protocol/js/board/internals.js";
import { RequestError } from "../../../../protocol/js/inarow.js";
import { myClient } from "../../app/identity.js";
import { navigation } from "../../app/navigation.js";
import { loadRoomScreen, showRoom } from "../../app/rooms.js";
import { forgetSeat, seatsIn } from "../../app/storage.js";
import { visit } from "../../app/visit.js";
import { describeRules } from "../../text/describe.js";
import { DROPPING } from "../../text/home.js";
import { confirmFirst } from "../../ui/dialog.js";
import { toast } from "../../ui/notices.js";
import { titleOf } from "../player-name.js";

/** @import { MyRoom } from "./room-needs.js" */

/**
 * Gives up the player's seat, and returns true. If that would resign a game that the player did not
 * know was running, shows the game instead, and returns false.
 * @param {MyRoom} mine
 */
async function leaveSeat({ room, stage }) {
  await loadRoomScreen();
  const client = myClient();
  try {
    await visit(client, room, true);
    // Coming back can start a game that was waiting for everyone. The ping's answer follows that start.
    await client.ping();
    if (stage !== "playing" && client.state && isInGame(client.state, client.seat)) {
      showRoom(client);
      toast(DROPPING.hasStarted);
      return false;
    }
    await client.leave();
  } catch (error) {
    if (!(error instanceof RequestError && error.code === "no_such_room")) throw error;
  } finally {
    if (navigation.client !== client) client.close();
  }
  return true;
}

/**
 * @param {MyRoom} mine
 * @param {() => void} onDropped
 */
export function dropGame(mine, onDropped) {
  const forget = () => {
    seatsIn(mine.room).forEach(forgetSeat);
    onDropped();
  };
  if (mine.stage === "finished") return forget();
  const isWithPerson = mine.others.some(({ bot }) => !bot);
  const running = isWithPerson ? DROPPING.withPerson : DROPPING.withComputer;
  const drop = async () => (await leaveSeat(mine)) && forget();
  // A challenge that was declined has nothing left to lose.
  if (mine.needs === "look") return drop();
  const text = mine.stage === "playing" ? running : DROPPING.waiting;
  const detail = `${titleOf(mine)} · ${describeRules(mine.rules)}. ${text.detail}`;
  confirmFirst({ ...text, detail }, drop, () => true);
}
