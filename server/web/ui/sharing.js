// Controls for sharing a link.

import { INVITE } from "../text/general.js";
import { button } from "./button.js";
import { closeButton, openDialog } from "./dialog.js";
import { copyLink } from "./link.js";
import { html } from "./lit.js";
import { qrPicture } from "./picture.js";

const LOOPBACK = /^(localhost|.*\.localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\])$/;

/**
 * A button that opens the device's share sheet; null if the device has none.
 * @param {{text: string, url: string}} message
 * @param {string} field The id of the `linkField` that has the link.
 */
export function shareButton(message, field) {
  // `AbortError` means the user closed the sheet. After any other error, copy the link instead.
  const share = () =>
    navigator
      .share(message)
      .catch((error) => (error.name === "AbortError" ? undefined : copyLink(field)));
  return "share" in navigator ? button(INVITE.share, share, { icon: "share" }) : null;
}

/**
 * A button that shows a link as a QR code in a dialog.
 * @param {{title: string, url: string, isRelevant?: () => boolean}} dialog
 */
export function qrButton({ title, url, isRelevant }) {
  const open = () => openDialog({ title, isRelevant, body: () => [qrPicture(url), closeButton()] });
  return button(INVITE.qr, open, { icon: "qr", classes: "show-qr" });
}

export const loopbackHint = () =>
  LOOPBACK.test(location.hostname) ? html`<p class="hint">${INVITE.loopback}</p>` : null;
