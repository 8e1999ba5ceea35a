// The HTTP client, for rooms, the archive, players, ratings, tournaments and moderation.

import { httpBaseUrl } from "./address.js";
import { RequestError } from "./error.js";
import { send } from "./http.js";
import { retry, sleep } from "./retry.js";
import { fillParts, joinParts } from "./tournament-parts.js";

/** @import { Credential } from './credential.js' */
/** @import { AllParts } from './tournament-parts.js' */
/** @import { EntryRequest, Leaderboard, NewTournament, PoolsPage, Tournament, TournamentRequest, TournamentsPage } from './types.js' */
/** @import { BlocksPage, Correction, PushRequest, Review, ReviewRequest, Series, TournamentChange } from './types.js' */
/** @import { Info, LobbyPage, Me, RoomEvent, RoomSnapshot } from './types.js' */
/** @import { Ban, BansPage, GameRecord, GamesPage, HostRequest, HostedRoom, PlayerRoomsPage, Profile, RoomReportsPage } from './types.js' */

/** How long the server may wait for new data before it answers a long poll. */
const LONG_POLL_WAIT = "30s";
const MIN_TOURNAMENT_POLL_INTERVAL_MS = 500;
const MAX_REMEMBERED_TOURNAMENTS = 16;

/**
 * The client for the server's HTTP routes. Each method sends one request, and rejects with a
 * `RequestError` if the request fails. Only `feed` and `followTournament` retry.
 */
export class Api {
  #server;
  /** @type {Map<string, AllParts>} The tournaments last fetched, oldest first. */
  #tournaments = new Map();

  /**
   * @param {string | URL} [url] The server's address, in any form that `Client` accepts.
   * @param {{ credential?: Credential, onError?: (error: RequestError) => void }} [options]
   *   `credential` is the API key or a player's credential. `onError` is called on each failure.
   */
  constructor(url, { credential, onError } = {}) {
    this.#server = { base: httpBaseUrl(url), credential, onError };
  }

