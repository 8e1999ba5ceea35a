// An example site whose users play each other on an inarow server. The site stores each result exactly once.
// docs/hosting.md explains this example, and how to run it.

import { createHmac, randomUUID } from "node:crypto";
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";

import { Api } from "inarow";

const { INAROW_API_KEY, INAROW_JWT_KEY } = process.env;
const { INAROW_URL = "http://127.0.0.1:8080/", PORT = 3000, DATABASE = "site.json" } = process.env;
if (!INAROW_API_KEY || !INAROW_JWT_KEY) throw new Error("set INAROW_API_KEY and INAROW_JWT_KEY");

const USERS = new Map([
  ["ann", "Ann"],
  ["bo", "Bo"],
  ["cy", "Cy"],
]);
const GAME_RULES = { preset: "four-in-a-row", clock: { initial_ms: 300_000, increment_ms: 3000 } };

const api = new Api(INAROW_URL, { credential: INAROW_API_KEY });

/**
 * The site's database, which is stored in one JSON file.
 * @type {{
 *   matches: { id: string, users: string[], room?: string }[],
 *   results: { match: string, game: string, users: string[], winner: string | null, reason: string }[],
 *   cursor: string | null,
 * }}
 */
const db = existsSync(DATABASE)
  ? JSON.parse(readFileSync(DATABASE, "utf8"))
  : { matches: [], results: [], cursor: null };

/** Saves `db` atomically: after a crash, the file has all the changes since the last save, or none. */
function saveDatabase() {
  writeFileSync(`${DATABASE}.new`, JSON.stringify(db, null, 2), { flush: true });
  renameSync(`${DATABASE}.new`, DATABASE);
}

/**
 * Returns a JWT that identifies a user to inarow.
 * @param {string} user
 */
function jwtFor(user) {
  const encode = (part) => Buffer.from(JSON.stringify(part)).toString("base64url");
  const claims = { sub: user, name: USERS.get(user), exp: Math.floor(Date.now() / 1000) + 3600 };
  const signed = `${encode({ alg: "HS256", typ: "JWT" })}.${encode(claims)}`;
  return `${signed}.${createHmac("sha256", INAROW_JWT_KEY).update(signed).digest("base64url")}`;
}

/**
 * Returns the room of the unfinished match between two users, creating the match if there is none.
 * @param {string[]} users
 */
async function roomFor(users) {
  let match = db.matches.find((open) => users.every((user) => open.users.includes(user)));
  if (!match) {
    db.matches.push((match = { id: randomUUID(), users }));
    saveDatabase();
  }
  if (!match.room) {
    // The match's id is the idempotency key, so a retry after a double click or a crash gets the same room.
    const seats = match.users.map((user) => ({ player: user, name: USERS.get(user) }));
    const request = { rules: GAME_RULES, seats, tag: match.id };
    match.room = (await api.hostRoom(request, { idempotencyKey: match.id })).room;
    saveDatabase();
  }
  return match.room;
}

/**
 * Stores a game as its match's result, overwriting any earlier result. A game that `replaces`
 * another game needs no special handling, because both games have the match's id as their `tag`.
 * @param {import("inarow/types").GameRecord} game
 */
function saveResult({ id, tag, players, status }) {
  const earlier = db.results.find(({ match }) => match === tag);
  const { users } = earlier ?? db.matches.find((match) => match.id === tag) ?? {};
  // Skip games that this site did not create. The server's feed includes every archived game.
  if (!tag || !users) return;
  // Find the winner's seat by score. `status.winner` is a side, which can differ from the seat number.
  const seat = players.find(({ score }) => score === 1)?.seat;
  const winner = seat ? users[seat - 1] : null;
  const result = { match: tag, game: id, users, winner, reason: status.reason };
  if (earlier) Object.assign(earlier, result);
  else db.results.push(result);
  db.matches = db.matches.filter((match) => match.id !== tag);
}

async function saveResultsFromFeed() {
  for await (const { game, cursor } of api.feed({ after: db.cursor })) {
    saveResult(game);
    // The result and the cursor are committed together, so no result is missed or counted twice.
    db.cursor = cursor;
    saveDatabase();
  }
}

/** @param {string | null} user */
function renderHomePage(user) {
  const choices = [...USERS].map(([id, name]) =>
    !user
      ? `<p><a href="?user=${id}">Sign in as ${name}</a></p>`
      : id === user
        ? `<h1>Hello, ${name}</h1>`
        : `<form method="post" action="?user=${user}&against=${id}"><button>Play ${name}</button></form>`,
  );
  const results = db.results.map(({ game, users, winner, reason }) => {
    const names = users.map((id) => USERS.get(id)).join(" and ");
    const result = winner ? `${USERS.get(winner)} won` : "no winner";
    return `<li><a href="${INAROW_URL}?game=${game}">${names}: ${result} (${reason})</a></li>`;
  });
  return `<!doctype html><title>The club</title>${choices.join("")}<ol>${results.join("")}</ol>`;
}

const site = createServer(async (request, response) => {
  // A real site gets the user from their login session. This example trusts the URL.
  const query = new URLSearchParams(request.url.split("?")[1]);
  const [user, against] = ["user", "against"].map((name) =>
    USERS.has(query.get(name)) ? query.get(name) : null,
  );
  if (request.method !== "POST") {
    return response.writeHead(200, { "content-type": "text/html" }).end(renderHomePage(user));
  }
  if (!user || !against || user === against)
    return response.writeHead(400).end("Choose two users.");
  try {
    const room = await roomFor([user, against]);
    response.writeHead(303, { location: `${INAROW_URL}?room=${room}#jwt=${jwtFor(user)}` }).end();
  } catch (error) {
    console.error(error.message);
    response.writeHead(503).end("The game could not be opened. Try again.");
  }
});
site.listen(PORT, "127.0.0.1", () => console.log(`http://127.0.0.1:${site.address().port}`));

for (;;) {
  await saveResultsFromFeed().catch((error) => {
    if (error.code !== "conflict") throw error;
    // The server was restored from a backup, so a game may have ended differently. Read the feed
    // from the start to overwrite the results, and request each unfinished match's room again.
    db.cursor = null;
    for (const match of db.matches) delete match.room;
  });
}
