// One call to a server's HTTP routes.

import { RequestError } from "./error.js";
import { Scout } from "./scout.js";

/** @import { Credential } from './credential.js' */

/**
 * @typedef {object} Call
 * @property {Record<string, string | null | undefined>} [query]
 * @property {object} [body]
 * @property {Record<string, string>} [headers]
 * @property {AbortSignal} [signal]
 * @property {boolean} [isFile] Whether the answer is a file, which is given as its text.
 */

/** @typedef {{ base: URL, credential?: Credential, onError?: (error: RequestError) => void }} Server */

/** Longer than the feed ever waits, so that only a dead link runs into it. */
const PATIENCE_MS = 45_000;

/**
 * Gives the answer's JSON, if it has any.
 * @param {Server} server
 * @param {string} method
 * @param {string[]} path
 * @param {Call} [call]
 * @returns {Promise<any>}
 */
export async function send(server, method, path, call = {}) {
  try {
    return await request(server, method, path, call);
  } catch (error) {
    if (error instanceof RequestError) server.onError?.(error);
    throw error;
  }
}

/**
 * @param {Server} server
 * @param {string} method
 * @param {string[]} path
 * @param {Call} call
 */
async function request({ base, credential }, method, path, call) {
  // A URL drops these parts, escaped or not, which would take the credential to another route.
  const lost = path.find((part) => /^\.{0,2}$/.test(part));
  if (lost !== undefined) {
    throw new RequestError({ code: "not_found", message: `"${lost}" is not an id` });
  }
  const url = new URL(path.map(encodeURIComponent).join("/"), base);
  for (const [name, value] of Object.entries(call.query ?? {})) {
    if (value != null) url.searchParams.set(name, value);
  }
  const headers = new Headers(call.headers);
  const secret = typeof credential === "function" ? await credential() : credential;
  if (secret != null) {
    // The error that `Headers` would throw quotes the secret.
    if (/[^ -~]/.test(secret.trim())) {
      const message = "the credential has a character that no credential has";
      throw new RequestError({ code: "unauthorized", why: "wrong_value", message });
    }
    headers.set("Authorization", `Bearer ${secret.trim()}`);
  }
  if (call.body) headers.set("Content-Type", "application/json");
  const body = call.body && JSON.stringify(call.body);
  const { status, type, text } = await exchange(url, { method, headers, body }, call.signal).catch(
    async (error) => {
      throw (!call.signal?.aborted && (await originRefusal(base))) || error;
    },
  );
  if (status === 204) return;
  if (status < 300 && call.isFile && !type?.includes("html")) return text;
  const answer = parse(text);
  if (status < 300 && answer) return answer;
  if (typeof answer?.code === "string") throw new RequestError(answer);
  // This is not the server's own answer, but a proxy's or another site's.
  const isPassing = status >= 500 || status === 408 || status === 429;
  const message = `${url.origin} gave status ${status}, and no answer of inarow's`;
  throw new RequestError({ code: isPassing ? "disconnected" : "bad_request", message });
}

/**
 * A browser hides a refused preflight from the page, so a request that needs none asks why.
 * @param {URL} base
 */
async function originRefusal(base) {
  if (!globalThis.location || globalThis.origin === base.origin) return null;
  const { refusal } = await new Scout(base).ask();
  return refusal && new RequestError(refusal);
}

/**
 * @param {URL} url
 * @param {RequestInit} init
 * @param {AbortSignal} [signal]
 */
async function exchange(url, init, signal) {
  const attempt = new AbortController();
  const abort = () => attempt.abort();
  const timer = setTimeout(abort, PATIENCE_MS);
  signal?.addEventListener("abort", abort);
  try {
    signal?.throwIfAborted();
    const response = await fetch(url, { ...init, signal: attempt.signal });
    const { status, headers } = response;
    return { status, type: headers.get("Content-Type"), text: await response.text() };
  } catch {
    throw new RequestError({ code: "disconnected", message: `${url.origin} did not answer` });
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
  }
}

/** @param {string} text */
function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}
