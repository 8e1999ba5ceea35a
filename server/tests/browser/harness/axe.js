// Accessibility checks with axe-core.

import { axe } from "../../../../scripts/js/harness/packages.js";

async function runAxe(page) {
  const { violations } = await page.evaluate(async () => {
    const fading = document.getAnimations().filter((it) => "transitionProperty" in it);
    await Promise.allSettled(fading.map(({ finished }) => finished));
    return globalThis.axe.run({ preload: false });
  });
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) =>
      nodes.map((node) => `${id} at ${node.target}: ${node.failureSummary}`),
    );
}

export async function seriousViolations(page) {
  // `evaluate` bypasses the page's content security policy, which would block a script element.
  await page.evaluate(axe.source);
  const found = await runAxe(page);
  // Recheck after a violation, because a button briefly has too little contrast while it fades in.
  return found.length ? runAxe(page) : found;
}
