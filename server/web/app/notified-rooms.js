// Connects notifications to rooms: a press on one opens its room, and a room in view has none.

import { navigation } from "./navigation.js";
import { credential } from "./player.js";
import { pushState, renewPush, serviceWorker } from "./push.js";
import { routeTo } from "./routes.js";

/** Removes the notification of the room that is in view, if there is one. */
async function clearNotification() {
  const room = navigation.client?.room;
  if (!room || document.hidden || pushState() !== "on") return;
  const shown = await serviceWorker()
    .then((worker) => worker.getNotifications({ tag: room }))
    .catch(() => []);
  for (const notification of shown) notification.close();
}

/**
 * Shows that it is the player's turn. The server sends nothing while a hidden tab is still in the room.
 * @param {string} room
 */
export async function notifyOfTurn(room) {
  const registration = await serviceWorker().catch(() => null);
  registration?.active?.postMessage({ what: "turn", room });
}

/** @param {MessageEvent<{type: "notified"} | {type: "open", room: string}>} event */
function onWorkerMessage({ data }) {
  if (data.type === "notified") clearNotification();
  else if (navigation.client?.room !== data.room) navigation.go(routeTo("room", data.room));
}

function refresh() {
  renewPush();
  clearNotification();
}

/** Call this once the server's info has arrived. */
export function startNotifications() {
  let shown = "";
  const refreshIfChanged = () => {
    const current = `${credential()} ${navigation.client?.room}`;
    if (current !== shown) refresh();
    shown = current;
  };
  refreshIfChanged();
  navigation.onChange(refreshIfChanged);
  if ("serviceWorker" in navigator) navigator.serviceWorker.onmessage = onWorkerMessage;
  document.addEventListener("visibilitychange", () => document.hidden || refresh());
}
