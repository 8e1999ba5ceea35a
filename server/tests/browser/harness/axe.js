// Accessibility checks with axe-core.

import { load } from "../../../../scripts/js/harness/packages.js";

const { default: axe } = await load("axe-core");

async function runAxe(page) {
  const violations = await page.evaluate(async () => {
    const fading = document.getAnimations().filter((it) => "transitionProperty" in it);
    await Promise.allSettled(fading.map(({ finished }) => finished));
    // Describing the elements that pass, and sending them back, would take most of the time.
    return (await globalThis.axe.run({ preload: false, resultTypes: ["violations"] })).violations;
  });
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) =>
      nodes.map((node) => `${id} at ${node.target}: ${node.failureSummary}`),
    );
}

export async function seriousViolations(page) {
  // `evaluate` bypasses the page's content security policy, which would block a script element.
  if (await page.evaluate(() => !globalThis.axe)) await page.evaluate(axe.source);
  const found = await runAxe(page);
  // Recheck after a violation, because a button briefly has too little contrast while it fades in.
  return found.length ? runAxe(page) : found;
}
