// The HTTP client, for hosted rooms, the archive, players, ratings, tournaments and moderation.

import { httpBaseUrl } from "./address.js";
import { RequestError } from "./error.js";
import { send } from "./http.js";
import { retry, sleep } from "./retry.js";

/** @import { Credential } from './credential.js' */
/** @import { EntryRequest, Leaderboard, NewTournament, PoolsPage, Tournament, TournamentRequest, TournamentsPage } from './types.js' */
/** @import { Ban, BansPage, GameRecord, GamesPage, HostRequest, HostedRoom, PlayerRoomsPage, Profile, RoomReportsPage } from './types.js' */

/** How long the server may hold a long poll while it has nothing new. */
const WAIT = "30s";
const MIN_TOURNAMENT_INTERVAL_MS = 500;

/**
 * Each method sends one request, and rejects with a `RequestError`. Only `feed` and
 * `followTournament` retry.
 */
export class Api {
  #server;

  /**
   * @param {string | URL} [url] The server's address, in any form that `Client` accepts.
   * @param {{ credential?: Credential, onError?: (error: RequestError) => void }} [options]
   *   `credential` is the API key or a player's credential. `onError` is called on each failure.
   */
  constructor(url, { credential, onError } = {}) {
    this.#server = { base: httpBaseUrl(url), credential, onError };
  }

