// The moves of the line that is shown, each followed by the other moves that were tried in its place.

import { ANALYSIS, FINDINGS } from "../../text/analysis.js";
import { announce } from "../../ui/notices.js";
import { html } from "../../vendor/lit-html/lit-html.js";
import { moveSteps } from "../room/move-steps.js";
import { explainRules } from "../room/rules.js";
import { plainRules } from "./rules.js";
import { lineThrough } from "./tree.js";
import { SIGNS, describeMove, moveName } from "./wording.js";

/** @import { Analysis } from "./analysis.js" */
/** @import { Finding } from "./findings.js" */
/** @import { Position } from "./tree.js" */

/**
 * @param {Analysis} analysis
 * @param {AbortSignal} signal
 */
export function variationList(analysis, signal) {
  const { tree } = analysis;
  let announced = tree.current;

  /** Goes to another move that was tried in place of the last. @param {number} offset */
  function switchVariation(offset) {
    const siblings = tree.current.parent?.children ?? [tree.current];
    analysis.goTo(
      siblings[(siblings.indexOf(tree.current) + offset + siblings.length) % siblings.length],
    );
  }
  const steps = moveSteps({
    signal,
    shown: () => tree.current.number,
    count: () => lineThrough(tree.current).length - 1,
    goTo: (number) => analysis.goTo(lineThrough(tree.current)[number]),
    otherKeys: { ArrowUp: () => switchVariation(-1), ArrowDown: () => switchVariation(1) },
  });

  /** @type {(position: Position, finding?: Finding) => unknown} */
  function moveView(position, finding) {
    const sign = finding && SIGNS[finding.kind];
    const title = finding && FINDINGS.kinds[finding.kind].title;
    const isMain = position.parent?.children[0] === position;
    return html`<li>
      <button
        class="borderless ${isMain ? "" : "branch"}"
        aria-label=${[describeMove(tree, position), title].filter(Boolean).join(", ")}
        aria-current=${position === tree.current}
        tabindex=${position.number === (tree.current.number || 1) ? 0 : -1}
        @click=${() => analysis.goTo(position)}
      >
        <small>${position.number}</small> ${moveName(tree.rules, position)}
        ${sign && html`<b class=${sign.tone}>${sign.text}</b>`}
      </button>
    </li>`;
  }

  /** @param {Position} position */
  const variationView = (position) =>
    html`<li>
      <button
        class="borderless variation"
        aria-label=${ANALYSIS.variation(position.number, moveName(tree.rules, position))}
        tabindex="-1"
        @click=${() => analysis.goTo(position)}
      >
        (${moveName(tree.rules, position)})
      </button>
    </li>`;

  /** @param {Finding[]} findings */
  function view(findings) {
    const items = lineThrough(tree.current)
      .slice(1)
      .flatMap((position) => [
        moveView(
          position,
          findings.find(({ after }) => after === position),
        ),
        ...(position.parent?.children ?? [])
          .filter((other) => other !== position)
          .map(variationView),
      ]);
    return steps.view(items, { note: () => explainRules(plainRules(tree.rules)) });
  }

  function afterRender() {
    steps.scrollToShown();
    if (announced !== tree.current) announce(describeMove(tree, (announced = tree.current)));
  }

  return { view, afterRender };
}
