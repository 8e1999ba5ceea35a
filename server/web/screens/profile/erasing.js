// The dialog that says what erasing a profile does, and then does it.

import { RequestError } from "../../../../protocol/js/inarow.js";
import { credential, erase, whoAmI } from "../../app/identity.js";
import { siteUser } from "../../app/memory.js";
import { explain } from "../../text/errors.js";
import { ERASING } from "../../text/words.js";
import { button } from "../../ui/button.js";
import { closeDialog, openDialog } from "../../ui/dialog.js";
import { html } from "../../ui/lit.js";
import { toast } from "../../ui/notices.js";

/** @param {{title: string, points: string[]}} list */
const listView = ({ title, points }) => html`
  <h3>${title}</h3>
  <ul class="points">
    ${points.map((point) => html`<li>${point}</li>`)}
  </ul>
`;

/**
 * @param {import("../../app/navigation.js").Navigation} navigation
 * @param {AbortSignal} signal
 */
export async function confirmErasing(navigation, signal) {
  // Another tab may become someone else while the question is open. It is about this player.
  const who = { credential: credential(), player: await whoAmI(signal) };
  const done = siteUser() ? ERASING.doneForUser : ERASING.done;
  let mistake = "";
  const confirm = async () => {
    try {
      await erase(who);
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      mistake = explain(error);
      return;
    }
    toast(done);
    navigation.home();
  };
  openDialog({
    title: ERASING.title,
    body: () => html`
      ${listView(ERASING.goes)} ${listView(ERASING.stays)}
      ${mistake && html`<p class="mistake" role="alert">${mistake}</p>`}
      <div class="buttons">
        ${button(ERASING.keep, closeDialog, { key: "erasing" })}
        ${button(ERASING.confirm, confirm, { key: "erasing", look: "danger" })}
      </div>
    `,
  });
}
