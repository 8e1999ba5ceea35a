// Holds `Api` to the OpenAPI document, so that a new route or parameter cannot be forgotten.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { Api } from "../inarow.js";

const { paths } = JSON.parse(readFileSync(new URL("../../openapi.json", import.meta.url), "utf8"));

/** Each route as `METHOD PATH`, and again for each of its query and header parameters. */
const documented = Object.entries(paths).flatMap(([path, operations]) =>
  Object.entries(operations).flatMap(([method, { parameters = [] }]) => {
    const route = `${method.toUpperCase()} ${path}`;
    const named = parameters.filter((parameter) => parameter.in !== "path");
    return [route, ...named.map(({ name }) => `${route} ${name.toLowerCase()}`)];
  }),
);

/** Describes a request as `documented` does. */
function describe(url, { method, headers }) {
  const matches = (path) => new RegExp(`^${path.replace(/{\w+}/g, "[^/]+")}$`).test(url.pathname);
  const route = `${method} ${Object.keys(paths).find(matches) ?? url.pathname}`;
  const names = [...url.searchParams.keys(), ...headers.keys()];
  return [route, ...names.filter((it) => it !== "content-type").map((it) => `${route} ${it}`)];
}

/** Stands for any argument: it reads as an id, and has every option but a signal. */
const anything = new Proxy(
  {},
  {
    get(_, key) {
      if (key === Symbol.toPrimitive) return () => "x";
      return key === "signal" ? undefined : "x";
    },
  },
);

test("Api calls exactly the documented routes, with all their parameters", async (t) => {
  const called = new Set();
  let version = 0;
  t.mock.method(globalThis, "fetch", async (url, init) => {
    for (const entry of describe(url, init)) called.add(entry);
    const parts = { standings: [], people: [], pairings: [], results: [] };
    return Response.json({ games: [{}], summary: { version: ++version }, ...parts });
  });
  const api = new Api("http://127.0.0.1");
  const methods = Object.getOwnPropertyNames(Api.prototype).filter((it) => it !== "constructor");
  for (const method of methods) {
    if (method === "feed") await api.feed().next();
    else if (method === "followTournament") {
      const changes = api.followTournament("x");
      await Promise.all([changes.next(), changes.next()]);
    } else for (const first of ["x", anything]) await api[method](first, anything, anything);
  }
  assert.deepEqual([...called].sort(), documented.sort());
});
