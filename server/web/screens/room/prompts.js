// Messages with buttons under the board: the opening's instructions, an offer, an absent opponent,
// and tournament notices.

import {
  SIDE_CHOICES,
  bidiIsolate,
  describeOffer,
  isInGame,
  marksToUndo,
  mayChoose,
  openingInstructions,
} from "../../../../protocol/js/board/internals.js";
import { formatWait } from "../../text/describe.js";
import { PROMPTS } from "../../text/room.js";
import { button } from "../../ui/button.js";
import { html, repeat } from "../../ui/lit.js";
import { clickGuard } from "../../ui/once.js";
import { reportGracePeriod } from "./remove-player.js";

/** @import { SeatState } from "../../../../protocol/js/types.js" */
/** @import { RoomContext } from "./room.js" */

/**
 * @typedef {object} Prompt
 * @property {string} key Identifies the prompt. Must change whenever the buttons' meaning changes.
 * @property {string} text
 * @property {string} [classes] CSS classes.
 * @property {{label: string, action: () => unknown, classes?: string, name?: string}[]} answers
 */

/** @typedef {(room: RoomContext) => Prompt | null} PromptSource */

/** @param {SeatState[]} seats */
const namesOf = (seats) => seats.map(({ name }) => bidiIsolate(name));

/** @type {PromptSource} */
function openingPrompt({ client, state }) {
  const text = openingInstructions(state, client.seat);
  if (!text) return null;
  const answers = (mayChoose(state, client.seat) ? SIDE_CHOICES : []).map(({ side, label }) => ({
    label,
    action: () => client.choose(side),
    classes: `side-${side}`,
  }));
  return { key: answers.length ? "choice" : "opening", text, classes: "guide", answers };
}

/** @type {PromptSource} */
function offerPrompt({ client, state }) {
  const { offer, seats } = state;
  if (!offer) return null;
  const key = `${offer.what} ${offer.seats[0]}`;
  const deciders = seats.filter(({ out }) => offer.what === "rematch" || !out);
  const undecided = deciders.filter(({ seat }) => !offer.seats.includes(seat));
  const others = namesOf(undecided.filter(({ seat }) => seat !== client.seat));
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
  const text = others.length
    ? `${asked} ${PROMPTS.waitingFor(others)}`
    : PROMPTS.agreed(namesOf(seats.filter(({ online }) => !online)));
  return { key: `${key} agreed`, text, answers: [{ label: PROMPTS.withdraw, action: decline }] };
}

/**
 * Returns the prompt about an offline opponent. If there are several, picks whoever has least time to return.
 * @type {PromptSource}
 */
function absencePrompt({ client, state }) {
  if (!isInGame(state, client.seat) || client.connection !== "open") return null;
  const [away] = state.seats
    .filter(({ online, out, seat }) => !online && !out && seat !== client.seat)
    .map(({ seat, name }) => ({ seat, name, ms: client.graceLeft(seat) ?? 0 }))
    .sort((a, b) => a.ms - b.ms);
  if (!away) return null;
  const { seat, name, ms } = away;
  if (ms)
    return { key: "away", text: PROMPTS.away(bidiIsolate(name), formatWait(ms)), answers: [] };
  const action = () => reportGracePeriod(client.claim(seat), name);
  const label = PROMPTS.claim;
  const claim = { label, name: `${label}: ${name}`, action, classes: "primary" };
  return { key: `gone ${seat}`, text: PROMPTS.gone(bidiIsolate(name)), answers: [claim] };
}

/** @type {PromptSource} */
const standingsPrompt = ({ tournament }) => tournament?.prompt() ?? null;

/** @type {PromptSource[]} */
const PROMPT_BUILDERS = [openingPrompt, offerPrompt, absencePrompt, standingsPrompt];

/** Creates the area under the board for messages with buttons. @param {RoomContext} room */
export function prompts(room) {
  const isNew = clickGuard();
  /** @type {(prompt: Prompt, isDisabled: boolean) => unknown} */
  const promptView = ({ text, answers, classes = "" }, isDisabled) => html`
    <div class="prompt row ${classes}">
      <p>${text}</p>
      ${answers.map(({ label, action, classes, name }) =>
        button(label, action, { classes, name, key: "answer", isDisabled }),
      )}
    </div>
  `;
  return () => {
    const all = PROMPT_BUILDERS.flatMap((source) => source(room) ?? []);
    // Adding or removing a prompt moves the other prompts, so disable the buttons briefly to avoid misclicks.
    const isDisabled = isNew(all.map(({ key }) => key).join());
    if (!all.length) return null;
    return html`<section class="prompts stack" aria-label=${PROMPTS.title}>
      ${repeat(
        all,
        ({ key }) => key,
        (prompt) => promptView(prompt, isDisabled),
      )}
    </section>`;
  };
}
