// Messages with buttons under the board: the opening's instructions, an offer, an absent opponent,
// tournament notices, and at most one suggestion.

import {
  PROMPTS,
  SIDE_CHOICES,
  absencePrompt,
  gracePrompt,
  mayChoose,
  offerPrompt,
  openingInstructions,
} from "../../../../protocol/js/board/internals.js";
import { button } from "../../ui/button.js";
import { clickGuard } from "../../ui/once.js";
import { repeat } from "../../vendor/lit-html/directives/repeat.js";
import { html } from "../../vendor/lit-html/lit-html.js";
import { profilePrompt } from "../profile/after-rated-game.js";
import { nextGamePrompt } from "./next-game.js";
import { pushPrompt } from "./push.js";
import { sentenceView } from "./sentence.js";

/** @import { Prompt } from "../../../../protocol/js/board/internals.js" */
/** @import { RoomContext } from "./room.js" */

/** @typedef {(room: RoomContext) => Prompt | null} PromptSource */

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
const standingsPrompt = ({ tournament }) => tournament?.prompt() ?? null;

/** @type {PromptSource[]} The prompts about the game. All that apply are shown. */
const GAME_PROMPTS = [openingPrompt, offerPrompt, absencePrompt, standingsPrompt];

/**
 * Returns the sources of the prompts that can wait. The first that applies is shown, if no other prompt is.
 * @param {RoomContext} room
 * @returns {PromptSource[]}
 */
const suggestionsFor = (room) => [
  nextGamePrompt(room),
  profilePrompt,
  pushPrompt(room),
  gracePrompt,
];

/** @type {(room: RoomContext, suggestions: PromptSource[]) => Prompt[]} */
function currentPrompts(room, suggestions) {
  const aboutGame = GAME_PROMPTS.flatMap((source) => source(room) ?? []);
  if (aboutGame.length) return aboutGame;
  for (const source of suggestions) {
    const suggestion = source(room);
    if (suggestion) return [{ classes: "suggestion", ...suggestion }];
  }
  return [];
}

/** Creates the area under the board for messages with buttons. @param {RoomContext} room */
export function prompts(room) {
  const isNew = clickGuard();
  const suggestions = suggestionsFor(room);
  /** @type {(prompt: Prompt, isDisabled: boolean) => unknown} */
  const promptView = ({ text, people, answers, classes = "" }, isDisabled) => html`
    <div class="prompt row ${classes}">
      <p>${sentenceView(room.state, text, people)}</p>
      ${answers.map(({ label, action, classes, name }) =>
        button(label, action, { classes, name, key: "answer", isDisabled }),
      )}
    </div>
  `;
  return ({ suggests = true } = {}) => {
    const all = currentPrompts(room, suggests ? suggestions : []);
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
