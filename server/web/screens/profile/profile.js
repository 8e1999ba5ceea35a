// Profile screens, with ratings and finished games. The player's own also has their name and their blocks.

import { localName, nameInText } from "../../../../protocol/js/board/internals.js";
import { getOrFetchBlocks, setBlocked } from "../../app/blocks.js";
import { Loader } from "../../app/loader.js";
import { navigation } from "../../app/navigation.js";
import { fetchOwnProfile } from "../../app/own-profile.js";
import { knownPlayerId } from "../../app/player.js";
import { publicApi } from "../../app/server.js";
import { savedGuest, siteUser } from "../../app/storage.js";
import { ERROR_SCREENS } from "../../text/general.js";
import { PERSON, PROFILE, RATINGS, RECOVERY_LINK } from "../../text/people.js";
import { button } from "../../ui/button.js";
import { icon } from "../../ui/icons.js";
import { pageView, titledCard } from "../../ui/page.js";
import { pager } from "../../ui/pager.js";
import { repeat } from "../../vendor/lit-html/directives/repeat.js";
import { html } from "../../vendor/lit-html/lit-html.js";
import { failureView, fetchedScreen } from "../error.js";
import { languageSettingView } from "../language.js";
import { playerActions } from "../player-dialog.js";
import { playerName } from "../player-name.js";
import { pushSettingView } from "../push.js";
import { confirmErasing } from "./erasing.js";
import { gameHistory } from "./history.js";
import { publicNameView } from "./public-name.js";
import { ratings } from "./ratings.js";
import { openRecoveryLink } from "./recovery.js";

/** @import { Profile } from "../../../../protocol/js/types.js" */
/** @import { Opener } from "../../app/navigation.js" */
/** @import { Screen } from "../../ui/render.js" */

const BLOCKS_PER_PAGE = 10;

/**
 * Shows the first failure among a screen's parts, with one button that loads the whole screen again.
 * @param {(Pick<Loader<unknown>, "failure"> | undefined)[]} loaders
 */
function firstFailureView(loaders) {
  const failure = loaders.find((loader) => loader?.failure)?.failure;
  return (
    failure && html`<div class="card">${failureView(failure, () => navigation.reopen())}</div>`
  );
}

/** Creates the card that lists the people whom the player has blocked. Returns its render function. */
function blockList() {
  const paginate = pager(BLOCKS_PER_PAGE, false);
  const rowView = (/** @type {[string, string]} */ [player, name]) => html`
    <li class="row">
      ${playerName({ player, name })}
      ${button(PERSON.unblock, () => setBlocked(player, false), { name: PROFILE.unblock(localName(name)) })}
    </li>
  `;
  return () => {
    const { shown, controls } = paginate([...(getOrFetchBlocks() ?? [])], PROFILE.blocked);
    if (!shown.length) return null;
    const list = html`<ul class="blocks stack">
      ${repeat(shown, ([player]) => player, rowView)}
    </ul>`;
    return titledCard(PROFILE.blocked, [list, controls]);
  };
}

function accountView() {
  const user = siteUser();
  const hasLink = !user && savedGuest.get()?.hasPlayed;
  const guestText = hasLink ? PROFILE.guest : PROFILE.newGuest;
  return html`
    <p class=${user ? "" : "muted"}>
      ${user ? PROFILE.user(nameInText(user.name || user.player)) : guestText}
    </p>
    <div class="buttons">
      ${hasLink ? button(RECOVERY_LINK.link, openRecoveryLink, { icon: icon("qr") }) : null}
      ${button(PROFILE.erase, confirmErasing)}
    </div>
  `;
}

/** @type {(signal: AbortSignal) => Screen} */
export function profileScreen(signal) {
  /** @type {ReturnType<typeof ratings> | undefined} */
  let ratingsCard;
  const profile = new Loader(async () => {
    const found = await fetchOwnProfile();
    ratingsCard = ratings(signal, found, () => RATINGS.howTo);
    return found;
  });
  const games = gameHistory(signal);
  const blocksView = blockList();
  const contentView = () => html`
    <h1>${PROFILE.title}</h1>
    <div class="card">${publicNameView(profile.value)} ${accountView()}</div>
    <div class="card">${languageSettingView()}</div>
    ${pushSettingView()} ${firstFailureView([profile, ratingsCard?.loader, games.loader])}
    ${ratingsCard?.view()} ${blocksView()} ${games.view()}
  `;
  return { title: () => PROFILE.title, view: () => pageView("narrow", contentView()) };
}

/**
 * Any player's public profile: their ratings and public games.
 * @type {(signal: AbortSignal, profile: Profile) => Screen}
 */
function playerScreen(signal, profile) {
  const actionsView = playerActions(profile.player, { linksToProfile: false });
  const ratingsCard = ratings(signal, profile, () => RATINGS.none);
  const games = gameHistory(signal, profile.player);
  const contentView = () => html`
    <h1><bdi>${localName(profile.name)}</bdi></h1>
    ${profile.player === knownPlayerId() ? null : html`<div class="stack">${actionsView()}</div>`}
    ${firstFailureView([ratingsCard.loader, games.loader])} ${ratingsCard.view()} ${games.view()}
  `;
  return { title: () => nameInText(profile.name), view: () => pageView("narrow", contentView()) };
}

/** @type {Opener} */
export const openPlayer = (signal, id) =>
  fetchedScreen(signal, publicApi.player(id), playerScreen, ERROR_SCREENS.noPlayer);
