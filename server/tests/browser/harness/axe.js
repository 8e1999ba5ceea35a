// What axe finds wrong with a screen.

import { axe } from "../../../../scripts/js/harness/packages.js";

async function look(page) {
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
  // Evaluating, unlike a script element, is outside the page's content security policy.
  await page.evaluate(axe.source);
  const found = await look(page);
  // A new button may have begun to fade in just as axe looked. A real fault is still there afterwards.
  return found.length ? look(page) : found;
}
