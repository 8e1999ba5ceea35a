// Puts a tournament together from its parts. The server leaves out the parts that a client has.

/** @import { Tournament, TournamentParts } from './types.js' */
/** @typedef {"people" | "pairings" | "results"} List */
/** @typedef {Omit<TournamentParts, List> & {[L in List]: NonNullable<TournamentParts[L][number]>[]}} AllParts */

/**
 * Takes the parts that an answer left out from `earlier`, whose `have` the request gave.
 * @param {TournamentParts} answer
 * @param {AllParts} [earlier]
 * @returns {AllParts}
 */
export function fillParts(answer, earlier) {
  /** @type {(list: List) => any[]} */
  const fill = (list) => answer[list].map((part, index) => part ?? earlier?.[list][index]);
  return {
    ...answer,
    people: fill("people"),
    pairings: fill("pairings"),
    results: fill("results"),
  };
}

/**
 * Returns the whole tournament. It shares nothing with the parts that are used again, so its user may change it.
 * @param {AllParts} parts
 * @returns {Tournament}
 */
export function joinParts({ summary, standings, people, pairings, results }) {
  const everyone = people.flat();
  const player = (/** @type {number} */ entrant) => everyone[entrant].player;
  return {
    ...summary,
    standings: standings.map((placing) => ({ ...everyone[placing.entrant], ...placing })),
    rounds: pairings.map(({ bye_entrant, games }, round) => ({
      bye: bye_entrant === null ? null : player(bye_entrant),
      bye_entrant,
      games: games.map(({ entrants: [first, second], ...pairing }, index) => {
        const { points, ...notes } = results[round][index];
        return {
          ...pairing,
          players: [player(first), player(second)],
          entrants: [first, second],
          points: points && [...points],
          ...notes,
        };
      }),
    })),
  };
}
