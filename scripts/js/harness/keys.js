// The API key and JWT key for test servers, and a helper that signs JWTs as a site would.

import { createHmac } from "node:crypto";

/** The API key and the JWT key, in the form of settings for `Server.start`. */
export const KEYS = {
  "api-key": "an-api-key-for-tests-0123456789abcdef",
  "jwt-key": "a-jwt-key-for-tests-0123456789abcdef",
};

/** Returns a signed JWT that expires in an hour, unless `claims` has an `exp`. */
export function jwt(claims, key = KEYS["jwt-key"]) {
  const encode = (part) => Buffer.from(JSON.stringify(part)).toString("base64url");
  const exp = Math.floor(Date.now() / 1000) + 3600;
  const signed = `${encode({ alg: "HS256", typ: "JWT" })}.${encode({ exp, ...claims })}`;
  return `${signed}.${createHmac("sha256", key).update(signed).digest("base64url")}`;
}
