// The dialog that takes a guest to another device.

import { guest } from "../../app/identity.js";
import { guestLink } from "../../app/secrets.js";
import { CARRYING, PAGE } from "../../text/words.js";
import { button } from "../../ui/button.js";
import { closeDialog, openDialog } from "../../ui/dialog.js";
import { linkField } from "../../ui/link.js";
import { html } from "../../ui/lit.js";
import { qrPicture } from "../../ui/picture.js";

export function openCarrying() {
  const link = guestLink(guest().credential);
  openDialog({
    title: CARRYING.title,
    body: () => html`
      <p class="hint">${CARRYING.warning}</p>
      <div class="carried">${qrPicture(link)}</div>
      ${linkField("guest-link", CARRYING.link, link)} ${button(PAGE.close, closeDialog)}
    `,
  });
}
