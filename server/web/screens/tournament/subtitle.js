// The line under a tournament's name, with its system, rounds, game and clock.

import { describeTournament } from "../../text/tournaments.js";
import { html } from "../../vendor/lit-html/lit-html.js";

/**
 * Renders each part of the description as an element, so that a line breaks only between two parts.
 * @param {import("../../../../protocol/js/types.js").Tournament} tournament
 */
export const subtitleView = (tournament) =>
  html`<p class="subtitle muted">
    ${describeTournament(tournament)
      .split(" · ")
      .map((part) => html`<span>${part}</span> `)}
  </p>`;
