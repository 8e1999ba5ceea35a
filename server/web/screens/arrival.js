// Asks before a link from another device changes who this browser is.

import { becomeGuest } from "../app/identity.js";
import { rememberOfferedGuest } from "../app/memory.js";
import { ARRIVAL } from "../text/words.js";
import { button } from "../ui/button.js";
import { html } from "../ui/lit.js";
import { masthead } from "../ui/masthead.js";
import { toast } from "../ui/notices.js";

/** @type {import("../app/routes.js").Screens["arrival"]} */
export function arrivalScreen(navigation, signal, credential) {
  const moveOn = () => {
    rememberOfferedGuest(null);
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
