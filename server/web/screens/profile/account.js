// The dialogs and the screen for transferring a guest profile to another device, and for erasing a profile.

import { RequestError } from "../../../../protocol/js/inarow.js";
import { credential, currentGuest, erase, myPlayerId, switchToGuest } from "../../app/identity.js";
import { navigation } from "../../app/navigation.js";
import { offeredGuest, siteUser } from "../../app/storage.js";
import { errorMessage } from "../../text/errors.js";
import { ERASING, TRANSFER, TRANSFER_LINK } from "../../text/people.js";
import { button } from "../../ui/button.js";
import { closeButton, closeDialog, openDialog } from "../../ui/dialog.js";
import { html } from "../../ui/lit.js";
import { toast } from "../../ui/notices.js";
import { pageView } from "../../ui/page.js";
import { qrPicture } from "../../ui/picture.js";
import { linkField } from "../../ui/sharing.js";

/** Shows a link and QR code that bring this guest's profile to another device. */
export function openTransferLink() {
  const link = new URL(`.#guest=${currentGuest().credential}`, location.href).href;
  openDialog({
    title: TRANSFER_LINK.title,
    body: () => html`
      <p class="hint">${TRANSFER_LINK.warning}</p>
      <div class="transfer">${qrPicture(link)}</div>
      ${linkField("guest-link", TRANSFER_LINK.link, link)} ${closeButton()}
    `,
  });
}

/** @type {import("../../app/navigation.js").Screens["transfer"]} Opened by a profile transfer link. */
export function transferScreen(signal, credential) {
  const leaveTransferScreen = () => {
    offeredGuest.set(null);
    navigation.reopen();
  };
  const acceptTransferredProfile = async () => {
    try {
      await switchToGuest(credential);
      toast(TRANSFER.done);
    } catch (error) {
      const { code, why } = /** @type {{code?: string, why?: string}} */ (error);
      if (code !== "unauthorized") throw error;
      toast(why === "erased" ? TRANSFER.erased : TRANSFER.broken);
    }
    leaveTransferScreen();
  };
  const contentView = () => html`
    <h1>${TRANSFER.title}</h1>
    <p>${TRANSFER.detail}</p>
    <p class="hint">${TRANSFER.warning}</p>
    <div class="buttons">
      ${button(TRANSFER.decline, leaveTransferScreen, { key: "transfer" })}
      ${button(TRANSFER.accept, acceptTransferredProfile, { key: "transfer", classes: "primary" })}
    </div>
  `;
  return { title: () => TRANSFER.title, view: () => pageView("message-page", contentView()) };
}

/** @param {{title: string, points: string[]}} list */
const titledBulletListView = ({ title, points }) => html`
  <h3>${title}</h3>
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
