// The secrets that a link can bring in its fragment, which no server ever sees.

import { linkedToken, offeredGuest, rememberJwt } from "./memory.js";

/** Moves them from the address to the tab's own storage, where a reload finds them. */
export function takeSecrets() {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const [jwt, token, guest] = ["jwt", "token", "guest"].map((name) => fragment.get(name));
  const room = new URLSearchParams(location.search).get("room");
  if (location.hash) history.replaceState(null, "", location.pathname + location.search);
  if (jwt) rememberJwt(jwt);
  if (token && room) linkedToken(room).set(token);
  if (guest) offeredGuest.set(guest);
}
