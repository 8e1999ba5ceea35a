// What a site's JWT says of its user. Only the server can tell whether it is true.

/**
 * @param {string} jwt
 * @returns {{player: string, name: string}} Each is empty if the JWT does not have it.
 */
export function claimsOf(jwt) {
  const text = (/** @type {unknown} */ value) => (typeof value === "string" ? value : "");
  try {
    const binary = atob(jwt.split(".")[1].replaceAll("-", "+").replaceAll("_", "/"));
    const bytes = Uint8Array.from(binary, (character) => character.charCodeAt(0));
    const { sub, name } = JSON.parse(new TextDecoder().decode(bytes));
    return { player: text(sub), name: text(name) };
  } catch {
    return { player: "", name: "" };
  }
}