  /**
   * Fetches the server's version, presets and limits.
   * @returns {Promise<Info>}
   */
  info() {
    return send(this.#server, "GET", ["info"]);
  }

  /**
   * Fetches a page of the public rooms.
   * @param {{ after?: string | null }} [page] The previous page's `next`.
   * @returns {Promise<LobbyPage>}
   */
  lobby({ after } = {}) {
    return send(this.#server, "GET", ["rooms"], { query: { after } });
  }

  /**
   * Fetches a room's state.
   * @param {string} room
   * @returns {Promise<RoomSnapshot>}
   */
  room(room) {
    return send(this.#server, "GET", ["rooms", room]);
  }

  /**
   * Fetches all of a room's events, in order.
   * @param {string} room
   * @returns {Promise<RoomEvent[]>}
   */
  async history(room) {
    /** @type {string} */
    const text = await send(this.#server, "GET", ["rooms", room, "events"], { file: "text" });
    return JSON.parse(`[${text.trim().replaceAll("\n", ",")}]`);
  }

  /**
   * Creates a room for one game, with each seat reserved for a given player.
   * @param {HostRequest} request
   * @param {{ idempotencyKey?: string }} [options] Repeating a key returns the same room.
   * @returns {Promise<HostedRoom>}
   */
  hostRoom(request, { idempotencyKey } = {}) {
    const headers = idempotencyKey == null ? undefined : { "Idempotency-Key": idempotencyKey };
    return send(this.#server, "POST", ["rooms"], { body: request, headers });
  }

  /**
   * Fetches one page of the archived games, oldest first.
   * @param {{ after?: string | null, tag?: string, wait?: string, signal?: AbortSignal }} [options]
   *   `after` is the previous page's `next`, or a game's `cursor`. `wait`, such as "10s", is how long the
   *   server may wait for a game if it has none to give.
   * @returns {Promise<GamesPage>}
   */
  feedPage({ after, tag, wait, signal } = {}) {
    return send(this.#server, "GET", ["games"], { query: { after, wait, tag }, signal });
  }

  /**
   * Yields every archived game in order, and then waits for new ones until `signal` aborts. Retries
   * through outages. To resume after a game, pass that game's `cursor` as `after`.
   * @param {{ after?: string | null, tag?: string, signal?: AbortSignal }} [options]
   * @returns {AsyncGenerator<{ game: GameRecord, cursor: string }, void, void>}
   */
  async *feed({ after, tag, signal } = {}) {
    /** @type {(after?: string | null, wait?: string) => Promise<GamesPage>} */
    const getPage = (after, wait) => this.feedPage({ after, tag, wait, signal });
    after = await retry(() => toServerCursor(getPage, after), signal);
    for (;;) {
      const page = await retry(() => getPage(after, LONG_POLL_WAIT), signal);
      if (!page) return;
      for (const game of page.games) {
        yield { game, cursor: /** @type {string} */ (game.cursor) };
        if (signal?.aborted) return;
      }
      after = page.next;
    }
  }

  /**
   * Fetches a finished game.
   * @param {string | { room: string, game: number }} which An archived game's id, or a room's code
   *   and the number of one of its games.
   * @returns {Promise<GameRecord>}
   */
  game(which) {
    return send(this.#server, "GET", pathOfGame(which));
  }

  /**
   * Returns a finished game in a file format for other programs. If the format cannot represent the
   * game, rejects with `why: "does_not_fit"`.
   * @param {string | { room: string, game: number }} which An archived game's id, or a room's code
   *   and the number of one of its games.
   * @param {'sgf' | 'psq' | 'h8'} format
   * @returns {Promise<string>}
   */
  exportGame(which, format) {
    return send(this.#server, "GET", pathOfGame(which), { query: { format }, file: "text" });
  }

  /**
   * Asks who wins each position of a game, where the server can prove it. It takes up to 5 s.
   * @param {ReviewRequest} request
   * @param {{ signal?: AbortSignal }} [options] Aborting stops the server's work too.
   * @returns {Promise<Review>}
   */
  review(request, { signal } = {}) {
    return send(this.#server, "POST", ["review"], { body: request, signal });
  }

  /**
   * Fetches the id of the player that the credential identifies, and any name that a JWT gives.
   * @returns {Promise<Me>}
   */
  me() {
    return send(this.#server, "GET", ["me"]);
  }

  /**
   * Fetches a player's profile.
   * @param {string} player
   * @returns {Promise<Profile>}
   */
  player(player) {
    return send(this.#server, "GET", ["players", player]);
  }

  /**
   * Fetches a page of a player's archived games, newest first and without their moves.
   * @param {string} player
   * @param {{ before?: string | null }} [page] The previous page's `next`.
   * @returns {Promise<GamesPage>}
   */
  playerGames(player, { before } = {}) {
    return send(this.#server, "GET", ["players", player, "games"], { query: { before } });
  }

  /**
   * Fetches a page of the rooms in which a player has a challenge or an unfinished game.
   * @param {string} player
   * @param {{ after?: string | null }} [page] The previous page's `next`.
   * @returns {Promise<PlayerRoomsPage>}
   */
  playerRooms(player, { after } = {}) {
    return send(this.#server, "GET", ["players", player, "rooms"], { query: { after } });
  }

  /**
   * Sets a player's public name.
   * @param {string} player
   * @param {string} name
   * @returns {Promise<void>}
   */
  setName(player, name) {
    return send(this.#server, "PUT", ["players", player], { body: { name } });
  }

  /**
   * Declines the challenge that a player has been sent to `room`.
   * @param {string} player
   * @param {string} room
   * @returns {Promise<void>}
   */
  declineChallenge(player, room) {
    return send(this.#server, "DELETE", ["players", player, "rooms", room]);
  }

  /**
   * Fetches a page of the players whom a player has blocked, newest first.
   * @param {string} player
   * @param {{ after?: string | null }} [page] The previous page's `next`.
   * @returns {Promise<BlocksPage>}
   */
  blocks(player, { after } = {}) {
    return send(this.#server, "GET", ["players", player, "blocks"], { query: { after } });
  }

  /**
   * Stops `other` from challenging `player`, and declines the open challenges from `other`.
   * @param {string} player
   * @param {string} other
   * @returns {Promise<void>}
   */
  block(player, other) {
    return send(this.#server, "PUT", ["players", player, "blocks", other]);
  }

  /**
   * Lets `other` challenge `player` again.
   * @param {string} player
   * @param {string} other
   * @returns {Promise<void>}
   */
  unblock(player, other) {
    return send(this.#server, "DELETE", ["players", player, "blocks", other]);
  }

  /**
   * Resigns a player's running games, and erases the player's data from the archive.
   * @param {string} player
   * @returns {Promise<void>}
   */
  erasePlayer(player) {
    return send(this.#server, "DELETE", ["players", player]);
  }

  /**
   * Sends a player's push messages to a browser, which stops getting those of any other player.
   * @param {string} player
   * @param {PushRequest | { toJSON(): object }} subscription The browser's `PushSubscription`.
   * @returns {Promise<void>}
   */
  subscribeToPush(player, subscription) {
    return send(this.#server, "PUT", ["players", player, "push"], { body: subscription });
  }

  /**
   * Stops sending a player's push messages to one browser, or without `subscription` to any.
   * @param {string} player
   * @param {{ endpoint: string }} [subscription]
   * @returns {Promise<void>}
   */
  unsubscribeFromPush(player, subscription) {
    const body = subscription && { endpoint: subscription.endpoint };
    return send(this.#server, "DELETE", ["players", player, "push"], { body });
  }

  /**
   * Fetches a page of the rating pools that have at least one rated game.
   * @param {{ after?: string | null }} [page] The previous page's `next`.
   * @returns {Promise<PoolsPage>}
   */
  pools({ after } = {}) {
    return send(this.#server, "GET", ["leaderboards"], { query: { after } });
  }

  /**
   * Fetches the highest-rated players in a rating pool.
   * @param {string} pool
   * @returns {Promise<Leaderboard>}
   */
  leaderboard(pool) {
    return send(this.#server, "GET", ["leaderboards", pool]);
  }

  /**
   * Creates a tournament, with the caller as its organiser.
   * @param {TournamentRequest} request
   * @returns {Promise<NewTournament>}
   */
  createTournament(request) {
    return send(this.#server, "POST", ["tournaments"], { body: request });
  }

  /**
   * Enters a player in a tournament.
   * @param {string} id
   * @param {string} player
   * @param {EntryRequest} [entry]
   * @returns {Promise<void>}
   */
  enterTournament(id, player, entry = {}) {
    return send(this.#server, "PUT", ["tournaments", id, "players", player], { body: entry });
  }

  /**
   * Withdraws a player from a tournament's remaining rounds.
   * @param {string} id
   * @param {string} player
   * @returns {Promise<void>}
   */
  withdrawFromTournament(id, player) {
    return send(this.#server, "DELETE", ["tournaments", id, "players", player]);
  }

  /**
   * Starts a tournament by pairing its first round.
   * @param {string} id
   * @returns {Promise<void>}
   */
  startTournament(id) {
    return send(this.#server, "POST", ["tournaments", id, "start"]);
  }

  /**
   * Changes a tournament's settings, or pauses or resumes it.
   * @param {string} id
   * @param {TournamentChange} change
   * @returns {Promise<void>}
   */
  changeTournament(id, change) {
    return send(this.#server, "PATCH", ["tournaments", id], { body: change });
  }

  /**
   * Sets a game's points in a tournament's standings. A running game is aborted.
   * @param {string} id
   * @param {string} gameId
   * @param {Correction["points"]} points
   * @returns {Promise<void>}
   */
  correctResult(id, gameId, points) {
    return send(this.#server, "PUT", ["tournaments", id, "games", gameId], { body: { points } });
  }

  /**
   * Renames an entrant, in the tournament and its games.
   * @param {string} id
   * @param {string} player
   * @param {string} name
   * @returns {Promise<void>}
   */
  renameEntrant(id, player, name) {
    return send(this.#server, "PATCH", ["tournaments", id, "players", player], { body: { name } });
  }

  /**
   * Fetches the series that a tournament belongs to, with the sum of its standings.
   * @param {string} id
   * @returns {Promise<Series>}
   */
  tournamentSeries(id) {
    return send(this.#server, "GET", ["tournaments", id, "series"]);
  }

  /**
   * Ends a tournament early.
   * @param {string} id
   * @returns {Promise<void>}
   */
  endTournament(id) {
    return send(this.#server, "DELETE", ["tournaments", id]);
  }

  /**
   * Fetches a tournament, with its standings and rounds.
   * @param {string} id
   * @returns {Promise<Tournament>}
   */
  async tournament(id) {
    return joinParts(await this.#fetchParts(id));
  }

  /**
   * Fetches the parts of a tournament that have changed since `earlier`, and returns all its parts.
   * @param {string} id
   * @param {{ earlier?: AllParts, after?: number | null, signal?: AbortSignal }} [options] With
   *   `after`, waits for a version greater than that.
   */
  async #fetchParts(id, { earlier = this.#tournaments.get(id), after = null, signal } = {}) {
    const longPoll = after === null ? {} : { after: `${after}`, wait: LONG_POLL_WAIT };
    const query = { ...longPoll, have: earlier?.have ?? "none" };
    const answer = await send(this.#server, "GET", ["tournaments", id], { query, signal });
    const parts = fillParts(answer, earlier);
    this.#tournaments.delete(id);
    this.#tournaments.set(id, parts);
    const [oldest] = this.#tournaments.keys();
    if (this.#tournaments.size > MAX_REMEMBERED_TOURNAMENTS) this.#tournaments.delete(oldest);
    return parts;
  }

  /**
   * Yields a tournament's state now, and again after each change and each outage, until `signal`
   * aborts. Polls at most twice a second, so several quick changes may produce a single update.
   * @param {string} id
   * @param {{ signal?: AbortSignal, onRetry?: (error: RequestError) => void }} [options] `onRetry`
   *   is called on each failure that will be retried.
   * @returns {AsyncGenerator<Tournament, void, void>}
   */
  async *followTournament(id, { signal, onRetry } = {}) {
    /** @type {number | null} */
    let version = null;
    /** @type {AllParts | undefined} */
    let earlier;
    let requestedAt = -Infinity;
    const pollTournament = async () => {
      const waitMs = requestedAt + MIN_TOURNAMENT_POLL_INTERVAL_MS - performance.now();
      if (waitMs > 0) await sleep(waitMs, signal);
      requestedAt = performance.now();
      return this.#fetchParts(id, { earlier, after: version, signal });
    };
    for (;;) {
      const parts = await retry(pollTournament, signal, (error) => {
        // Forget the version, because the server may come back from a backup that has a lower version.
        version = null;
        onRetry?.(error);
      });
      if (!parts || signal?.aborted) return;
      if (parts.summary.version === version && parts.have === earlier?.have) continue;
      version = parts.summary.version;
      earlier = parts;
      yield joinParts(parts);
    }
  }

  /**
   * Fetches a tournament as a file. `sgf` is the text of its ended games, `zip` has an SGF file for
   * each of them, and `xlsx` is a spreadsheet of the standings and results.
   * @template {'sgf' | 'zip' | 'xlsx'} Format
   * @param {string} id
   * @param {Format} format
   * @returns {Promise<Format extends 'sgf' ? string : Blob>}
   */
  exportTournament(id, format) {
    const file = /zip|xlsx/i.test(format) ? "blob" : "text";
    return send(this.#server, "GET", ["tournaments", id], { query: { format }, file });
  }

  /**
   * Fetches a page of the public tournaments, newest first.
   * @param {{ after?: string | null }} [page] The previous page's `next`.
   * @returns {Promise<TournamentsPage>}
   */
  tournaments({ after } = {}) {
    return send(this.#server, "GET", ["tournaments"], { query: { after } });
  }

  /**
   * Fetches a page of the tournaments that a player organises or has entered, newest first.
   * @param {string} player
   * @param {{ after?: string | null }} [page] The previous page's `next`.
   * @returns {Promise<TournamentsPage>}
   */
  playerTournaments(player, { after } = {}) {
    return send(this.#server, "GET", ["players", player, "tournaments"], { query: { after } });
  }

  /**
   * Fetches a page of the rooms that the server has loaded, including private rooms.
   * @param {{ after?: string | null }} [page] The previous page's `next`.
   * @returns {Promise<RoomReportsPage>}
   */
  adminRooms({ after } = {}) {
    return send(this.#server, "GET", ["admin", "rooms"], { query: { after } });
  }

  /**
   * Fetches a page of all tournaments, including private ones, newest first.
   * @param {{ after?: string | null }} [page] The previous page's `next`.
   * @returns {Promise<TournamentsPage>}
   */
  adminTournaments({ after } = {}) {
    return send(this.#server, "GET", ["admin", "tournaments"], { query: { after } });
  }

  /**
   * Closes a room, and deletes its log.
   * @param {string} room
   * @returns {Promise<void>}
   */
  closeRoom(room) {
    return send(this.#server, "DELETE", ["rooms", room]);
  }

  /**
   * Fetches a page of the bans on players and IP addresses.
   * @param {{ after?: string | null }} [page] The previous page's `next`.
   * @returns {Promise<BansPage>}
   */
  bans({ after } = {}) {
    return send(this.#server, "GET", ["admin", "bans"], { query: { after } });
  }

  /**
   * Bans a player or an IP address.
   * @param {Ban} ban
   * @returns {Promise<void>}
   */
  ban(ban) {
    return send(this.#server, "PUT", ["admin", "bans"], { body: ban });
  }

  /**
   * Lifts a ban.
   * @param {Ban} ban
   * @returns {Promise<void>}
   */
  unban(ban) {
    return send(this.#server, "DELETE", ["admin", "bans"], { body: ban });
  }
}

/** @param {string | { room: string, game: number }} which */
const pathOfGame = (which) =>
  which && typeof which === "object"
    ? ["rooms", which.room, "games", `${which.game}`]
    : ["games", which];

/**
 * Converts a cursor from an earlier release of this library to a server cursor. The old forms are
 * `COUNT~ID~START` and `ID~START~END`. Both mean "after game ID, in the page from cursor START to END".
 * @param {(after: string | null) => Promise<GamesPage>} getPage
 * @param {string | null | undefined} cursor
 */
async function toServerCursor(getPage, cursor) {
  const [, id, start, end] = cursor?.match(/^(?:\d+~)?(\w{24})~([^~]*)~?(.*)$/) ?? [];
  if (!id) return cursor;
  // Validate the cursor `end`. This request fails if a restore from a backup changed any earlier game.
  if (end) await getPage(end);
  const { games } = await getPage(start || null);
  const game = games.find((game) => game.id === id);
  if (game) return game.cursor;
  // If `end` is valid, the game is missing because it was erased. Read its page again, to skip no games.
  if (end) return start || null;
  const message =
    "`after` is not in this archive, which may have been restored; read it from the start";
  throw new RequestError({ code: "conflict", field: "after", message });
}
