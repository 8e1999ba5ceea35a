// The dialog that erases the player's profile.

import { RequestError } from "../../../../protocol/js/inarow.js";
import { erase, myPlayerId } from "../../app/identity.js";
import { navigation } from "../../app/navigation.js";
import { credential } from "../../app/player.js";
import { siteUser } from "../../app/storage.js";
import { errorMessage } from "../../text/errors.js";
import { ERASING } from "../../text/people.js";
import { button } from "../../ui/button.js";
import { closeDialog, openDialog } from "../../ui/dialog.js";
import { toast } from "../../ui/notices.js";
import { html } from "../../vendor/lit-html/lit-html.js";

/**
 * The heading takes the focus, because a focused button would scroll a small screen past the list.
 * @param {{title: string, points: string[]}} list
 */
const titledBulletListView = ({ title, points }) => html`
  <h3 tabindex="-1" data-takes-focus>${title}</h3>
  <ul class="bullets">
    ${points.map((point) => html`<li>${point}</li>`)}
  </ul>
`;

export async function confirmErasing() {
  // Capture the player now, because another tab may switch to a different guest while the dialog is open.
  const who = { credential: credential(), player: await myPlayerId() };
  const done = siteUser() ? ERASING.doneForUser : ERASING.done;
  let message = "";
  const eraseProfileAndGoHome = async () => {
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
      ${titledBulletListView(ERASING.goes)} ${titledBulletListView(ERASING.stays)}
      ${message && html`<p class="error" role="alert">${message}</p>`}
      <div class="buttons">
        ${button(ERASING.keep, closeDialog, { key: "erasing" })}
        ${button(ERASING.confirm, eraseProfileAndGoHome, { key: "erasing", classes: "danger" })}
      </div>
    `,
  });
}
