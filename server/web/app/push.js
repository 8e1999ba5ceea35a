// This browser's subscription to the player's push messages: turning it on and off, and keeping it current.

import { DAY_MS, onLanguageChange } from "../../../protocol/js/board/internals.js";
import { RequestError } from "../../../protocol/js/inarow.js";
import { info } from "../info.js";
import { NOTIFICATION, PUSH } from "../text/push.js";
import { toast } from "../ui/notices.js";
import { redraw } from "../ui/redraw.js";
import { myApi, myPlayerId } from "./identity.js";
import { isWatchOnly } from "./player.js";
import { SERVER } from "./server.js";
import { pushDeclinedUntil, savedPush, siteUser } from "./storage.js";

/** How long "Not now" holds. */
const DECLINE_MS = 30 * DAY_MS;
/** A browser that cannot reach its push service may never answer. */
const SUBSCRIBE_TIMEOUT_MS = 20_000;

/** Whether this is Safari on iOS outside an installed app, which is the only place where it has push. */
const isIosTab = () => "standalone" in navigator && !navigator.standalone;

/** Whether the browser lets this page have notifications, or would if asked. */
const isPossible = () =>
  "PushManager" in window && "Notification" in window && Notification.permission !== "denied";

/**
 * A site's user is signed in only in the tab that the site opened. In other tabs the subscription stays theirs.
 * @param {import("./storage.js").SavedPush} saved
 */
const isAnothersSubscription = (saved) => saved.isSiteUser && !siteUser();

/** @returns {"on" | "off" | "blocked" | "needs installing" | "unavailable"} */
export function pushState() {
  if (!isSecureContext || !info.push_key || isWatchOnly()) return "unavailable";
  if (!("PushManager" in window)) return isIosTab() ? "needs installing" : "unavailable";
  if (!isPossible()) return "blocked";
  const saved = savedPush.get();
  const isOn = saved && Notification.permission === "granted" && !isAnothersSubscription(saved);
  return isOn ? "on" : "off";
}

/** Whether to suggest notifications, wherever they would be useful. */
export const mayOfferPush = () =>
  ["off", "needs installing"].includes(pushState()) && Date.now() > (pushDeclinedUntil.get() ?? 0);

export const declinePush = () => pushDeclinedUntil.set(Date.now() + DECLINE_MS);

/** @type {Promise<ServiceWorkerRegistration> | undefined} */
let registering;

// The worker's address holds the notifications' words, so a new language needs a new registration.
onLanguageChange(() => {
  if (!registering) return;
  registering = undefined;
  serviceWorker().catch(() => {});
});

/** Returns the service worker's registration once the worker runs. Registers the worker on first use. */
export function serviceWorker() {
  const register = async () => {
    const url = new URL(`service-worker.js?${new URLSearchParams(NOTIFICATION)}`, SERVER);
    const known = await navigator.serviceWorker.getRegistration(SERVER);
    // Registering again would wait for Chrome's check for an update, which a running worker can hold up.
    if (known?.active?.scriptURL === url.href) return known;
    await navigator.serviceWorker.register(url);
    return navigator.serviceWorker.ready;
  };
  return (registering ??= register().catch((error) => {
    registering = undefined;
    throw error;
  }));
}

/**
 * Runs `work` while no other tab is changing the subscription.
 * @param {(manager: PushManager) => Promise<unknown>} work
 */
const withPushManager = (work) =>
  navigator.locks.request(`push ${SERVER}`, async () => work((await serviceWorker()).pushManager));

/** @type {(manager: PushManager, key: string) => Promise<PushSubscription>} */
const subscribeInBrowser = (manager, key) =>
  new Promise((resolve, reject) => {
    setTimeout(reject, SUBSCRIBE_TIMEOUT_MS, new DOMException("no answer", "TimeoutError"));
    manager.subscribe({ userVisibleOnly: true, applicationServerKey: key }).then(resolve, reject);
  });

/**
 * Subscribes the browser if need be. Tells the server if anything has changed, and otherwise once a day.
 * @param {PushManager} manager
 */
async function subscribe(manager) {
  const [saved, key] = [savedPush.get(), info.push_key ?? ""];
  const [api, isSiteUser, player] = [myApi(), Boolean(siteUser()), await myPlayerId()];
  let subscription = await manager.getSubscription();
  if (!subscription || saved?.key !== key) {
    await subscription?.unsubscribe();
    subscription = await subscribeInBrowser(manager, key);
  }
  const { endpoint } = subscription;
  const isSame = saved?.player === player && saved.key === key && saved.endpoint === endpoint;
  if (isSame && Math.abs(Date.now() - saved.renewedAt) < DAY_MS) return;
  if (saved?.player === player && saved.endpoint !== endpoint)
    await api.unsubscribeFromPush(player, saved);
  await api.subscribeToPush(player, subscription);
  savedPush.set({ player, isSiteUser, key, endpoint, renewedAt: Date.now() });
}

/** @param {PushManager} manager */
const unsubscribeInBrowser = async (manager) => (await manager.getSubscription())?.unsubscribe();

/** Brings the subscription up to date with the player and the server. A failure waits for the next call. */
export async function renewPush() {
  if (!["on", "off"].includes(pushState())) return;
  await withPushManager(async (manager) => {
    if (pushState() === "on") await subscribe(manager);
    else if (!savedPush.get()) await unsubscribeInBrowser(manager);
  }).catch(() => {});
  redraw();
}

/** Asks for permission, and subscribes. Must be called during a press, or browsers refuse to ask. */
export async function turnPushOn() {
  if ((await Notification.requestPermission()) !== "granted") return declinePush();
  try {
    await withPushManager(subscribe);
    pushDeclinedUntil.set(null);
    toast(PUSH.turnedOn);
  } catch (error) {
    if (!(error instanceof RequestError)) return toast(PUSH.failed);
    if (error.why === "too_many_subscriptions") return toast(PUSH.tooOften);
    if (error.field !== "endpoint") throw error;
    declinePush();
    toast(PUSH.unknownService);
  }
}

/** Ends the subscription, and stops suggesting notifications. */
export async function turnPushOff() {
  pushDeclinedUntil.set(Number.MAX_SAFE_INTEGER);
  // If the server cannot be told, it hears from the push service that the subscription has ended.
  await withPushManager(async (manager) => {
    const saved = savedPush.get();
    savedPush.set(null);
    await unsubscribeInBrowser(manager);
    if (saved) await myApi().unsubscribeFromPush(saved.player, saved);
  }).catch(() => {});
}
