// Tests that the page and the library work from other origins, paths and hosts.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { ROOT, Server } from "../../../scripts/js/harness/server.js";
import { until } from "../../../scripts/js/harness/waiting.js";
import { PLAIN_HOST, browserTest } from "./harness/browser.js";
import { serveHtml, serveUnder } from "./harness/sites.js";
import { playTopRow, twoPlayers } from "./harness/tab.js";

browserTest("everything works under a path prefix", async (t, visit) => {
  const url = await serveUnder(t, "/games/inarow", await Server.start(t));
  const [ann, bo] = await twoPlayers(visit, url);
  assert.equal(bo.page.url(), `${url}?room=${ann.room}`);
  await playTopRow(ann, bo);
  await bo.press("Settings");
  const history = bo.page.getByRole("link", { name: "Download history" });
  assert.ok((await fetch(await history.evaluate((link) => link.href))).ok);
  await bo.answer("Close");
  await bo.press("Leave");
  await bo.says("What shall we play?");
  assert.equal(bo.page.url(), url);
});

browserTest("an invite is copied and used over plain http", async (t, visit) => {
  const server = await Server.start(t);
  const ann = await visit(`http://${PLAIN_HOST}:${server.port}`);
  assert.equal(await ann.page.evaluate(() => isSecureContext), false);
  const link = await ann.invite("Ann");
  assert.ok(await ann.page.getByText("only on this computer").isHidden());
  await ann.press("Copy");
  await ann.field("Message").press("ControlOrMeta+v");
  assert.equal(await ann.field("Message").inputValue(), link);
  await (await visit(link)).join("Bo");
  await ann.play(1, 1);
});

browserTest("an invite that friends cannot open says so", async (t, visit) => {
  const ann = await visit((await Server.start(t)).url);
  await ann.invite("Ann");
  await ann.page.getByText("only on this computer").waitFor();
});

browserTest("the manual's ten-line page plays from another origin", async (t, visit) => {
  const server = await Server.start(t);
  const [, html] = readFileSync(join(ROOT, "docs/javascript.md"), "utf8").match(
    /```html\n(.*?)```/s,
  );
  assert.equal(html.trim().split("\n").length, 10);
  const { page } = await visit(
    await serveHtml(t, html.replace("http://127.0.0.1:8080", server.url)),
  );
  const isOver = async () => (await page.getByRole("heading").textContent()) !== "playing";
  const cells = page.getByRole("button");
  for (let round = 1; !(await isOver()); round++) {
    await cells.filter({ hasNotText: /[XO]/ }).first().click();
    await until(async () => (await isOver()) || (await cells.getByText("O").count()) === round);
  }
  assert.match(await page.getByRole("heading").textContent(), /^(won|drawn)$/);
});

browserTest("a page from an origin that is not allowed is told so", async (t, visit) => {
  const server = await Server.start(t, { "allowed-origins": "https://friend.example" });
  const site = await serveHtml(t, "<!doctype html><title>Another site</title>");
  const { page } = await visit(site, { expectedErrors: /403/ });
  const outcome = await page.evaluate(async (url) => {
    const { Client } = await import(`${url}/v1/inarow.js`);
    const client = new Client();
    const { message } = await client.create().catch((error) => error);
    return [client.connection, client.closeReason.code, message];
  }, server.url);
  const message = "this page's origin is not in the server's --allowed-origins";
  assert.deepEqual(outcome, ["closed", "not_allowed", message]);
});

browserTest(
  "a public site cannot use a server on this machine, and is told so",
  async (t, visit) => {
    const server = await Server.start(t);
    const site = await serveHtml(t, "<!doctype html><title>Another site</title>");
    const outcomesAt = async (address) => {
      const { page } = await visit(address, { expectedErrors: /403|CORS|ERR_FAILED/ });
      return page.evaluate(async (url) => {
        const { Api, Client, guestCredential } = await import(`${url}/v1/inarow.js`);
        const client = new Client();
        const api = new Api(url, { credential: guestCredential() });
        const [created, listed] = await Promise.allSettled([client.create(), api.tournaments()]);
        return [created.status, client.closeReason?.code, listed.reason?.why];
      }, server.url);
    };
    assert.deepEqual(await outcomesAt(site), ["fulfilled", undefined, undefined]);
    const elsewhere = site.replace("127.0.0.1", PLAIN_HOST);
    assert.deepEqual(await outcomesAt(elsewhere), ["rejected", "not_allowed", "origin"]);
  },
);
