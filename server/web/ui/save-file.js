// Saves text as a downloaded file.

/** The blob's URL must stay valid while the browser asks where to save the file. */
const BLOB_LIFETIME_MS = 60_000;

/**
 * @param {string} name
 * @param {string} text
 */
export function saveFile(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), BLOB_LIFETIME_MS);
}
