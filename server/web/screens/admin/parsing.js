// Reads the ids, links and addresses that the operator types or pastes.

/**
 * Returns the id in a link such as `…/?player=ID`. Text that is no such link is returned as it is.
 * @param {string} parameter
 * @param {string} text
 */
const idInLink = (parameter, text) =>
  new URLSearchParams(text.match(/\?[^#\s]*/)?.[0]).get(parameter) ?? text;

/** @type {(pattern: RegExp, text: string) => string | null} */
const ifMatches = (pattern, text) => (pattern.test(text) ? text : null);

/** @param {string} text */
export const parsePlayer = (text) => ifMatches(/^[\w.:@|-]{1,128}$/, idInLink("player", text));

/** @param {string} text */
export const parseTournament = (text) => ifMatches(/^\w+$/, idInLink("tournament", text));

/** Catches only plain mistakes, since the server checks the rest. @param {string} text */
export const parseAddress = (text) => ifMatches(/^[\da-f]*[.:][\da-f.:]+(\/\d+)?$/i, text);

/**
 * Returns what to ban to keep out a connected address. One IPv6 machine often has a whole /64.
 * @param {string} address
 */
export const networkOf = (address) => (address.includes(".") ? address : `${address}/64`);
