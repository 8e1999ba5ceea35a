// The card under the board, which says what is known of the position that is shown.

import { navigation } from "../../app/navigation.js";
import { ANALYSIS, FINDINGS, VERDICT } from "../../text/analysis.js";
import { errorMessage } from "../../text/errors.js";
import { PAGE } from "../../text/general.js";
import { RULES } from "../../text/rules.js";
import { button } from "../../ui/button.js";
import { markPicture } from "../../ui/picture.js";
import { html } from "../../vendor/lit-html/lit-html.js";
import { openRulesDialog } from "../room/rules.js";
import { isWhollyProved } from "./findings.js";
import { formatLink } from "./link.js";
import { plainRules, sideAt } from "./rules.js";
import { Tree, hasEnded, pathTo } from "./tree.js";
import { SIGNS, describeFinding, describeState, describeVerdict } from "./wording.js";

/** @import { Analysis } from "./analysis.js" */
/** @import { Finding } from "./findings.js" */
/** @import { Position } from "./tree.js" */

/**
 * @typedef {object} Comment
 * @property {string} [title]
 * @property {string} [name] The player whose move the comment is about.
 * @property {string} [detail]
 * @property {number | null} [side] The side that the comment is about.
 * @property {string} [classes] CSS classes.
 * @property {unknown[]} [buttons]
 */

/** @type {(analysis: Analysis, from: Position, label: string) => unknown} */
const showWinButton = (analysis, from, label) =>
  from.verdict?.line ? button(label, () => void analysis.playOutWin(from)) : null;

/** Says what the solver is being waited for, or why it has not answered. @type {(analysis: Analysis) => Comment | null} */
function waitingComment(analysis) {
  const { tree, solver, showsHints } = analysis;
  const { current } = tree;
  const needsVerdict = showsHints && !current.verdict && !hasEnded(current);
  const isReviewing = solver.isReviewing && tree.isInGame(current);
  if (solver.failure && (isReviewing || needsVerdict || solver.needsStatus(current))) {
    if (solver.failure.code === "disconnected") return { detail: ANALYSIS.offline };
    const retry = button(PAGE.retry, () => void analysis.refresh());
    return { detail: errorMessage(solver.failure), buttons: [retry] };
  }
  if (isReviewing) return { detail: VERDICT.reviewing, classes: "busy" };
  return needsVerdict && current.parent ? { detail: VERDICT.thinking, classes: "busy" } : null;
}

/** @type {(analysis: Analysis, finding: Finding) => Comment} */
function findingComment(analysis, finding) {
  const { tree } = analysis;
  const { kind, before, after } = finding;
  const side = sideAt(tree.rules, before.number);
  const { title, detail } = describeFinding(tree, finding);
  return {
    title,
    name: tree.names[side - 1],
    detail,
    side,
    classes: SIGNS[kind].tone,
    buttons: [
      showWinButton(analysis, before, VERDICT.showMissedWin),
      showWinButton(analysis, after, kind === "winToLoss" ? VERDICT.showLoss : VERDICT.showWin),
    ],
  };
}

/** @type {(analysis: Analysis, findings: Finding[]) => Comment} */
function positionComment(analysis, findings) {
  const { tree, showsHints } = analysis;
  const { current, game, rules } = tree;
  const finding = findings.find(({ after }) => after === current);
  if (finding) return findingComment(analysis, finding);
  // A game that stopped early, as by a resignation, may have ended with a win still to play.
  const hasWinLeft = !hasEnded(current) && current.verdict?.winner;
  if (current === game?.last && !findings.length && !hasWinLeft)
    return { detail: isWhollyProved(tree) ? FINDINGS.flawless : FINDINGS.none };
  if (hasEnded(current)) {
    const { text, side } = describeState(tree);
    const playAgain = () => navigation.go(formatLink(new Tree(rules)));
    const buttons = game ? [] : [button(ANALYSIS.playAgain, playAgain)];
    return { title: text, detail: VERDICT.over, side, buttons };
  }
  if (!current.parent && !current.children.length)
    return {
      detail: ANALYSIS.start,
      buttons: [button(RULES.title, () => openRulesDialog(plainRules(rules)))],
    };
  if (!showsHints) return { detail: ANALYSIS.hintsOff };
  if (!current.verdict) return { detail: VERDICT.thinking, classes: "busy" };
  return {
    ...describeVerdict(tree, current.verdict),
    side: current.verdict.winner,
    buttons: [showWinButton(analysis, current, VERDICT.showWin)],
  };
}

/** Leads back to where the reader left the game under review. @param {Analysis} analysis */
function backToGameButton(analysis) {
  const { tree, forced } = analysis;
  const left = pathTo(forced?.askedAt ?? tree.current).findLast((at) => tree.isInGame(at));
  if (!left || left === tree.current) return null;
  return button(VERDICT.backToGame, () => analysis.goTo(left));
}

/** @type {(analysis: Analysis, findings: Finding[]) => unknown} */
export function commentView(analysis, findings) {
  const comment = waitingComment(analysis) ?? positionComment(analysis, findings);
  const { title, name, detail, side, classes = "", buttons = [] } = comment;
  return html`
    <section class="comment row ${classes}" aria-label=${VERDICT.title}>
      <div class="words" role="status" tabindex="0">
        ${
          title &&
          html`<h2>
            ${side ? markPicture(analysis.tree.rules, side) : null}<span>${title}</span>${name && html`<bdi class="ellipsis">${name}</bdi>`}
          </h2>`
        }
        <p>${detail}</p>
      </div>
      <div class="actions">
        ${analysis.forced && analysis.tree.game ? null : buttons} ${backToGameButton(analysis)}
      </div>
    </section>
  `;
}
