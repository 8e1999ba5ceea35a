// Moving a guest to another device: the dialog with the link, and the screen that the link opens.

import { currentGuest, switchToGuest } from "../../app/identity.js";
import { offeredGuest } from "../../app/storage.js";
import { TRANSFER, TRANSFER_LINK } from "../../text/general.js";
import { button } from "../../ui/button.js";
import { closeButton, openDialog } from "../../ui/dialog.js";
import { linkField } from "../../ui/link.js";
import { html } from "../../ui/lit.js";
import { toast } from "../../ui/notices.js";
import { pageView } from "../../ui/page.js";
import { qrPicture } from "../../ui/picture.js";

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

/** @type {import("../../app/navigation.js").Screens["transfer"]} */
export function transferScreen(navigation, signal, credential) {
  const finish = () => {
    offeredGuest.set(null);
    navigation.reopen();
  };
  const accept = async () => {
    try {
      await switchToGuest(credential);
      toast(TRANSFER.done);
    } catch (error) {
      const { code, why } = /** @type {{code?: string, why?: string}} */ (error);
      if (code !== "unauthorized") throw error;
      toast(why === "erased" ? TRANSFER.erased : TRANSFER.broken);
    }
    finish();
  };
  const contentView = () => html`
    <h1>${TRANSFER.title}</h1>
    <p>${TRANSFER.detail}</p>
    <p class="hint">${TRANSFER.warning}</p>
    <div class="buttons">
      ${button(TRANSFER.decline, finish, { key: "transfer" })}
      ${button(TRANSFER.accept, accept, { key: "transfer", classes: "primary" })}
    </div>
  `;
  return { title: () => TRANSFER.title, view: () => pageView("message-page", contentView()) };
}
