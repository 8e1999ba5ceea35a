// What a player is told, and may answer, about an open offer or an absent opponent.

import { joinSentences } from "./format.js";
import { isInGame, isUnhurried, marksToUndo } from "./game.js";
import { PROMPTS } from "./messages.js";
import { nameInText } from "./names.js";
import { describeOffer, nameOrCount } from "./text.js";
import { formatWait } from "./time.js";

/** @typedef {{client: import("../client.js").Client, state: import("../types.js").State}} Room */

/**
 * @typedef {object} Prompt
 * @property {string} key Identifies the prompt. Must change whenever the buttons' meaning changes.
 * @property {string} text
 * @property {{seat: number, name: string}[]} [people] Those in `text` who are not in this room.
 * @property {string} [classes] CSS classes.
 * @property {{label: string, action: () => unknown, classes?: string, name?: string}[]} answers
 */

/** @typedef {(room: Room) => Prompt | null} PromptSource */

/** @type {PromptSource} */
export function offerPrompt({ client, state }) {
  const { offer, seats } = state;
  if (!offer) return null;
  const key = `${offer.what} ${offer.seats[0]}`;
  const deciders = seats.filter(({ out }) => offer.what === "rematch" || !out);
  const undecided = deciders.filter(({ seat }) => !offer.seats.includes(seat));
  const others = undecided.filter(({ seat }) => seat !== client.seat);
  const decline = () => client.decline();
  if (!deciders.some(({ seat }) => seat === client.seat))
    return { key, text: describeOffer(state), answers: [] };
  if (undecided.length > others.length) {
    const accept = () => client.offer(offer.what);
    const answers = [
      { label: PROMPTS.decline, action: decline },
      { label: PROMPTS.accept, action: accept, classes: "primary" },
    ];
    return { key, text: describeOffer(state), answers };
  }
  const asked =
    offer.seats[0] === client.seat
      ? PROMPTS.asked[offer.what](marksToUndo(state))
      : describeOffer(state);
  const away = seats.filter(({ online }) => !online);
  const text = others.length
    ? joinSentences([asked, nameOrCount(others, PROMPTS.waitingFor, PROMPTS.waitingForMany)])
    : away.length === 1
      ? PROMPTS.agreedWithOneAway(nameInText(away[0].name))
      : PROMPTS.agreedWithSeveralAway;
  return { key: `${key} agreed`, text, answers: [{ label: PROMPTS.withdraw, action: decline }] };
}

/**
 * Returns the offline opponent who has least time to return. A slow game has none, as nobody can be claimed.
 * @param {Room} room
 */
function longestAbsent({ client, state }) {
  if (!isInGame(state, client.seat) || client.connection !== "open") return undefined;
  return state.seats
    .flatMap(({ seat, name, out }) => {
      const ms = client.graceLeft(seat);
      return ms === null || out || seat === client.seat ? [] : { seat, name, ms };
    })
    .sort((a, b) => a.ms - b.ms)
    .at(0);
}

/** @type {PromptSource} */
export function gracePrompt(room) {
  const away = longestAbsent(room);
  if (!away?.ms) return null;
  const text = PROMPTS.away(nameInText(away.name), formatWait(away.ms));
  return { key: "away", text, answers: [] };
}

/** @type {PromptSource} */
export function absencePrompt(room) {
  const { client, state } = room;
  const away = longestAbsent(room);
  if (!away) return null;
  const { seat, name, ms } = away;
  // Where players come and go, an absence is only worth a suggestion until it can be claimed.
  if (ms) return isUnhurried(state.rules) ? null : gracePrompt(room);
  const action = () => client.claim(seat);
  const label = PROMPTS.claim;
  const claim = { label, name: `${label}: ${name}`, action, classes: "primary" };
  return { key: `gone ${seat}`, text: PROMPTS.gone(nameInText(name)), answers: [claim] };
}
