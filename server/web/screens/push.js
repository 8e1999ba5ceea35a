// The offer of notifications, and their switch in the profile.

import { declinePush, mayOfferPush, pushState, turnPushOff, turnPushOn } from "../app/push.js";
import { PUSH } from "../text/push.js";
import { button } from "../ui/button.js";
import { checkField } from "../ui/fields.js";
import { isRunning, once } from "../ui/once.js";
import { titledCard } from "../ui/page.js";
import { html } from "../vendor/lit-html/lit-html.js";

/** @type {(isOn: boolean) => string} */
const switchKey = (isOn) => `switching push to ${isOn}`;

/**
 * Returns the offer's text and answers, or null if notifications should not be offered.
 * @param {keyof PUSH["offer"]} cause What the player is waiting for.
 */
export function pushOffer(cause) {
  if (!mayOfferPush()) return null;
  const decline = { label: PUSH.decline, action: declinePush, classes: "" };
  if (pushState() === "needs installing") return { text: PUSH.needsInstalling, answers: [decline] };
  const accept = { label: PUSH.accept, action: turnPushOn, classes: "primary" };
  return { text: PUSH.offer[cause], answers: [decline, accept] };
}

/** The offer, as a part of a card. @param {keyof PUSH["offer"]} cause */
export function pushOfferView(cause) {
  const offer = pushOffer(cause);
  const buttons = offer?.answers.map(({ label, action, classes }) =>
    button(label, action, { classes, key: switchKey(true) }),
  );
  return (
    offer &&
    html`<p>${offer.text}</p>
      <div class="buttons">${buttons}</div>`
  );
}

export function pushSettingView() {
  const state = pushState();
  if (state === "unavailable") return null;
  if (state === "blocked" || state === "needs installing") {
    const reason = state === "blocked" ? PUSH.blocked : PUSH.needsInstalling;
    return titledCard(PUSH.title, html`<p class="muted">${reason}</p>`);
  }
  const value = isRunning(switchKey(true)) || (state === "on" && !isRunning(switchKey(false)));
  const change = (/** @type {boolean} */ isOn) =>
    once(switchKey(isOn), isOn ? turnPushOn : turnPushOff)(new Event("change"));
  return titledCard(PUSH.title, checkField({ name: "push", label: PUSH.setting, value, change }));
}
