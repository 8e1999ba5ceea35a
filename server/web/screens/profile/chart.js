// A line chart of a rating, game by game.

import { formatDate } from "../../text/describe.js";
import { RATINGS } from "../../text/ratings.js";
import { html } from "../../ui/lit.js";

/** @typedef {{at: number, before: number, after: number}} RatingChange The effect of one game. */

const [WIDTH, HEIGHT] = [600, 200];
/** With more games than this, only the last point gets a dot. */
const MAX_DOTS = 40;
const GRID_SPACINGS = [10, 25, 50, 100, 250, 500, 1000];

/**
 * Returns the ratings at which to draw grid lines: round numbers, from highest to lowest.
 * @param {number[]} ratings
 */
function gridLines(ratings) {
  const [min, max] = [Math.min(...ratings), Math.max(...ratings)];
  const spacing = GRID_SPACINGS.find((one) => max - min <= one * 3) ?? 2000;
  const bottom = Math.floor(min / spacing);
  const top = Math.max(Math.ceil(max / spacing), bottom + 1);
  return Array.from({ length: top - bottom + 1 }, (_, index) => (top - index) * spacing);
}

/** @param {RatingChange[]} changes Oldest first, and at least one. */
export function chartView(changes) {
  const ratings = [changes[0].before, ...changes.map(({ after }) => after)];
  const grid = gridLines(ratings);
  const [top, bottom] = [grid[0], grid[grid.length - 1]];
  const y = (/** @type {number} */ rating) =>
    (((top - rating) / (top - bottom)) * HEIGHT).toFixed(1);
  const points = ratings.map(
    (rating, index) => `${((index / changes.length) * WIDTH).toFixed(1)},${y(rating)}`,
  );
  const dots = changes.length > MAX_DOTS ? points.slice(-1) : points;
  const summary = RATINGS.chart(changes.length, ratings[0], ratings[changes.length]);
  const [first, last] = [changes[0], changes[changes.length - 1]].map(({ at }) => formatDate(at));
  return html`
    <figure class="chart">
      <small class="scale" aria-hidden="true">
        ${grid.map((rating) => html`<span>${rating}</span>`)}
      </small>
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
