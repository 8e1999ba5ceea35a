// Plain questions about a tournament.

/** @import { Tournament, TournamentGame, TournamentSummary } from "../../../protocol/js/types.js" */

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

/**
 * @typedef {object} Result
 * @property {TournamentGame} game
 * @property {string | null} opponent
 * @property {number | undefined} points None until the game has ended.
 */

/**
 * What each round held for a player: a game, a bye, or nothing.
 * @param {Tournament} tournament
 * @param {string | null} player
 * @returns {(Result | "bye" | null)[]}
 */
export const resultsOf = ({ rounds }, player) =>
  rounds.map(({ games, bye }) => {
    if (!player) return null;
    const game = games.find(({ players }) => players.includes(player));
    if (!game) return bye === player ? "bye" : null;
    const own = game.players.indexOf(player);
    return { game, opponent: game.players[1 - own], points: game.points?.[own] };
  });
