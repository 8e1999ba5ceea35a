// Credentials and seat tokens in the URL's fragment, which browsers never send to a server.

import { linkedToken, offeredGuest, saveJwt } from "./storage.js";

/** Moves any secrets from the URL to sessionStorage, so that they survive a reload. */
export function storeUrlSecrets() {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const [jwt, token, guest] = ["jwt", "token", "guest"].map((name) => fragment.get(name));
  const room = new URLSearchParams(location.search).get("room");
  if (location.hash) history.replaceState(null, "", location.pathname + location.search);
  if (jwt) saveJwt(jwt);
  if (token && room) linkedToken(room).set(token);
  if (guest) offeredGuest.set(guest);
}
