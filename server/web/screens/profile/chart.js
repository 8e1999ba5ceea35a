// A rating, plotted over the games that changed it.

import { describeDay } from "../../text/describe.js";
import { RATINGS } from "../../text/ratings.js";
import { html } from "../../ui/lit.js";

/** @typedef {{at: number, before: number, after: number}} Step One game's. */

const [WIDTH, HEIGHT] = [600, 200];
/** More games than this are a line with no dots. */
const MAX_DOTS = 40;
const SPACINGS = [10, 25, 50, 100, 250, 500, 1000];

/**
 * Round numbers, from above the highest rating to below the lowest.
 * @param {number[]} ratings
 */
function gridOf(ratings) {
  const [least, most] = [Math.min(...ratings), Math.max(...ratings)];
  const spacing = SPACINGS.find((one) => most - least <= one * 3) ?? 2000;
  const bottom = Math.floor(least / spacing);
  const top = Math.max(Math.ceil(most / spacing), bottom + 1);
  return Array.from({ length: top - bottom + 1 }, (_, index) => (top - index) * spacing);
}

/** @param {Step[]} steps Oldest first, and at least one. */
export function chartView(steps) {
  const ratings = [steps[0].before, ...steps.map(({ after }) => after)];
  const grid = gridOf(ratings);
  const [top, bottom] = [grid[0], grid[grid.length - 1]];
  const y = (/** @type {number} */ rating) =>
    (((top - rating) / (top - bottom)) * HEIGHT).toFixed(1);
  const points = ratings.map(
    (rating, index) => `${((index / steps.length) * WIDTH).toFixed(1)},${y(rating)}`,
  );
  const dots = steps.length > MAX_DOTS ? points.slice(-1) : points;
  const summary = RATINGS.chart(steps.length, ratings[0], ratings[steps.length]);
  const [first, last] = [steps[0], steps[steps.length - 1]].map(({ at }) => describeDay(at));
  return html`
    <figure class="chart">
      <div class="scale" aria-hidden="true">
        ${grid.map((rating) => html`<span>${rating}</span>`)}
      </div>
      <svg viewBox="0 0 ${WIDTH} ${HEIGHT}" preserveAspectRatio="none" aria-hidden="true">
        <path class="grid" d=${grid.map((rating) => `M0,${y(rating)}H${WIDTH}`).join("")} />
        <path class="area" d="M0,${HEIGHT}L${points.join("L")}V${HEIGHT}Z" />
        <path class="line" d="M${points.join("L")}" />
        <path class="dots" d=${dots.map((point) => `M${point}h0`).join("")} />
      </svg>
      <figcaption class="muted">
        <span>${summary}</span><span>${first === last ? first : `${first} – ${last}`}</span>
      </figcaption>
    </figure>
  `;
}
