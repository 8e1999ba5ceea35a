// The page's URLs, pasted invitations and JWTs.

import assert from "node:assert/strict";
import { test } from "node:test";

import { claimsOf } from "../../../protocol/js/credential.js";
import { jwt } from "../../../scripts/js/harness/keys.js";
import { parseLink, parseRoomCode, parseRoute, routeTo } from "../../web/app/routes.js";

test("a query string names a screen and its id", () => {
  for (const [query, screen, id] of [
    ["", undefined, ""],
    ["?utm_source=club", undefined, ""],
    ["?room=7KQ2M9XD4T", "room", "7KQ2M9XD4T"],
    ["?tournament=t1&projector", "tournament", "t1"],
    ["?leaderboard", "leaderboard", ""],
    ["?leaderboard=renju", "leaderboard", "renju"],
    ["?organise", "organise", ""],
    ["?organise=t1", "organise", "t1"],
    ["?series=t1", "series", "t1"],
    ["?challenge=p1", "challenge", "p1"],
    ["?profile", "profile", ""],
    ["?admin", "admin", ""],
    ["?admin=players", "admin", "players"],
  ]) {
    assert.deepEqual(parseRoute(query), { screen, id }, query);
  }
});

test("a room wins over other screens, unless it has no code", () => {
  assert.equal(parseRoute("?profile&game=g1&room=R").screen, "room");
  assert.equal(parseRoute("?profile&game=g1&room=").screen, "game");
  assert.equal(parseRoute("?room=").screen, undefined);
});

test("any id survives being put in a URL", () => {
  const id = "site user/é&room=1#2+3";
  assert.deepEqual(parseRoute(routeTo("player", id)), { screen: "player", id });
});

test("the code field takes a code, or any of the page's links", () => {
  for (const link of [
    "?room=7KQ2M9XD4T#token=a-b_c",
    "?game=g1",
    "?tournament=t-1&projector",
    "?leaderboard",
    "#guest=g_1",
  ])
    assert.equal(parseLink(`Shall we? https://club.example/play/${link} See you`), link);
  for (const text of ["7kq2m-9xd4t", "https://club.example/?utm_source=club#top"])
    assert.equal(parseLink(text), null);
  assert.equal(parseRoomCode("7kq2m-9xd4t"), "7kq2m-9xd4t");
  assert.equal(parseRoomCode("https://club.example/?room=7KQ2M9XD4T#token=a"), "7KQ2M9XD4T");
  assert.equal(parseRoomCode("x".repeat(5000)).length, 100);
});

test("a JWT's player and name are read, and anything malformed is empty", () => {
  assert.deepEqual(claimsOf(jwt({ sub: "u1", name: "Zoë ???>>>" })), {
    player: "u1",
    name: "Zoë ???>>>",
  });
  for (const token of [jwt({ sub: 7, name: null }), "", "a.b.c"])
    assert.deepEqual(claimsOf(token), { player: "", name: "" });
});
