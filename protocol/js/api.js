// A server's HTTP routes for hosted rooms, the archive, players, ratings, tournaments and moderation.

import { routesUrl, socketUrl } from "./address.js";
import { follow } from "./feed.js";
import { send } from "./http.js";
import { versions } from "./versions.js";

/** @import { Credential } from './credential.js' */
/** @import { RequestError } from './error.js' */
/** @import { EntryRequest, Leaderboard, NewTournament, PoolsPage, Tournament, TournamentRequest, TournamentsPage } from './types.js' */
/** @import { Ban, BansPage, GameRecord, GamesPage, HostRequest, HostedRoom, PlayerRoomsPage, Profile, RoomReportsPage } from './types.js' */

/**
 * Each call is one request, and rejects with a `RequestError`. Only `feed` and `followTournament` try
 * again by themselves.
 */
export class Api {
  #server;

  /**
   * @param {string | URL} [url] As for a `Client`.
   * @param {{ credential?: Credential, onError?: (error: RequestError) => void }} [options]
   *   `credential` is the host's API key or a player's. `onError` hears of every request that fails.
   */
  constructor(url, { credential, onError } = {}) {
    this.#server = { base: routesUrl(socketUrl(url)), credential, onError };
  }

  /**
   * Opens a room for one game between reserved seats.
   * @param {HostRequest} request
   * @param {{ idempotencyKey?: string }} [options] A repeat with the same key gives the same room.
   * @returns {Promise<HostedRoom>}
   */
  hostRoom(request, { idempotencyKey } = {}) {
    const headers = idempotencyKey == null ? undefined : { "Idempotency-Key": idempotencyKey };
    return send(this.#server, "POST", ["rooms"], { body: request, headers });
  }

  /**
   * Every record in the order archived, waiting for new ones and through outages until `signal` is
   * aborted. A feed that is given a record's `cursor` as `after` begins with the record after it.
   * @param {{ after?: string | null, tag?: string, signal?: AbortSignal }} [options]
   * @returns {AsyncGenerator<{ game: GameRecord, cursor: string }, void, void>}
   */
  feed({ after, tag, signal } = {}) {
    return follow(
      (query) => send(this.#server, "GET", ["games"], { query: { ...query, tag }, signal }),
      after,
      signal,
    );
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
   * An ended game as the text of a file that other programs open. It rejects with `why`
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
   * @param {{ before?: string | null }} [page] The `next` of the page before.
   * @returns {Promise<GamesPage>}
   */
  playerGames(player, { before } = {}) {
    return send(this.#server, "GET", ["players", player, "games"], { query: { before } });
  }

  /**
   * A page of the rooms in which a player has a game that has not ended.
   * @param {string} player
   * @param {{ after?: string | null }} [page] The `next` of the page before.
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
   * A page of the pools of ratings in which a game has counted.
   * @param {{ after?: string | null }} [page] The `next` of the page before.
   * @returns {Promise<PoolsPage>}
   */
  pools({ after } = {}) {
    return send(this.#server, "GET", ["leaderboards"], { query: { after } });
  }

  /**
   * The best players in a pool.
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
   * Leaves a player out of a tournament's later rounds.
   * @param {string} id
   * @param {string} player
   * @returns {Promise<void>}
   */
  withdrawFromTournament(id, player) {
    return send(this.#server, "DELETE", ["tournaments", id, "players", player]);
  }

  /**
   * Pairs a tournament's first round.
   * @param {string} id
   * @returns {Promise<void>}
   */
  startTournament(id) {
    return send(this.#server, "POST", ["tournaments", id, "start"]);
  }

  /**
   * Ends a tournament where it stands.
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
   * A tournament as it is now, and again after each change and each outage, until `signal` is
   * aborted. It asks at most twice a second, so changes that come together are given as one.
   * @param {string} id
   * @param {{ signal?: AbortSignal, onRetry?: (error: RequestError) => void }} [options] `onRetry`
   *   hears of each failure that will be tried again.
   * @returns {AsyncGenerator<Tournament, void, void>}
   */
  followTournament(id, { signal, onRetry } = {}) {
    return versions(
      (query) => send(this.#server, "GET", ["tournaments", id], { query, signal }),
      signal,
      onRetry,
    );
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
   * @param {{ after?: string | null }} [page] The `next` of the page before.
   * @returns {Promise<TournamentsPage>}
   */
  tournaments({ after } = {}) {
    return send(this.#server, "GET", ["tournaments"], { query: { after } });
  }

  /**
   * A page of the tournaments that a player organises or has entered, newest first.
   * @param {string} player
   * @param {{ after?: string | null }} [page] The `next` of the page before.
   * @returns {Promise<TournamentsPage>}
   */
  playerTournaments(player, { after } = {}) {
    return send(this.#server, "GET", ["players", player, "tournaments"], { query: { after } });
  }

  /**
   * A page of the rooms in memory, private ones too.
   * @param {{ after?: string | null }} [page] The `next` of the page before.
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
   * @param {{ after?: string | null }} [page] The `next` of the page before.
   * @returns {Promise<BansPage>}
   */
  bans({ after } = {}) {
    return send(this.#server, "GET", ["admin", "bans"], { query: { after } });
  }

  /**
   * Keeps a player or an address out.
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