  /**
   * Opens a room for one game between reserved seats.
   * @param {HostRequest} request
   * @param {{ idempotencyKey?: string }} [options] Repeating a key returns the same room.
   * @returns {Promise<HostedRoom>}
   */
  hostRoom(request, { idempotencyKey } = {}) {
    const headers = idempotencyKey == null ? undefined : { "Idempotency-Key": idempotencyKey };
    return send(this.#server, "POST", ["rooms"], { body: request, headers });
  }

  /**
   * Yields every archived game in order, and then waits for new ones until `signal` aborts. Retries
   * through outages. To resume after a game, pass that game's `cursor` as `after`.
   * @param {{ after?: string | null, tag?: string, signal?: AbortSignal }} [options]
   * @returns {AsyncGenerator<{ game: GameRecord, cursor: string }, void, void>}
   */
  async *feed({ after, tag, signal } = {}) {
    /** @type {(after?: string | null, wait?: string) => Promise<GamesPage>} */
    const getPage = (after, wait) =>
      send(this.#server, "GET", ["games"], { query: { after, wait, tag }, signal });
    after = await retry(() => toServerCursor(getPage, after), signal);
    for (;;) {
      const page = await retry(() => getPage(after, WAIT), signal);
      if (!page) return;
      for (const game of page.games) {
        yield { game, cursor: /** @type {string} */ (game.cursor) };
        if (signal?.aborted) return;
      }
      after = page.next;
    }
  }

  /**
   * An archived game.
   * @param {string} id
   * @returns {Promise<GameRecord>}
   */
  game(id) {
    return send(this.#server, "GET", ["games", id]);
  }

  /**
   * Returns a finished game in a file format for other programs. Rejects with `why`
   * `does_not_fit` if the format cannot hold the game.
   * @param {string | { room: string, game: number }} which An archived game's id, or a room's code
   *   and the number of one of its games.
   * @param {'sgf' | 'psq' | 'h8'} format
   * @returns {Promise<string>}
   */
  exportGame(which, format) {
    const path =
      typeof which === "string"
        ? ["games", which]
        : ["rooms", which.room, "games", `${which.game}`];
    return send(this.#server, "GET", path, { query: { format }, isFile: true });
  }

  /**
   * The id of the player that the credential identifies.
   * @returns {Promise<{ player: string }>}
   */
  me() {
    return send(this.#server, "GET", ["me"]);
  }

  /**
   * A player's profile.
   * @param {string} player
   * @returns {Promise<Profile>}
   */
  player(player) {
    return send(this.#server, "GET", ["players", player]);
  }

  /**
   * A page of a player's records, newest first and without their moves.
   * @param {string} player
   * @param {{ before?: string | null }} [page] The previous page's `next`.
   * @returns {Promise<GamesPage>}
   */
  playerGames(player, { before } = {}) {
    return send(this.#server, "GET", ["players", player, "games"], { query: { before } });
  }

  /**
   * A page of the rooms in which a player has a game that has not ended.
   * @param {string} player
   * @param {{ after?: string | null }} [page] The previous page's `next`.
   * @returns {Promise<PlayerRoomsPage>}
   */
  playerRooms(player, { after } = {}) {
    return send(this.#server, "GET", ["players", player, "rooms"], { query: { after } });
  }

  /**
   * Resigns a player's games, and erases them from the archive.
   * @param {string} player
   * @returns {Promise<void>}
   */
  erasePlayer(player) {
    return send(this.#server, "DELETE", ["players", player]);
  }

  /**
   * A page of the rating pools that have at least one rated game.
   * @param {{ after?: string | null }} [page] The previous page's `next`.
   * @returns {Promise<PoolsPage>}
   */
  pools({ after } = {}) {
    return send(this.#server, "GET", ["leaderboards"], { query: { after } });
  }

  /**
   * The highest-rated players in a rating pool.
   * @param {string} pool
   * @returns {Promise<Leaderboard>}
   */
  leaderboard(pool) {
    return send(this.#server, "GET", ["leaderboards", pool]);
  }

  /**
   * Creates a tournament, which the caller then organises.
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
   * Ends a tournament early.
   * @param {string} id
   * @returns {Promise<void>}
   */
  endTournament(id) {
    return send(this.#server, "DELETE", ["tournaments", id]);
  }

  /**
   * A tournament, with its standings and rounds.
   * @param {string} id
   * @returns {Promise<Tournament>}
   */
  tournament(id) {
    return send(this.#server, "GET", ["tournaments", id]);
  }

  /**
   * Yields a tournament now, and again after each change and each outage, until `signal` aborts.
   * Polls at most twice a second, so changes in quick succession are yielded as one.
   * @param {string} id
   * @param {{ signal?: AbortSignal, onRetry?: (error: RequestError) => void }} [options] `onRetry`
   *   is called on each failure that will be retried.
   * @returns {AsyncGenerator<Tournament, void, void>}
   */
  async *followTournament(id, { signal, onRetry } = {}) {
    /** @type {number | null} */
    let version = null;
    let requestedAt = -Infinity;
    const getNext = async () => {
      const waitMs = requestedAt + MIN_TOURNAMENT_INTERVAL_MS - performance.now();
      if (waitMs > 0) await sleep(waitMs, signal);
      requestedAt = performance.now();
      const query = version === null ? {} : { after: `${version}`, wait: WAIT };
      return send(this.#server, "GET", ["tournaments", id], { query, signal });
    };
    for (;;) {
      const tournament = await retry(getNext, signal, (error) => {
        // After an outage the server may be running on a backup, in which the version is lower.
        version = null;
        onRetry?.(error);
      });
      if (!tournament || signal?.aborted) return;
      if (tournament.version === version) continue;
      version = tournament.version;
      yield tournament;
    }
  }

  /**
   * A tournament's ended games, as the text of one SGF collection.
   * @param {string} id
   * @param {'sgf'} format
   * @returns {Promise<string>}
   */
  exportTournament(id, format) {
    return send(this.#server, "GET", ["tournaments", id], { query: { format }, isFile: true });
  }

  /**
   * A page of the public tournaments, newest first.
   * @param {{ after?: string | null }} [page] The previous page's `next`.
   * @returns {Promise<TournamentsPage>}
   */
  tournaments({ after } = {}) {
    return send(this.#server, "GET", ["tournaments"], { query: { after } });
  }

  /**
   * A page of the tournaments that a player organises or has entered, newest first.
   * @param {string} player
   * @param {{ after?: string | null }} [page] The previous page's `next`.
   * @returns {Promise<TournamentsPage>}
   */
  playerTournaments(player, { after } = {}) {
    return send(this.#server, "GET", ["players", player, "tournaments"], { query: { after } });
  }

  /**
   * A page of the rooms in the server's memory, including private ones.
   * @param {{ after?: string | null }} [page] The previous page's `next`.
   * @returns {Promise<RoomReportsPage>}
   */
  adminRooms({ after } = {}) {
    return send(this.#server, "GET", ["admin", "rooms"], { query: { after } });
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
   * A page of the bans.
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

/**
 * Converts a cursor that a site stored from an earlier release of this library: `COUNT~ID~START` or
 * `ID~START~END`. Both mean "after game ID, in the page from server cursor START to END".
 * @param {(after: string | null) => Promise<GamesPage>} getPage
 * @param {string | null | undefined} cursor
 */
async function toServerCursor(getPage, cursor) {
  const [, id, start, end] = cursor?.match(/^(?:\d+~)?(\w{24})~([^~]*)~?(.*)$/) ?? [];
  if (!id) return cursor;
  // The server refuses END if a restore from a backup has changed any game up to there.
  if (end) await getPage(end);
  const { games } = await getPage(start || null);
  const game = games.find((game) => game.id === id);
  if (game) return game.cursor;
  // If END is valid, the game is missing because it was erased. Repeating its page skips no game.
  if (end) return start || null;
  const message =
    "`after` is not in this archive, which may have been restored; read it from the start";
  throw new RequestError({ code: "conflict", field: "after", message });
}
