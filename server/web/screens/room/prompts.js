// What wants a player's answer: a step of the opening, an offer, an opponent who has gone away, a
// tournament that goes on, and a room that will expire.

import {
  SIDE_CHOICES,
  guidance,
  isInGame,
  isolated,
  marksToUndo,
  mayChoose,
  proposal,
} from "../../../../protocol/js/board/internals.js";
import { postponedRoom } from "../../app/escort.js";
import { roughly } from "../../text/describe.js";
import { ESCORT } from "../../text/tournaments.js";
import { PROMPTS } from "../../text/words.js";
import { button } from "../../ui/button.js";
import { html, repeat } from "../../ui/lit.js";
import { novelty } from "../../ui/novelty.js";
import { mindingGrace } from "./removals.js";

/** @import { SeatState } from "../../../../protocol/js/types.js" */
/** @import { Room } from "./context.js" */

/**
 * @typedef {object} Prompt
 * @property {string} key It changes whenever the answers would mean something else.
 * @property {string} text
 * @property {string} [look] Classes.
 * @property {{label: string, act: () => unknown, look?: string, name?: string}[]} answers
 */

/** @typedef {(room: Room) => Prompt[]} PromptSource Returns one prompt or none. */

/** @param {SeatState[]} seats */
const namesOf = (seats) => seats.map(({ name }) => isolated(name));

/** @type {PromptSource} */
function openingPrompt({ client, state }) {
  const text = guidance(state, client.seat);
  if (!text) return [];
  const answers = (mayChoose(state, client.seat) ? SIDE_CHOICES : []).map(({ side, label }) => ({
    label,
    act: () => client.choose(side),
    look: `side-${side}`,
  }));
  return [{ key: answers.length ? "choice" : "opening", text, look: "guide", answers }];
}

/** @type {PromptSource} */
function offerPrompt({ client, state }) {
  const { offer, seats } = state;
  if (!offer) return [];
  const key = `${offer.what} ${offer.seats[0]}`;
  const deciders = seats.filter(({ out }) => offer.what === "rematch" || !out);
  const undecided = deciders.filter(({ seat }) => !offer.seats.includes(seat));
  const others = namesOf(undecided.filter(({ seat }) => seat !== client.seat));
  const decline = () => client.decline();
  if (!deciders.some(({ seat }) => seat === client.seat))
    return [{ key, text: proposal(state), answers: [] }];
  if (undecided.length > others.length) {
    const accept = { label: PROMPTS.accept, act: () => client.offer(offer.what), look: "primary" };
    return [
      { key, text: proposal(state), answers: [{ label: PROMPTS.decline, act: decline }, accept] },
    ];
  }
  const asked =
    offer.seats[0] === client.seat
      ? PROMPTS.asked[offer.what](marksToUndo(state))
      : proposal(state);
  const text = others.length
    ? `${asked} ${PROMPTS.waitingFor(others)}`
    : PROMPTS.agreed(namesOf(seats.filter(({ online }) => !online)));
  return [{ key: `${key} agreed`, text, answers: [{ label: PROMPTS.withdraw, act: decline }] }];
}

/**
 * Of several who are away, it is about the one with the least time left.
 * @type {PromptSource}
 */
function absencePrompt({ client, state }) {
  if (!isInGame(state, client.seat) || client.connection !== "open") return [];
  const [away] = state.seats
    .filter(({ online, out, seat }) => !online && !out && seat !== client.seat)
    .map(({ seat, name }) => ({ seat, name, ms: client.graceLeft(seat) ?? 0 }))
    .sort((a, b) => a.ms - b.ms);
  if (!away) return [];
  const { seat, name, ms } = away;
  if (ms) return [{ key: "away", text: PROMPTS.away(isolated(name), roughly(ms)), answers: [] }];
  const act = () => mindingGrace(client.claim(seat), name);
  const claim = { label: PROMPTS.claim, name: PROMPTS.claimWho(name), act, look: "primary" };
  return [{ key: `gone ${seat}`, text: PROMPTS.gone(isolated(name)), answers: [claim] }];
}

/** @type {PromptSource} */
function summonsPrompt({ navigation }) {
  const room = postponedRoom();
  if (!room) return [];
  const go = { label: ESCORT.go, act: () => navigation.visit(room), look: "primary" };
  return [{ key: "summons", text: ESCORT.waiting, answers: [go] }];
}

/** @param {Room} room */
export function prompts(room) {
  const isNew = novelty();
  /** @type {(prompt: Prompt, isOff: boolean) => unknown} */
  const view = ({ text, answers, look = "" }, isOff) => html`
    <div class="prompt ${look}">
      <p>${text}</p>
      ${answers.map(({ label, act, look, name }) =>
        button(label, act, { look, name, key: "answer", isOff }),
      )}
    </div>
  `;
  return () => {
    const all = [
      ...openingPrompt(room),
      ...offerPrompt(room),
      ...absencePrompt(room),
      ...summonsPrompt(room),
      ...(room.tournament?.prompts() ?? []),
    ];
    // When one comes or goes, the others change places.
    const isOff = isNew(all.map(({ key }) => key).join());
    if (!all.length) return null;
    return html`<section class="prompts" aria-label=${PROMPTS.title}>
      ${repeat(
        all,
        ({ key }) => key,
        (prompt) => view(prompt, isOff),
      )}
    </section>`;
  };
}
