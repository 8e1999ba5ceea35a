// Challenges, blocks and public names.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Server } from "../../../scripts/js/harness/server.js";
import { until } from "../../../scripts/js/harness/waiting.js";
import { Api, guestCredential } from "../inarow.js";

test("a renamed player is challenged, declines, blocks and unblocks", async (t) => {
  const server = await Server.start(t);
  const credentials = [guestCredential(), guestCredential()];
  const [ann, bo] = credentials.map((credential) => server.player(credential));
  await ann.create({ name: "Ann" });
  await bo.join({ room: ann.room });
  await ann.leave();
  const api = new Api(server.url, { credential: credentials[1] });
  await api.setName(bo.player, "Bo");

  await ann.create({ invite: [bo.player] });
  const reserved = { seat: 2, side: 2, name: "Bo", player: bo.player, invited: true };
  assert.deepEqual(ann.state.reserved, [reserved]);
  await ann.chat("ready?");
  assert.equal(ann.state.chat[0].player, ann.player);
  await api.declineChallenge(bo.player, ann.room);
  await until(() => ann.state.reserved.length === 0);
  await ann.leave();

  await api.block(bo.player, ann.player);
  assert.deepEqual((await api.blocks(bo.player)).blocks, [{ player: ann.player, name: "Ann" }]);
  await assert.rejects(ann.create({ invite: [bo.player] }), { field: "invite", why: "blocked" });
  await api.unblock(bo.player, ann.player);
  await ann.create({ invite: [bo.player] });
});
