// The ids, links and addresses that the operator types.

import assert from "node:assert/strict";
import { test } from "node:test";

import {
  networkOf,
  parseAddress,
  parsePlayer,
  parseTournament,
} from "../../web/screens/admin/parsing.js";

test("a player is an id or a profile link, and no other link", () => {
  for (const [text, player] of [
    ["auth0|42", "auth0|42"],
    ["https://club.example/?player=guest%3A0a1b", "guest:0a1b"],
    ["Look: club.example/games/?utm=x&player=ann#top", "ann"],
    ["https://club.example/?room=7KQ2M9XD4T", null],
    ["https://club.example/#guest=g_secret", null],
    ["Ann Lee", null],
    ["", null],
  ]) {
    assert.equal(parsePlayer(text), player, text);
  }
});

test("a tournament is an id or a link", () => {
  const texts = ["0a1b", "https://club.example/?tournament=0a1b&projector", "Friday night"];
  assert.deepEqual(texts.map(parseTournament), ["0a1b", "0a1b", null]);
});

test("an address may be a network, and a connected IPv6 one stands for its /64", () => {
  for (const text of ["192.0.2.1", "192.0.2.0/24", "::1", "2001:DB8::/32"])
    assert.equal(parseAddress(text), text);
  assert.deepEqual(["", "here", "ada", "192.0.2.0/"].map(parseAddress), [null, null, null, null]);
  assert.deepEqual(["192.0.2.1", "2001:db8::1"].map(networkOf), ["192.0.2.1", "2001:db8::1/64"]);
});
