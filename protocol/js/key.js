// Secrets that a client chooses for itself.

/** Unlike `crypto.randomUUID`, this works on a page served over plain http. */
export function randomKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
