// Giving a link to other people.

import { INVITE } from "../text/words.js";
import { button } from "./button.js";
import { closeButton, openDialog } from "./dialog.js";
import { copyLink } from "./link.js";
import { html } from "./lit.js";
import { qrPicture } from "./picture.js";

const LOOPBACK = /^(localhost|.*\.localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\])$/;

/**
 * Opens the device's share sheet, if it has one.
 * @param {{text: string, url: string}} message
 * @param {string} field The id of the `linkField` that has the link.
 */
export function shareButton(message, field) {
  // Closing the sheet is an error too. One that would not open leaves the link to be copied.
  const share = () =>
    navigator
      .share(message)
      .catch((error) => (error.name === "AbortError" ? undefined : copyLink(field)));
  return "share" in navigator ? button(INVITE.share, share, { icon: "share" }) : null;
}

/**
 * A button that shows a link as a QR code in a dialog.
 * @param {{title: string, url: string, applies?: () => boolean}} dialog
 */
export function qrButton({ title, url, applies }) {
  const open = () => openDialog({ title, applies, body: () => [qrPicture(url), closeButton()] });
  return button(INVITE.qr, open, { icon: "qr", look: "show-qr" });
}

export const loopbackHint = () =>
  LOOPBACK.test(location.hostname) ? html`<p class="hint">${INVITE.loopback}</p>` : null;
