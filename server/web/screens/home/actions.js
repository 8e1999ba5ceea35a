// What the home screen needs only once the player presses something, or has games of their own.

export { getOrFetchBlocks } from "../../app/blocks.js";
export { joinListing } from "../../app/joining.js";
export { searchingClient } from "../../app/quick-match.js";
export { visitRoom } from "../../app/rooms.js";
export { errorMessage } from "../../text/errors.js";
export { myGames } from "./my-games.js";
