// The home screen: start a game, or find one.

import { mayOnlyWatch } from "../../app/identity.js";
import { linkedToken } from "../../app/memory.js";
import { ENTERING } from "../../app/navigation.js";
import { parseInvitation, routeTo } from "../../app/routes.js";
import { info } from "../../info.js";
import { explain } from "../../text/errors.js";
import { LEADERBOARD } from "../../text/ratings.js";
import { LISTS, MEMBERS_ONLY, PROFILE } from "../../text/words.js";
import { controlOf, mistakeNote } from "../../ui/fields.js";
import { pageLink } from "../../ui/link.js";
import { html, nothing } from "../../ui/lit.js";
import { masthead } from "../../ui/masthead.js";
import { once } from "../../ui/once.js";
import { redraw } from "../../ui/redraw.js";
import { lobby, myGames } from "./lists.js";
import { newGame } from "./new-game.js";
import { tournamentList } from "./tournaments.js";

/** @import { Navigation, Screens } from "../../app/navigation.js" */

/** @type {Screens["home"]} */
export function homeScreen(navigation, signal) {
  const [form, mine] = [newGame(navigation), myGames(navigation, signal)];
  const [code, publicGames] = [byCode(navigation), lobby(navigation, signal)];
  const tournaments = tournamentList(navigation, signal);
  const links = () =>
    html`<nav>
      ${pageLink(LEADERBOARD.link, "?leaderboard", navigation, { look: "button" })}
      ${pageLink(PROFILE.link, "?profile", navigation, { look: "button" })}
    </nav>`;
  return {
    view: () => html`
      ${masthead(navigation, links())}
      <main class="home" tabindex="-1" data-takes-focus>
        ${
          info.isSettled
            ? html`${mayOnlyWatch() ? membersOnlyView() : form()}
                <div class="elsewhere">
                  ${mine()}${code()}${info.lobby === false ? null : publicGames()}${tournaments()}
                </div>`
            : null
        }
      </main>
    `,
  };
}

const membersOnlyView = () => html`
  <div class="new-game">
    <h1>${MEMBERS_ONLY.title}</h1>
    <p class="card">${MEMBERS_ONLY.detail}</p>
  </div>
`;

/** @param {Navigation} navigation */
function byCode(navigation) {
  let [typed, mistake] = ["", ""];
  const type = (/** @type {Event} */ event) => {
    [typed, mistake] = [controlOf(event).value, ""];
    redraw();
  };
  const go = () => {
    const { room, token, tournament } = parseInvitation(typed);
    if (tournament) return navigation.go(routeTo("tournament", tournament));
    linkedToken(room).set(token);
    return navigation.visit(room).catch((error) => (mistake = explain(error)));
  };
  return () => html`
    <form class="card" novalidate @submit=${once(ENTERING, go)}>
      <h2><label for="code">${LISTS.byCode}</label></h2>
      <div class="joined-up">
        <input
          id="code"
          placeholder="7KQ2M-9XD4T"
          autocomplete="off"
          autocapitalize="characters"
          spellcheck="false"
          aria-invalid=${Boolean(mistake)}
          aria-describedby=${mistake ? "code-mistake" : nothing}
          @input=${type}
        />
        <button>${LISTS.go}</button>
      </div>
      ${mistakeNote(mistake, "code")}
    </form>
  `;
}
