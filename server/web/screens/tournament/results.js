// A tournament's games, from each player's side.

/** @import { Tournament, TournamentGame } from "../../../../protocol/js/types.js" */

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
