// Finds a server's WebSocket from any of the ways to write its address.

/**
 * @param {string | URL} [address] By default, the server that served this module.
 * @returns {string}
 */
export function socketUrl(address) {
  // The server has this module at `/v1/`, beside the socket.
  const url = new URL(
    address ?? import.meta.url.replace(/[^/]*$/, "ws"),
    globalThis.location?.href,
  );
  if (!/^(http|ws)s?:$/.test(url.protocol)) {
    throw new TypeError("pass the server's address, such as new Client('http://127.0.0.1:8080')");
  }
  url.protocol = url.protocol.replace("http", "ws");
  url.pathname = `${url.pathname.replace(/(\/v1\/ws)?\/*$/, "")}/v1/ws`;
  url.hash = "";
  return url.href;
}

/**
 * The address of `/v1/` at the server whose socket is at `socket`.
 * @param {string} socket
 */
export function routesUrl(socket) {
  return new URL(".", socket.replace("ws", "http"));
}
