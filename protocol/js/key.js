// Generates the random secrets used as seat keys and guest credentials.

/** Returns 128 random bits in hex. Avoids `crypto.randomUUID`, which plain HTTP pages lack. */
export function randomKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
