// Stand-ins for what Chromium's headless shell lacks: the permission prompt, a push service and
// notifications. The service worker is real, and so are the push events that it gets.

import { until } from "../../../../scripts/js/harness/waiting.js";

/** Runs in the page. The browser's state is in localStorage, so that it survives a reload. */
function fakePushApi(subscriptions) {
  if (location.protocol !== "http:") return;
  const { localStorage: store } = globalThis;
  Object.defineProperty(Notification, "permission", { get: () => store.permission ?? "default" });
  Notification.requestPermission = async () =>
    (store.permission ??= navigator.userActivation.isActive ? "granted" : "denied");
  const current = () => {
    const json = subscriptions[store.subscription];
    const unsubscribe = async () => delete store.subscription;
    return json ? { endpoint: json.endpoint, toJSON: () => json, unsubscribe } : null;
  };
  PushManager.prototype.getSubscription = async () => current();
  PushManager.prototype.subscribe = async () => {
    store.subscription = store.latest = Number(store.latest ?? -1) + 1;
    return current();
  };
  ServiceWorkerRegistration.prototype.getNotifications = async ({ tag }) => [
    { close: () => (globalThis.closedTag = tag) },
  ];
}

/** Runs in the service worker. */
function fakeNotifications() {
  globalThis.shown = [];
  globalThis.registration.showNotification = async (title, options) =>
    globalThis.shown.push({ title, ...options });
  // Only a real press on a notification lets a worker focus or open a window.
  globalThis.WindowClient.prototype.focus = async () => true;
  globalThis.clients.openWindow = async (url) => (globalThis.opened = url);
}

export class PushBrowser {
  /** Loads `url` in `tab`, whose browser then hands out `subscriptions` in order. */
  static async open(tab, url, subscriptions) {
    const [browser, context] = [new PushBrowser(), tab.page.context()];
    await context.addInitScript(fakePushApi, JSON.parse(JSON.stringify(subscriptions)));
    browser.devTools = await context.newCDPSession(tab.page);
    browser.devTools.on("ServiceWorker.workerRegistrationUpdated", ({ registrations }) => {
      browser.registration ??= registrations[0];
    });
    await browser.devTools.send("ServiceWorker.enable");
    await tab.page.goto(url);
    await until(() =>
      tab.page.evaluate(async () => !!(await navigator.serviceWorker.getRegistration()).active),
    );
    browser.worker = await until(() => context.serviceWorkers()[0]);
    await browser.worker.evaluate(fakeNotifications);
    return browser;
  }

  /** Gives the worker a push event. */
  deliver(data) {
    const { registrationId, scopeURL } = this.registration;
    const origin = new URL(scopeURL).origin;
    return this.devTools.send("ServiceWorker.deliverPushMessage", { origin, registrationId, data });
  }

  /** Waits for the worker to show a notification, and returns its title and options. */
  nextNotification() {
    return until(() => this.worker.evaluate(() => globalThis.shown.shift()));
  }

  press({ data }) {
    return this.worker.evaluate((data) => {
      const event = new Event("notificationclick");
      dispatchEvent(Object.assign(event, { notification: { data, close() {} }, waitUntil() {} }));
    }, data);
  }
}
