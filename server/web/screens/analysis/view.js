// Puts an analysis board's parts together, for its own screen and for the review of a room or a replay.

import { ANALYSIS } from "../../text/analysis.js";
import { describeRules } from "../../text/describe.js";
import { ROOM } from "../../text/room.js";
import { button } from "../../ui/button.js";
import { closeButton, confirmFirst, openDialog } from "../../ui/dialog.js";
import { icon, iconButton } from "../../ui/icons.js";
import { logo, pageLink } from "../../ui/page.js";
import { markPicture } from "../../ui/picture.js";
import { linkField } from "../../ui/sharing.js";
import { html } from "../../vendor/lit-html/lit-html.js";
import { analysisBoard } from "./board.js";
import { commentView } from "./comment.js";
import { openComputerDialog } from "./computer.js";
import { findingsOf } from "./findings.js";
import { formatLink } from "./link.js";
import { variationList } from "./moves.js";
import { plainRules } from "./rules.js";
import { stripView } from "./strip.js";
import { describeState } from "./wording.js";

/** @import { Screen } from "../../ui/render.js" */
/** @import { Analysis } from "./analysis.js" */

/**
 * What the screen that shows an analysis board adds to it.
 * @typedef {object} Surroundings
 * @property {AbortSignal} signal
 * @property {() => string} title
 * @property {() => unknown} tools The first buttons of the toolbar.
 * @property {() => unknown} [headingTools]
 * @property {() => unknown} [prompts]
 */

/** @param {Analysis} analysis */
function openShareDialog({ tree }) {
  const link = new URL(formatLink(tree), location.href).href;
  openDialog({
    title: ANALYSIS.share,
    body: () => html`
      <p class="muted">${ANALYSIS.shareDetail}</p>
      ${linkField("analysis-link", ANALYSIS.link, link)} ${closeButton()}
    `,
  });
}

/** @param {Analysis} analysis */
function deleteButton(analysis) {
  const { tree } = analysis;
  const { current } = tree;
  const remove = async () => analysis.remove(current);
  const ask = () => confirmFirst(ANALYSIS.removing, remove, () => true);
  return button(ANALYSIS.remove, current.children.length ? ask : remove, {
    icon: icon("remove"),
    isDisabled: !current.parent || tree.isInGame(current),
  });
}

/** @type {(analysis: Analysis, surroundings: Surroundings) => Screen} */
export function analysisView(analysis, surroundings) {
  const { tree } = analysis;
  const { signal, title, tools, headingTools, prompts } = surroundings;
  const boardView = analysisBoard(analysis);
  const moves = variationList(analysis, signal);

  function headingView() {
    const { text, side } = describeState(tree);
    return html`
      <header class="heading row">
        ${pageLink(logo, "", { name: ROOM.home })}
        <div class="headline">
          <h1 class="row">
            ${side && markPicture(tree.rules, side)}<span class="ellipsis">${text}</span>
          </h1>
          <p class="ellipsis muted">${describeRules(plainRules(tree.rules))}</p>
        </div>
        ${headingTools?.()} ${iconButton("share", ANALYSIS.share, () => openShareDialog(analysis))}
      </header>
    `;
  }

  function view() {
    const findings = analysis.solver.isReviewing ? [] : findingsOf(tree);
    return html`
      <main class="room analysis ${tree.game ? "review" : ""}" tabindex="-1" data-takes-focus>
        ${headingView()} ${boardView(findings.find(({ after }) => after === tree.current))}
        <div class="panel">
          ${commentView(analysis, findings)} ${stripView(analysis, findings)} ${prompts?.()}
          ${moves.view(findings)}
        </div>
        <section class="toolbar" aria-label=${ANALYSIS.tools}>
          ${tools()}
          ${button(ANALYSIS.computer, () => openComputerDialog(tree), { icon: icon("program") })}
          ${deleteButton(analysis)}
        </section>
      </main>
    `;
  }

  return { title, view, afterRender: moves.afterRender };
}
