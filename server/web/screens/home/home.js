// The home screen: start a game, or find one.

import { isWatchOnly } from "../../app/identity.js";
import { ENTER_ROOM, navigation } from "../../app/navigation.js";
import { parseInvitation, routeTo } from "../../app/routes.js";
import { linkedToken } from "../../app/storage.js";
import { info } from "../../info.js";
import { errorMessage } from "../../text/errors.js";
import { MEMBERS_ONLY } from "../../text/general.js";
import { LEADERBOARD, PROFILE } from "../../text/people.js";
import { HOME } from "../../text/home.js";
import { errorNote, inputOf } from "../../ui/fields.js";
import { html, nothing } from "../../ui/lit.js";
import { once } from "../../ui/once.js";
import { linkButton, pageView } from "../../ui/page.js";
import { redraw } from "../../ui/redraw.js";
import { lobby, myGames, tournamentList } from "./lists.js";
import { newGame } from "./new-game.js";

/** @import { Screens } from "../../app/navigation.js" */

/** @type {Screens["home"]} */
export function homeScreen(signal) {
  const form = newGame();
  const mine = myGames(signal);
  const code = createRoomCodeForm();
  const publicGames = lobby(signal);
  const tournaments = tournamentList(signal);
  const links = () =>
    html`<nav class="row">
      ${linkButton(LEADERBOARD.link, "?leaderboard")} ${linkButton(PROFILE.link, "?profile")}
    </nav>`;
  const contentView = () => html`
    ${isWatchOnly() ? signInRequiredView() : form()}
    <div class="sidebar stack">
      ${mine()}${code()}${info.lobby === false ? null : publicGames()}${tournaments()}
    </div>
  `;
  return { view: () => pageView("home", info.isSettled ? contentView() : nothing, links()) };
}

const signInRequiredView = () => html`
  <div class="new-game stack">
    <h1>${MEMBERS_ONLY.title}</h1>
    <p class="card">${MEMBERS_ONLY.detail}</p>
  </div>
`;

function createRoomCodeForm() {
  let typed = "";
  let error = "";
  const onInput = (/** @type {Event} */ event) => {
    typed = inputOf(event).value;
    error = "";
    redraw();
  };
  const openTypedCodeOrLink = () => {
    const { room, token, tournament, series } = parseInvitation(typed);
    if (tournament) return navigation.go(routeTo("tournament", tournament));
    if (series) return navigation.go(routeTo("series", series));
    linkedToken(room).set(token);
    return navigation.visit(room).catch((failure) => (error = errorMessage(failure)));
  };
  return () => html`
    <form class="card" novalidate @submit=${once(ENTER_ROOM, openTypedCodeOrLink)}>
      <h2><label for="code">${HOME.enterCode}</label></h2>
      <div class="input-row">
        <input
          id="code"
          placeholder="7KQ2M-9XD4T"
          autocomplete="off"
          autocapitalize="characters"
          spellcheck="false"
          aria-invalid=${Boolean(error)}
          aria-describedby=${error ? "code-error" : nothing}
          @input=${onInput}
        />
        <button>${HOME.go}</button>
      </div>
      ${errorNote(error, "code")}
    </form>
  `;
}
