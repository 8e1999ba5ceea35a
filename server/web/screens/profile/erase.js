// The dialog that explains and confirms erasing a profile.

import { RequestError } from "../../../../protocol/js/inarow.js";
import { credential, erase, myPlayerId } from "../../app/identity.js";
import { siteUser } from "../../app/storage.js";
import { errorMessage } from "../../text/errors.js";
import { ERASING } from "../../text/general.js";
import { button } from "../../ui/button.js";
import { closeDialog, openDialog } from "../../ui/dialog.js";
import { html } from "../../ui/lit.js";
import { toast } from "../../ui/notices.js";

/** @param {{title: string, points: string[]}} list */
const listView = ({ title, points }) => html`
  <h3>${title}</h3>
  <ul class="bullets">
    ${points.map((point) => html`<li>${point}</li>`)}
  </ul>
`;

/** @param {import("../../app/navigation.js").Navigation} navigation */
export async function confirmErasing(navigation) {
  // Capture the player now, since another tab may change the guest while the dialog is open.
  const who = { credential: credential(), player: await myPlayerId() };
  const done = siteUser() ? ERASING.doneForUser : ERASING.done;
  let message = "";
  const confirm = async () => {
    try {
      await erase(who);
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      message = errorMessage(error);
      return;
    }
    toast(done);
    navigation.home();
  };
  openDialog({
    title: ERASING.title,
    body: () => html`
      ${listView(ERASING.goes)} ${listView(ERASING.stays)}
      ${message && html`<p class="error" role="alert">${message}</p>`}
      <div class="buttons">
        ${button(ERASING.keep, closeDialog, { key: "erasing" })}
        ${button(ERASING.confirm, confirm, { key: "erasing", classes: "danger" })}
      </div>
    `,
  });
}
