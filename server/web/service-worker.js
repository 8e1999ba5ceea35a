// The service worker, which shows notifications and opens the game when one is pressed. It handles no
// `fetch` and has no cache, so it can never serve an outdated page.
//
// The page puts the notifications' words in this file's query string, so they are in the page's language.

/** @import { PushMessage } from "../../protocol/js/types.js" */

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const words = new URLSearchParams(worker.location.search);

/** Returns the page's open tabs, the most recently focused first. */
async function openTabs() {
  const tabs = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  return tabs.filter(({ url }) => new URL(".", url).href === worker.registration.scope);
}

/**
 * Shows a notification, in place of any earlier one for the same room.
 * @param {Partial<PushMessage>} message
 * @param {string} [tabId] The hidden tab that is in the room, if the message comes from that tab.
 */
async function notify({ what, room }, tabId) {
  const options = {
    body: words.get("body") ?? "",
    icon: "icon-192.png",
    tag: room ?? "inarow",
    data: { room, tabId },
    // A tab that reconnects may report a turn that a push has already announced.
    renotify: !tabId,
  };
  const title = words.get(`${what}`) ?? words.get("other") ?? "inarow";
  await worker.registration.showNotification(title, options);
  for (const tab of await openTabs()) tab.postMessage({ type: "notified" });
}

/** @param {{room?: string, tabId?: string}} target */
async function openGame({ room, tabId }) {
  const tabs = await openTabs();
  const tab = tabs.find(({ id }) => id === tabId) ?? tabs[0];
  const isFocused = await tab?.focus().catch(() => null);
  if (!isFocused)
    await worker.clients.openWindow(room ? `./?room=${encodeURIComponent(room)}` : "./");
  else if (room) tab.postMessage({ type: "open", room });
}

/**
 * Reads a push. An unreadable one still gets a notification, or Safari would end the subscription.
 * @param {PushEvent} event
 */
function messageOf({ data }) {
  try {
    return data?.json() ?? {};
  } catch {
    return {};
  }
}

worker.addEventListener("install", () => worker.skipWaiting());
worker.addEventListener("push", (event) => event.waitUntil(notify(messageOf(event))));
worker.addEventListener("message", (event) =>
  event.waitUntil(notify(event.data, /** @type {Client} */ (event.source).id)),
);
worker.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(openGame(event.notification.data));
});
