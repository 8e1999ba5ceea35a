// Hands some text to the browser as a download.

/** A browser may ask where to save a file before it reads it. */
const FILE_KEPT_MS = 60_000;

/**
 * @param {string} name
 * @param {string} text
 */
export function saveFile(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), FILE_KEPT_MS);
}
