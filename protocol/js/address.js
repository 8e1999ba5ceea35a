// Builds a server's WebSocket and HTTP URLs from its address, in any of the accepted forms.

/** @param {string | URL} [address] By default, the server that served this module. */
export function socketUrl(address) {
  // The server serves this module from `/v1/`, and its WebSocket is `/v1/ws`.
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
 * Returns the HTTP URL of the server's `/v1/`.
 * @param {string | URL} [address]
 */
export function httpBaseUrl(address) {
  return new URL(".", socketUrl(address).replace("ws", "http"));
}
