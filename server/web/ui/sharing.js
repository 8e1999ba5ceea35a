// Sharing a link by the clipboard, the share sheet or a QR code, and saving a file.

import { PAGE } from "../text/general.js";
import { INVITE } from "../text/room.js";
import { html } from "../vendor/lit-html/lit-html.js";
import { button } from "./button.js";
import { closeButton, openDialog } from "./dialog.js";
import { inputOf } from "./fields.js";
import { icon } from "./icons.js";
import { toast } from "./notices.js";
import { qrPicture } from "./picture.js";

const LOCALHOST_PATTERN = /^(localhost|.*\.localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\])$/;
/** How long a download's blob URL stays valid. It must last while the browser asks where to save the file. */
const DOWNLOAD_URL_LIFETIME_MS = 60_000;

/** @param {string} id The id of a `linkField`. */
async function copyLink(id) {
  const input = /** @type {HTMLInputElement} */ (document.getElementById(id));
  try {
    await navigator.clipboard.writeText(input.value);
    toast(PAGE.copied);
  } catch {
    // The clipboard API is unavailable over plain HTTP, so fall back to `execCommand`.
    input.focus();
    input.select();
    toast(document.execCommand("copy") ? PAGE.copied : PAGE.selected);
  }
}

/** @type {(id: string, label: string, link: string) => unknown} */
export const linkField = (id, label, link) => html`
  <div class="input-row">
    <input
      id=${id}
      aria-label=${label}
      readonly
      .value=${link}
      @focus=${(/** @type {Event} */ event) => inputOf(event).select()}
    />
    ${button(PAGE.copy, () => copyLink(id), { classes: "primary" })}
  </div>
`;

/**
 * A button that opens the device's share sheet; null if the device has none.
 * @param {{text: string, url: string}} message
 * @param {string} field The id of the `linkField` that has the link.
 */
export function shareButton(message, field) {
  // `AbortError` means that the user cancelled sharing. After any other error, copy the link instead.
  const share = () =>
    navigator
      .share(message)
      .catch((error) => (error.name === "AbortError" ? undefined : copyLink(field)));
  return "share" in navigator ? button(INVITE.share, share, { icon: icon("share") }) : null;
}

/**
 * A button that shows a link as a QR code in a dialog.
 * @param {{title: string, url: string, isRelevant?: () => boolean}} dialog
 */
export function qrButton({ title, url, isRelevant }) {
  const open = () => openDialog({ title, isRelevant, body: () => [qrPicture(url), closeButton()] });
  return button(INVITE.qr, open, { icon: icon("qr"), classes: "show-qr" });
}

/** On localhost, renders a warning that the link will not work on other computers. */
export const loopbackHint = () =>
  LOCALHOST_PATTERN.test(location.hostname)
    ? html`<p class="hint">${INVITE.loopback(location.port || "80")}</p>`
    : null;

/**
 * @param {string} name
 * @param {string | Blob} contents
 */
export function saveFile(name, contents) {
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_URL_LIFETIME_MS);
}
