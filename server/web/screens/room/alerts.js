// Plays sounds for a room's events, and shows a toast for those that are easy to miss.

import {
  describeNews,
  isOver,
  isSlow,
  isStartMark,
  shortTimeLeft,
} from "../../../../protocol/js/board/internals.js";
import { settings } from "../../app/storage.js";
import { toast } from "../../ui/notices.js";
import { playSound } from "../../ui/sound.js";

/** @import { RoomContext } from "./room.js" */

const LOW_TIME_CHECK_INTERVAL_MS = 250;

/** @param {RoomContext} room */
export function startAlerts({ client, state, signal }) {
  /** @type {typeof playSound} */
  const playSoundIfEnabled = (name) => void (settings.values.sound && playSound(name));

  let { offer } = state;
  client.on("change", () => ({ offer } = state));
  client.on("event", (event) => {
    if (event.type === "chose" || (event.type === "moved" && !isStartMark(event, state)))
      playSoundIfEnabled("move");
    if ("status" in event && isOver(state)) playSoundIfEnabled("end");
    else if (event.type === "started") playSoundIfEnabled("start");
    const news = describeNews(event, state, offer, client.seat);
    if (news) toast(news);
    // Several events can arrive before one `change`, as a start position's marks do.
    ({ offer } = state);
  });

  // An alarm in the last seconds is no use for a turn of hours or days.
  if (!state.rules.clock || isSlow(state.rules)) return;
  // Use `setInterval`, because `every` pauses in a hidden tab and the low-time warning must sound.
  let wasLow = false;
  const timer = setInterval(() => {
    const isLow = shortTimeLeft(client, state) !== null;
    if (isLow && !wasLow) playSoundIfEnabled("lowTime");
    wasLow = isLow;
  }, LOW_TIME_CHECK_INTERVAL_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
}
