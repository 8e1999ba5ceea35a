// Starts the game that the new game form describes.

import { startSearch } from "../../app/quick-match.js";
import { enterRoom } from "../../app/rooms.js";
import { savedName } from "../../app/storage.js";
import { showRefusal } from "../../ui/refusal.js";
import { clockError, completeRules, presetOf } from "./game-rules.js";

/** @import { RulesSpec } from "../../../../protocol/js/types.js" */
/** @import { FieldError, Form } from "../../ui/fields.js" */
/** @import { Draft, StartMode } from "./draft.js" */

/** The form's field for each field of a request that the server may refuse. */
const FORM_FIELDS = { name: "name", "rules.start": "start", invite: "send" };

/**
 * @param {StartMode} mode
 * @param {Draft} draft
 * @param {object} context
 * @param {{board?: RulesSpec, error?: FieldError}} [context.custom] The custom rules, if they are chosen.
 * @param {Form} context.form Shows what is wrong with a field.
 * @param {{player: string}} [context.opponent] The player to challenge.
 */
export async function startGame(mode, draft, { custom, form, opponent }) {
  const invalid = custom ? custom.error : clockError(draft);
  if (invalid) return form.showError(invalid);
  const rules = completeRules(custom?.board ?? presetOf(draft), draft, mode);
  const request = { rules, name: savedName() };
  try {
    if (mode === "match") return await startSearch(request).then(() => scrollTo(0, 0));
    const audience = opponent ? { invite: [opponent.player] } : { public: draft.isPublic };
    await enterRoom(async (client) => {
      await client.create({ ...request, ...audience });
      const bots = mode === "computer" ? (client.state?.rules.players ?? 0) - 1 : 0;
      for (let count = 0; count < bots; count++) await client.addBot(draft.level);
    });
  } catch (error) {
    showRefusal(form, error, FORM_FIELDS);
  }
}
