// Plain questions about a tournament.

/** @import { Tournament, TournamentGame, TournamentSummary } from "../../../protocol/js/types.js" */

/** @param {string} id */
export const tournamentQuery = (id) => `?tournament=${encodeURIComponent(id)}`;

/** @param {string} player */
export const playerQuery = (player) => `?player=${encodeURIComponent(player)}`;

/** @param {TournamentSummary} tournament */
export const isSwiss = ({ settings }) => settings.system === "swiss";

/** @param {TournamentSummary} tournament */
export const takesEntries = (tournament) =>
  tournament.state === "open" || (tournament.state === "running" && isSwiss(tournament));

/**
 * @param {Tournament} tournament
 * @param {string | null} player
 */
export const entryOf = ({ standings }, player) =>
  player ? standings.find((entry) => entry.player === player) : undefined;

/**
 * A player's game in the latest round.
 * @param {Tournament} tournament
 * @param {string | null} player
 */
export const latestGame = ({ rounds }, player) =>
  player ? rounds.at(-1)?.games.find(({ players }) => players.includes(player)) : undefined;

/**
 * The room in which a player has a game that will score.
 * @param {Tournament} tournament
 * @param {string | null} player
 */
export function dueRoom(tournament, player) {
  const game = latestGame(tournament, player);
  return tournament.state === "running" && game && !game.points ? game.room : null;
}

/**
 * Whether a player has a game now, or can expect one.
 * @param {Tournament} tournament
 * @param {string | null} player
 */
export const isPlayingIn = (tournament, player) =>
  Boolean(dueRoom(tournament, player)) ||
  (tournament.state !== "finished" && entryOf(tournament, player)?.withdrawn === false);

/**
 * The address at which a game is watched or replayed; none if it was not played.
 * @param {TournamentGame} game
 */
export const gameQuery = ({ room, game_id, points }) =>
  room && (points ? `?game=${game_id}` : `?room=${room}`);

/**
 * The number of the round that has a room's game; 0 if none has.
 * @param {Tournament} tournament
 * @param {string} room
 */
export const roundOfRoom = ({ rounds }, room) =>
  rounds.findIndex(({ games }) => games.some((game) => game.room === room)) + 1;
