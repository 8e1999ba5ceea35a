// The course of a reviewed game: a bar for each position, up or down for the side whose win is proved.

import { styleOf } from "../../../../protocol/js/board/internals.js";
import { FINDINGS } from "../../text/analysis.js";
import { inputOf } from "../../ui/fields.js";
import { icon } from "../../ui/icons.js";
import { markPicture } from "../../ui/picture.js";
import { live } from "../../vendor/lit-html/directives/live.js";
import { html } from "../../vendor/lit-html/lit-html.js";
import { pathTo } from "./tree.js";
import { SIGNS, describeMove } from "./wording.js";

/** @import { Analysis } from "./analysis.js" */
/** @import { Finding } from "./findings.js" */
/** @import { Position } from "./tree.js" */

/** @type {(analysis: Analysis, findings: Finding[]) => unknown} */
export function stripView(analysis, findings) {
  const { tree } = analysis;
  const { rules, game, current } = tree;
  if (!game) return null;
  const positions = pathTo(game.last);
  const shown = pathTo(current).findLast((at) => positions[at.number] === at) ?? tree.root;

  const barView = (/** @type {Position} */ position) => {
    const finding = findings.find(({ after }) => after === position);
    const tone = finding ? SIGNS[finding.kind].tone : "";
    const winner = position.verdict?.winner ?? "unproved";
    return html`<i class="winner-${winner} ${tone} ${position === shown ? "shown" : ""}"></i>`;
  };
  const goToPointer = (/** @type {PointerEvent} */ event) => {
    const bars = /** @type {Element} */ (event.currentTarget);
    if (event.type === "pointerdown" && !event.button) bars.setPointerCapture(event.pointerId);
    if (!bars.hasPointerCapture(event.pointerId)) return;
    const { left, width } = bars.getBoundingClientRect();
    const number = Math.floor(((event.clientX - left) / width) * positions.length);
    analysis.goTo(positions[Math.max(0, number)] ?? game.last);
  };
  const next = findings.find(({ after }) => after.number > shown.number) ?? findings.at(0);

  // The slider is for keyboards and screen readers. Safari would ignore a touch beside its thumb.
  return html`
    <div class="course row">
      <div class="legend">${markPicture(rules, 1)}${markPicture(rules, 2)}</div>
      <div class="bars ${styleOf(rules)}" @pointerdown=${goToPointer} @pointermove=${goToPointer}>
        ${positions.map(barView)}
        <input
          type="range"
          aria-label=${FINDINGS.course}
          aria-valuetext=${describeMove(tree, shown)}
          max=${game.last.number}
          .value=${live(`${shown.number}`)}
          @input=${(/** @type {Event} */ event) => analysis.goTo(positions[+inputOf(event).value])}
        />
      </div>
      <button
        aria-label=${FINDINGS.next}
        aria-disabled=${!next}
        @click=${() => next && analysis.goTo(next.after)}
      >
        ${icon("nextSign")}
      </button>
    </div>
  `;
}
