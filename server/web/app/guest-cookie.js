// The cookie that holds a copy of the guest's credential. Scripts cannot touch it, so the server does.

import { SERVER } from "./server.js";

const TIMEOUT_MS = 5000;

/**
 * Renews the cookie. Removes the credential `replaces` from it, and then stores `credential` if it is empty.
 * @param {{credential?: string, replaces?: string}} change
 * @returns {Promise<string | null | undefined>} The credential now in the cookie, or null if there is none.
 *   Undefined if the server could not answer, so that the request is worth repeating.
 */
export async function updateCookie(change) {
  try {
    const response = await fetch(new URL("guest", SERVER), {
      method: "POST",
      body: JSON.stringify({ ...change, path: SERVER.pathname }),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    if (response.ok) return (await response.json()).credential;
    return response.status < 500 && response.status !== 429 ? null : undefined;
  } catch {
    return undefined;
  }
}
