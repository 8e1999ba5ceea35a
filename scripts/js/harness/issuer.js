// A sign-in provider on loopback, which serves a key set and signs tokens with the `jose` library.

import { once } from "node:events";
import { createServer } from "node:http";

import { load } from "./packages.js";

const jose = await load("jose");

export class Issuer {
  /** The keys that are served, as JWKs. */
  keys = [];
  fetches = 0;
  /** If set, answers in place of the key set. */
  fault = null;

  static async start(test) {
    const issuer = new Issuer();
    const server = createServer((_, response) => {
      issuer.fetches += 1;
      if (issuer.fault) issuer.fault(response);
      else response.end(JSON.stringify({ keys: issuer.keys }));
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    test.after(() => server.close().closeAllConnections());
    issuer.url = `http://127.0.0.1:${server.address().port}`;
    return issuer;
  }

  /** The settings for a server that accepts this issuer's tokens. */
  get settings() {
    return {
      "jwks-url": `${this.url}/keys?token=hunter2`,
      "jwt-issuer": this.url,
      "jwt-audience": "club",
    };
  }

  /** Publishes a new key. Returns a function that signs claims with it, over ones that `settings` accept. */
  async addKey(alg, fields = { kid: crypto.randomUUID(), alg, use: "sig" }) {
    const { publicKey, privateKey } = await jose.generateKeyPair(alg);
    this.keys.push({ ...(await jose.exportJWK(publicKey)), ...fields });
    const exp = Math.floor(Date.now() / 1000) + 3600;
    return (claims, header) =>
      new jose.SignJWT({ iss: this.url, aud: "club", sub: "ann", exp, ...claims })
        .setProtectedHeader({ alg, kid: fields.kid, ...header })
        .sign(privateKey);
  }
}
