// The packages that tests use, which Node cannot resolve from the tests' own folders.

export { WebSocket } from "ws";

/** Imports a package. Most are slow to load, so each test file loads only those that it uses. */
export const load = (name) => import(name);
