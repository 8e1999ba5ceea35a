// Third-party web servers for tests: a site with one page, and a reverse proxy.

import { once } from "node:events";
import { createServer, request } from "node:http";
import { connect } from "node:net";

async function listen(test, site) {
  await once(site.listen(0, "127.0.0.1"), "listening");
  test.after(() => site.close().closeAllConnections());
  return `http://127.0.0.1:${site.address().port}`;
}

/** Serves one HTML page, and returns its URL. */
export function serveHtml(test, html) {
  const site = createServer((_, response) =>
    response.setHeader("content-type", "text/html").end(html),
  );
  return listen(test, site);
}

/** Starts a reverse proxy that serves `server` only under `prefix`, and returns its URL. */
export async function serveUnder(test, prefix, server) {
  const target = { host: "127.0.0.1", port: server.port };
  const strip = (url) => (url.startsWith(`${prefix}/`) ? url.slice(prefix.length) : null);
  const site = createServer((incoming, response) => {
    const { url, method, headers } = incoming;
    const path = strip(url);
    if (!path) return response.writeHead(404).end();
    const relay = (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers));
    const outgoing = request({ ...target, path, method, headers }, relay);
    incoming.pipe(outgoing.on("error", () => response.destroy()));
  });
  site.on("upgrade", ({ url, headers }, near) => {
    if (!strip(url)) return near.destroy();
    const far = connect(target);
    const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
    far.write(`GET ${strip(url)} HTTP/1.1\r\n${lines.join("")}\r\n`);
    near.on("error", () => far.destroy()).pipe(far);
    far.on("error", () => near.destroy()).pipe(near);
  });
  return `${await listen(test, site)}${prefix}/`;
}
