// Sounds, and a word about events whose effect on the screen would not explain itself.

import { happening, isOver, isStartMark } from "../../../../protocol/js/board/internals.js";
import { settings } from "../../app/memory.js";
import { toast } from "../../ui/notices.js";
import { play } from "../../ui/sound.js";
import { LOW_CLOCK_MS } from "./players.js";

/** @import { Room } from "./context.js" */

const WORTH_A_WORD = ["chose", "declined", "undone", "retired"];
const CHECK_MS = 250;
const LOW_TURN_MS = 5000;

/** @param {Room} room */
export function giveCues({ client, state, signal }) {
  /** @type {typeof play} */
  const sound = (name) => void (settings.values.sound && play(name));

  let { offer } = state;
  client.on("change", () => ({ offer } = state));
  client.on("event", (event) => {
    if (event.type === "chose" || (event.type === "moved" && !isStartMark(event, state)))
      sound("move");
    if ("status" in event && isOver(state)) sound("end");
    else if (event.type === "started") sound("start");
    const isOwn = "seat" in event && event.seat === client.seat && event.type === "declined";
    const words = WORTH_A_WORD.includes(event.type) && !isOwn && happening(event, state, offer);
    if (words) toast(words);
  });

  // This runs in a hidden tab too, where it matters most.
  let wasLow = false;
  const timer = setInterval(() => {
    const { status } = state;
    if (status.state !== "playing" || !client.seat || status.turn !== client.seat) return;
    const clockMs = client.clocks()?.[client.seat - 1] ?? Infinity;
    const isLow = clockMs < LOW_CLOCK_MS || (client.turnLeft() ?? Infinity) < LOW_TURN_MS;
    if (isLow && !wasLow) sound("lowTime");
    wasLow = isLow;
  }, CHECK_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
}
