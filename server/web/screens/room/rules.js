// A game's name and clock, with its rules in a sentence or two.

import { describeRules } from "../../text/describe.js";
import { explainRules } from "../../text/room.js";
import { html } from "../../ui/lit.js";

/** @param {import("../../../../protocol/js/types.js").Rules} rules */
export const rulesView = (rules) =>
  html`<p class="muted"><strong>${describeRules(rules)}</strong><br />${explainRules(rules)}</p>`;
