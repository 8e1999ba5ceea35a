// The home screen: what needs the player, who is waiting, the form that starts a game, and the other lists.

import { BOARD } from "../../../../protocol/js/board/messages.js";
import { followLists, hasHistory, live, onListsChange } from "../../app/live.js";
import { ENTER_ROOM, navigation } from "../../app/navigation.js";
import { isWatchOnly } from "../../app/player.js";
import { parseLink, parseRoomCode } from "../../app/routes.js";
import { info } from "../../info.js";
import { MEMBERS_ONLY, REVIEW } from "../../text/general.js";
import { HOME, SEARCH } from "../../text/home.js";
import { button } from "../../ui/button.js";
import { errorNote, inputOf } from "../../ui/fields.js";
import { banner, toast } from "../../ui/notices.js";
import { once } from "../../ui/once.js";
import { linkButton, pageView } from "../../ui/page.js";
import { placeOf, savePlace } from "../../ui/place.js";
import { redraw } from "../../ui/redraw.js";
import { shiftGuard } from "../../ui/steady.js";
import { html, nothing } from "../../vendor/lit-html/lit-html.js";
import { actions, gamesToWatch, openSeats, tournamentList, withActions } from "./lobby.js";
import { newGame, starting } from "./new-game.js";

/** @import { Screen } from "../../ui/render.js" */

/** @type {(signal: AbortSignal) => Screen} */
export function homeScreen(signal) {
  followLists(signal, { lobby: true });
  onListsChange(() => banner(live.isOffline ? BOARD.reconnecting : ""), signal);
  const form = newGame();
  /** @type {ReturnType<typeof import("./my-games.js").myGames> | undefined} */
  let mine;
  const loadMyGames = () =>
    hasHistory() && actions.load(signal).catch((error) => toast(error.message));
  loadMyGames();
  onListsChange(loadMyGames, signal);
  preloadOnIntent(signal);
  const openSeatsView = openSeats();
  const codeView = createRoomCodeForm();
  const gamesToWatchView = gamesToWatch();
  const tournamentsView = tournamentList();
  const links = () =>
    html`<nav class="row">
      ${linkButton(HOME.leaderboards, "?leaderboard")} ${linkButton(HOME.profile, "?profile")}
    </nav>`;
  const contentView = () => html`
    <div class="first-lists stack">
      ${actions.code?.searchingClient() ? searchView(form.playComputer) : null}${mine?.urgentView()}${openSeatsView()}
    </div>
    ${isWatchOnly() ? signInRequiredView() : form.view()}
    <div class="sidebar stack">
      ${mine?.othersView()}${codeView()}${analysisView()}${gamesToWatchView()}${tournamentsView()}
    </div>
  `;
  return {
    ...shiftGuard(),
    title: () => (mine?.isNeeded() ? `● ${HOME.urgent}` : ""),
    view() {
      mine ??= actions.code?.myGames(signal);
      return pageView("home", info.isSettled ? contentView() : nothing, links());
    },
  };
}

/** Fetches the room screen while the player is still choosing a game. @param {AbortSignal} signal */
function preloadOnIntent(signal) {
  const preload = (/** @type {Event} */ { target }) => {
    if (!(target instanceof Element && target.closest("main")) || target.closest("a")) return;
    navigation.screens.room.preload();
    starting.preload();
    if (target.closest(".game-list, .sidebar form")) actions.preload();
  };
  for (const name of ["pointerover", "focusin"]) addEventListener(name, preload, { signal });
}

/** @param {() => unknown} playComputer */
const searchView = (playComputer) => html`
  <section class="search card" aria-labelledby="search-title">
    <h1 id="search-title">${SEARCH.title}</h1>
    <p class="muted">${SEARCH.detail}</p>
    ${button(SEARCH.computer, playComputer, { key: ENTER_ROOM })}
  </section>
`;

const analysisView = () => html`
  <div class="card">
    ${linkButton(REVIEW.analysisBoard, "?analyse")}
    <p class="muted">${REVIEW.analysisDetail}</p>
  </div>
`;

const signInRequiredView = () => html`
  <div class="new-game stack">
    <h1>${MEMBERS_ONLY.title}</h1>
    <p class="card">${MEMBERS_ONLY.detail}</p>
  </div>
`;

function createRoomCodeForm() {
  let typed = placeOf("code", "");
  let error = "";
  const onInput = (/** @type {Event} */ event) => {
    typed = inputOf(event).value;
    error = "";
    redraw();
  };
  const openTypedCodeOrLink = () => {
    const link = parseLink(typed);
    if (link) return navigation.go(link);
    savePlace("code", typed);
    return withActions(({ visitRoom, errorMessage }) =>
      visitRoom(parseRoomCode(typed)).catch((failure) => (error = errorMessage(failure))),
    );
  };
  return () => html`
    <form class="card" novalidate @submit=${once(ENTER_ROOM, openTypedCodeOrLink)}>
      <h2><label for="code">${HOME.enterCode}</label></h2>
      <div class="input-row">
        <input
          id="code"
          .value=${typed}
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
