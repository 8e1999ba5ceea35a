// Helper functions that answer questions about a tournament.

/** @import { PlayerRoom, Standing, Tournament, TournamentGame, TournamentSummary } from "../../../protocol/js/types.js" */

/** @param {TournamentSummary} tournament */
export const isSwiss = ({ settings }) => settings.system === "swiss";

/** @param {TournamentSummary | null | undefined} tournament */
export const isUnfinished = (tournament) => Boolean(tournament && tournament.state !== "finished");

/** Whether every game paired so far has a result. @param {Tournament} tournament */
export const isBetweenRounds = ({ rounds }) =>
  rounds.at(-1)?.games.every(({ points }) => points) ?? true;

/** Whether the last round has been paired, so that a pause holds nothing back. @param {Tournament} tournament */
export const isLastRound = ({ rounds, round_count }) => rounds.length >= round_count;

/**
 * Returns a player's row in the tournament's standings, if they have entered.
 * @param {Tournament} tournament
 * @param {string | null} player
 */
export const entryOf = ({ standings }, player) =>
  player ? standings.find((entry) => entry.player === player) : undefined;

/**
 * Returns a player's game in the latest round, if they have one.
 * @param {Tournament} tournament
 * @param {string | null} player
 */
export const latestGame = ({ rounds }, player) =>
  player ? rounds.at(-1)?.games.find(({ players }) => players.includes(player)) : undefined;

/**
 * Returns the room of the player's current unfinished game, or null.
 * @param {Tournament} tournament
 * @param {string | null} player
 */
export function currentRoom(tournament, player) {
  const game = latestGame(tournament, player);
  return tournament.state === "running" && game && !game.points ? game.room : null;
}

/**
 * Whether a player has a game in progress in the tournament, or may be paired in a later round.
 * @param {Tournament} tournament
 * @param {string | null} player
 */
export const isPlayingIn = (tournament, player) =>
  Boolean(currentRoom(tournament, player)) ||
  (tournament.state !== "finished" && entryOf(tournament, player)?.withdrawn === false);

/**
 * Returns the query string for watching or replaying a game, or null if the game was never played.
 * @param {TournamentGame} game
 */
export const gameQuery = ({ room, game_id, points }) =>
  room && (points ? `?game=${game_id}` : `?room=${room}`);

/**
 * Returns the number of the round that a room belongs to; 0 if there is none.
 * @param {Tournament} tournament
 * @param {string} room
 */
export const roundOfRoom = ({ rounds }, room) =>
  rounds.findIndex(({ games }) => games.some((game) => game.room === room)) + 1;

/**
 * Returns the player's unstarted rooms that may belong to a round which these tournaments do not show yet.
 * A round shows only once all its rooms are open, so a player's own room can be listed before it.
 * @param {PlayerRoom[]} rooms
 * @param {Tournament[]} tournaments
 */
export const roomsAwaitingRound = (rooms, tournaments) =>
  rooms.filter(
    ({ room, invited, status }) =>
      !invited &&
      status?.state !== "playing" &&
      !tournaments.some((tournament) => roundOfRoom(tournament, room)),
  );

/**
 * Returns a function that gives an entrant's name by their number. An erased player has a number, but no id.
 * @param {Tournament} tournament
 */
export function entrantNames({ standings }) {
  const names = new Map(standings.map(({ entrant, name }) => [entrant, name]));
  return (/** @type {number} */ entrant) => names.get(entrant) ?? "";
}

/**
 * @typedef {object} Result
 * @property {TournamentGame} game
 * @property {number} opponent The opponent's entrant number.
 * @property {number | undefined} points Undefined until the game has ended.
 */

/**
 * Returns an entrant's result in each round: a game, a bye, or null if they were not paired.
 * @param {Tournament} tournament
 * @param {Standing} standing
 * @returns {(Result | "bye" | null)[]}
 */
export const resultsOf = ({ rounds }, { entrant }) =>
  rounds.map(({ games, bye_entrant }) => {
    const game = games.find(({ entrants }) => entrants.includes(entrant));
    if (!game) return bye_entrant === entrant ? "bye" : null;
    const own = game.entrants.indexOf(entrant);
    return { game, opponent: game.entrants[1 - own], points: game.points?.[own] };
  });
