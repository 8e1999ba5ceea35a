// The page's URLs. The query string names the screen, such as `?room=CODE` or `?profile`.

/** The query parameters that select a screen, in priority order. The default is the home screen. */
const SCREENS_WITH_ID = /** @type {const} */ (["room", "game", "player", "tournament", "series"]);
const SCREENS_WITHOUT_ID = /** @type {const} */ (["leaderboard", "organise", "profile", "admin"]);
const MAX_ROOM_CODE_LENGTH = 100;

/**
 * Returns the screen that a query string selects, and the id of the room, game or other item to show.
 * @param {string} query
 */
export function parseRoute(query) {
  const params = new URLSearchParams(query);
  const screen =
    SCREENS_WITH_ID.find((name) => params.get(name)) ??
    SCREENS_WITHOUT_ID.find((name) => params.has(name));
  return { screen, id: params.get(screen ?? "") ?? "" };
}

/** @type {(screen: typeof SCREENS_WITH_ID[number] | typeof SCREENS_WITHOUT_ID[number], id: string) => string} */
export const routeTo = (screen, id) => `?${screen}=${encodeURIComponent(id)}`;

/**
 * Reads what was typed into the code field: a room's code, or a whole pasted link.
 * @param {string} text
 */
export const parseInvitation = (text) => ({
  room: text.replace(/.*[?&]room=([^&#]*).*/i, "$1").slice(0, MAX_ROOM_CODE_LENGTH),
  token: text.match(/[#&]token=([\w-]+)/)?.[1] ?? null,
  tournament: text.match(/[?&]tournament=([\w-]+)/)?.[1] ?? null,
  series: text.match(/[?&]series=([\w-]+)/)?.[1] ?? null,
});
