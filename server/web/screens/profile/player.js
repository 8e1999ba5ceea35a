// Anyone's screen: their ratings, and those of their games that are public.

import { RATINGS } from "../../text/ratings.js";
import { html } from "../../ui/lit.js";
import { masthead } from "../../ui/masthead.js";
import { isolated } from "../../../../protocol/js/board/internals.js";
import { history } from "./history.js";
import { ratings } from "./ratings.js";

/** @type {import("../../app/routes.js").Screens["player"]} */
export function playerScreen(navigation, signal, profile) {
  const ratingsView = ratings(navigation, signal, profile, RATINGS.none);
  const historyView = history(navigation, signal, profile.player);
  return {
    title: () => isolated(profile.name),
    view: () => html`
      ${masthead(navigation)}
      <main class="narrow" tabindex="-1" data-takes-focus>
        <h1><bdi>${profile.name}</bdi></h1>
        ${ratingsView()} ${historyView()}
      </main>
    `,
  };
}
