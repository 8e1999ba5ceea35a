// Moving a guest to another device: the dialog with the link, and the screen that the link opens.

import { becomeGuest, guest } from "../../app/identity.js";
import { offeredGuest } from "../../app/memory.js";
import { ARRIVAL, CARRYING } from "../../text/words.js";
import { button } from "../../ui/button.js";
import { closeButton, openDialog } from "../../ui/dialog.js";
import { linkField } from "../../ui/link.js";
import { html } from "../../ui/lit.js";
import { masthead } from "../../ui/masthead.js";
import { toast } from "../../ui/notices.js";
import { qrPicture } from "../../ui/picture.js";

export function openCarrying() {
  const link = new URL(`.#guest=${guest().credential}`, location.href).href;
  openDialog({
    title: CARRYING.title,
    body: () => html`
      <p class="hint">${CARRYING.warning}</p>
      <div class="carried">${qrPicture(link)}</div>
      ${linkField("guest-link", CARRYING.link, link)} ${closeButton()}
    `,
  });
}

/** @type {import("../../app/navigation.js").Screens["arrival"]} */
export function arrivalScreen(navigation, signal, credential) {
  const moveOn = () => {
    offeredGuest.set(null);
    navigation.reopen();
  };
  const accept = async () => {
    try {
      await becomeGuest(credential, signal);
      toast(ARRIVAL.done);
    } catch (error) {
      const { code, why } = /** @type {{code?: string, why?: string}} */ (error);
      if (code !== "bad_token") throw error;
      toast(why === "erased" ? ARRIVAL.erased : ARRIVAL.broken);
    }
    moveOn();
  };
  return {
    title: () => ARRIVAL.title,
    view: () => html`
      ${masthead({ go: moveOn })}
      <main class="dead-end" tabindex="-1" data-takes-focus>
        <h1>${ARRIVAL.title}</h1>
        <p>${ARRIVAL.detail}</p>
        <p class="hint">${ARRIVAL.warning}</p>
        <div class="buttons">
          ${button(ARRIVAL.decline, moveOn, { key: "arrival" })}
          ${button(ARRIVAL.accept, accept, { key: "arrival", look: "primary" })}
        </div>
      </main>
    `,
  };
}
