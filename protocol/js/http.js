// Sends one HTTP request to the server, and turns every failure into a `RequestError`.

import { RequestError, disconnected } from "./error.js";
import { probe } from "./http-probe.js";

/** @import { Credential } from './credential.js' */

/**
 * @typedef {object} RequestOptions
 * @property {Record<string, string | null | undefined>} [query]
 * @property {object} [body]
 * @property {Record<string, string>} [headers]
 * @property {AbortSignal} [signal]
 * @property {'text' | 'blob'} [file] How to return a response that is a file, and not JSON.
 */

/** @typedef {{ base: URL, credential?: Credential, onError?: (error: RequestError) => void }} Server */

/** The request timeout. It exceeds a long poll's wait, so that only a dead connection times out. */
const TIMEOUT_MS = 45_000;

/**
 * Sends a request, and returns the response's parsed JSON, or its contents if `file` is set.
 * @param {Server} server
 * @param {string} method
 * @param {string[]} path
 * @param {RequestOptions} [options]
 * @returns {Promise<any>}
 */
export async function send({ base, credential, onError }, method, path, options = {}) {
  try {
    const url = buildRequestUrl(base, path, options.query);
    const headers = new Headers(options.headers);
    const secret = typeof credential === "function" ? await credential() : credential;
    if (secret != null) headers.set("Authorization", toBearerHeader(secret.trim()));
    if (options.body) headers.set("Content-Type", "application/json");
    const body = options.body && JSON.stringify(options.body);
    const response = await fetchWhole(url, { method, headers, body }, options);
    if (response) return response.contents ?? parseResponse(response, url);
    const refusal = !options.signal?.aborted && (await findOriginRefusal(base));
    throw refusal ? new RequestError(refusal) : disconnected(`${url.origin} did not answer`);
  } catch (error) {
    if (error instanceof RequestError) onError?.(error);
    throw error;
  }
}

/**
 * @param {URL} base
 * @param {string[]} path
 * @param {RequestOptions['query']} query
 */
function buildRequestUrl(base, path, query = {}) {
  // Reject the ids "", "." and "..", because URL resolution would send the credential to a different route.
  const badId = path.find((segment) => /^\.{0,2}$/.test(segment));
  if (badId !== undefined) {
    throw new RequestError({ code: "not_found", message: `"${badId}" is not an id` });
  }
  const url = new URL(path.map(encodeURIComponent).join("/"), base);
  for (const [name, value] of Object.entries(query)) {
    if (value != null) url.searchParams.set(name, value);
  }
  return url;
}

/** @param {string} secret Validated here, because an error thrown by `Headers` would reveal the secret. */
function toBearerHeader(secret) {
  if (/^[ -~]*$/.test(secret)) return `Bearer ${secret}`;
  const message = "the credential has an invalid character";
  throw new RequestError({ code: "unauthorized", why: "wrong_value", message });
}

/**
 * Returns the `contents` of the file that was asked for, or else the response's `text`. Returns null
 * if the request fails, times out or is aborted.
 * @param {URL} url
 * @param {RequestInit} init
 * @param {RequestOptions} options
 */
async function fetchWhole(url, init, { file, signal }) {
  const controller = new AbortController();
  const abort = () => controller.abort();
  const timer = setTimeout(abort, TIMEOUT_MS);
  signal?.addEventListener("abort", abort);
  try {
    signal?.throwIfAborted();
    const response = await fetch(url, { ...init, signal: controller.signal });
    const { status, ok, headers } = response;
    const isFile = file && ok && !headers.get("Content-Type")?.includes("html");
    return isFile
      ? { status, contents: await response[file]() }
      : { status, text: await response.text() };
  } catch {
    return null;
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
  }
}

/**
 * @param {{ status: number, text?: string }} response
 * @param {URL} url
 */
function parseResponse({ status, text = "" }, url) {
  if (status === 204) return;
  const json = parseJsonOrNull(text);
  if (status < 300 && json) return json;
  if (typeof json?.code === "string") throw new RequestError(json);
  // Any other response came from a proxy or another site, not from an inarow server.
  const isRetryable = status >= 500 || status === 408 || status === 429;
  const message = `${url.origin} returned status ${status}, with a body that is not from inarow`;
  throw new RequestError({ code: isRetryable ? "disconnected" : "bad_request", message });
}

/**
 * Checks whether the server refuses this page's origin, because browsers hide why a CORS request failed.
 * @param {URL} base
 */
async function findOriginRefusal(base) {
  if (!globalThis.location || globalThis.origin === base.origin) return null;
  return (await probe(base))?.originRefusal;
}

/** @param {string} text */
function parseJsonOrNull(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}
