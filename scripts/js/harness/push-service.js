// A push service on loopback. It checks each request as a real service would, and decrypts it as
// the browser would, with a library that shares no code with the server.

import assert from "node:assert/strict";
import { createECDH, createPublicKey, randomBytes, verify } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";

import ece from "http_ece";

import { until } from "./waiting.js";

const DAY_SECONDS = 24 * 60 * 60;

/** Verifies a VAPID `Authorization` header, and returns its token's claims. */
function verifyVapid(header, serverKey) {
  const [, text, signature, key] = header.match(/^vapid t=(.+\..+)\.(.+), k=(.+)$/);
  assert.equal(key, serverKey);
  const point = Buffer.from(key, "base64url");
  const [x, y] = [1, 33].map((at) => point.toString("base64url", at, at + 32));
  const publicKey = createPublicKey({ format: "jwk", key: { kty: "EC", crv: "P-256", x, y } });
  const verifier = { key: publicKey, dsaEncoding: "ieee-p1363" };
  assert.ok(verify("sha256", Buffer.from(text), verifier, Buffer.from(signature, "base64url")));
  const [{ alg }, claims] = text.split(".").map((it) => JSON.parse(Buffer.from(it, "base64url")));
  assert.equal(alg, "ES256");
  const secondsLeft = claims.exp - Date.now() / 1000;
  assert.ok(secondsLeft > 0 && secondsLeft < DAY_SECONDS);
  return claims;
}

export class PushService {
  url = "";
  /** The requests that have not been read yet, by path. */
  #requests = new Map();

  static async start(test) {
    const service = new PushService();
    const listener = createServer(async (request, response) => {
      const body = await buffer(request);
      service.#requests.get(request.url).push({ headers: request.headers, body });
      response.writeHead(201).end();
    });
    await once(listener.listen(0, "127.0.0.1"), "listening");
    service.url = `http://127.0.0.1:${listener.address().port}`;
    test.after(() => listener.close().closeAllConnections());
    return service;
  }

  /**
   * Makes a subscription for the server whose public key is `serverKey`. Its `next()` waits for a
   * message, and returns it with the `sub` of its token.
   */
  subscribe(serverKey) {
    const [path, requests] = [`/${randomBytes(8).toString("hex")}`, []];
    this.#requests.set(path, requests);
    const [privateKey, authSecret] = [createECDH("prime256v1"), randomBytes(16)];
    const keys = {
      p256dh: privateKey.generateKeys("base64url"),
      auth: authSecret.toString("base64url"),
    };
    const endpoint = this.url + path;
    const next = async () => {
      const { headers, body } = await until(() => requests.shift());
      const { aud, sub } = verifyVapid(headers.authorization, serverKey);
      assert.deepEqual([aud, headers["content-encoding"]], [this.url, "aes128gcm"]);
      assert.ok(headers.ttl >= DAY_SECONDS);
      const text = ece.decrypt(body, { version: "aes128gcm", privateKey, authSecret });
      return { message: JSON.parse(text), sub };
    };
    return { endpoint, next, toJSON: () => ({ endpoint, expirationTime: null, keys }) };
  }
}
