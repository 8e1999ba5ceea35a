// A game's rules: in a sentence or two, and in a dialog with pictures.

import { hasColours, joinSentences } from "../../../../protocol/js/board/internals.js";
import { describeRules } from "../../text/describe.js";
import { RULES, RULE_DETAILS, RULE_PICTURES } from "../../text/rules.js";
import { button } from "../../ui/button.js";
import { closeButton, openDialog } from "../../ui/dialog.js";
import { startPicture } from "../../ui/picture.js";
import { html } from "../../vendor/lit-html/lit-html.js";
import {
  banPicture,
  fallingPicture,
  linePicture,
  swap2Picture,
  turnsPicture,
} from "./rule-pictures.js";

/** @import { Rules } from "../../../../protocol/js/types.js" */

/** The marks of a longer line would be too small to see. */
const MAX_PICTURED_LINE = 17;

/** @param {Rules} rules */
function goal({ rows, cols, win_length, overline }) {
  if (win_length === Math.max(rows, cols)) return RULES.fullLine(win_length);
  return overline ? RULES.line(win_length) : RULES.exactLine(win_length);
}

/** Says how a game is won, and what is unusual about its turns. @param {Rules} rules */
export const explainRules = (rules) =>
  joinSentences([
    rules.renju ? RULES.renju : goal(rules),
    rules.opening && RULES.swap2,
    rules.gravity && RULES.gravity,
    rules.marks_per_turn > 1 && RULES.marksPerTurn(rules.marks_per_turn),
    rules.turns === "free" && RULES.freeTurns,
  ]);

/** A game's name and clock, with its rules in short. @param {Rules} rules */
export const rulesView = (rules) =>
  html`<p class="muted"><strong>${describeRules(rules)}</strong><br />${explainRules(rules)}</p>`;

/**
 * @param {string} text
 * @param {unknown} [picture]
 * @param {string} [description] What the picture shows.
 */
const ruleView = (text, picture, description) => html`
  <li class="row">
    ${picture ? html`<div role="img" aria-label=${description}>${picture}</div>` : null}
    <p>${text}</p>
  </li>
`;

/** The rules for making a move. @param {Rules} rules */
function movingViews(rules) {
  const { start, opening, turns, gravity, marks_per_turn, teams } = rules;
  const isPlain = !opening && turns !== "free" && !gravity && marks_per_turn === 1;
  return [
    isPlain && ruleView(hasColours(rules) ? RULE_DETAILS.stones : RULE_DETAILS.turns),
    start?.length &&
      ruleView(RULE_DETAILS.start, startPicture(rules), RULE_PICTURES.start(start.length)),
    opening && ruleView(RULE_DETAILS.swap2, swap2Picture(rules), RULE_PICTURES.swap2),
    opening && ruleView(RULE_DETAILS.swap2Choice),
    turns === "free" && ruleView(RULES.freeTurns),
    gravity && ruleView(RULE_DETAILS.gravity, fallingPicture(rules), RULE_PICTURES.gravity),
    marks_per_turn > 1 &&
      ruleView(
        RULES.marksPerTurn(marks_per_turn),
        turnsPicture(rules),
        RULE_PICTURES.marksPerTurn(marks_per_turn),
      ),
    teams?.some((team) => team.length > 1) && ruleView(RULE_DETAILS.teams),
  ];
}

/** The rules for ending a game. @param {Rules} rules */
function endingViews(rules) {
  const { win_length, overline, renju, rows, cols } = rules;
  const picture = (/** @type {number} */ length) =>
    length <= MAX_PICTURED_LINE && linePicture(rules, length);
  const tooLong = win_length + 1;
  const bans = /** @type {const} */ (["doubleThree", "doubleFour", "overline"]);
  return [
    ruleView(
      renju ? RULE_DETAILS.renjuLine : goal(rules),
      picture(win_length),
      RULE_PICTURES.line(win_length),
    ),
    !overline &&
      tooLong <= Math.min(Math.max(rows, cols), MAX_PICTURED_LINE) &&
      ruleView(RULE_DETAILS.tooLong(tooLong), picture(tooLong), RULE_PICTURES.tooLong(tooLong)),
    renju &&
      bans.map((ban) => ruleView(RULE_DETAILS[ban], banPicture(rules, ban), RULE_PICTURES[ban])),
    renju && ruleView(RULE_DETAILS.bans),
    ruleView(RULE_DETAILS.directions),
    ruleView(RULE_DETAILS.draw),
  ];
}

/** @param {Rules} rules */
export const openRulesDialog = (rules) =>
  openDialog({
    title: RULES.title,
    // The name takes the focus, or the dialog would open scrolled down to its button.
    body: () => html`
      <p class="muted" tabindex="-1" autofocus data-takes-focus>${describeRules(rules)}</p>
      <ul class="rule-list stack">
        ${[...movingViews(rules), ...endingViews(rules)].filter(Boolean)}
      </ul>
      ${closeButton()}
    `,
  });

/** The question mark in a heading that opens the rules. @param {Rules} rules */
export const rulesButton = (rules) =>
  button("?", () => openRulesDialog(rules), {
    name: RULES.title,
    classes: "borderless open-rules",
  });
