// The recovery link, which brings a guest's profile to any browser, and the screen that such a link opens.

import { joinSentences, nameInText } from "../../../../protocol/js/board/internals.js";
import { Api } from "../../../../protocol/js/inarow.js";
import { nullIfNotFound } from "../../app/identity.js";
import { Loader } from "../../app/loader.js";
import { navigation } from "../../app/navigation.js";
import { declineGuest, isEarlierGuest, switchToGuest } from "../../app/own-profile.js";
import { currentGuest } from "../../app/player.js";
import { SERVER } from "../../app/server.js";
import { changeGuest, heldSeats, offeredGuest, savedGuest, siteUser } from "../../app/storage.js";
import { PAGE } from "../../text/general.js";
import { PERSON, RECOVERY_LINK, TRANSFER } from "../../text/people.js";
import { button } from "../../ui/button.js";
import { closeButton, openDialog } from "../../ui/dialog.js";
import { toast } from "../../ui/notices.js";
import { pageView } from "../../ui/page.js";
import { qrPicture } from "../../ui/picture.js";
import { linkField } from "../../ui/sharing.js";
import { html } from "../../vendor/lit-html/lit-html.js";
import { failureView } from "../error.js";

/** @import { Screen } from "../../ui/render.js" */

/**
 * What a guest's credential holds. A guest can have tournaments or seats before they have a public profile.
 * @typedef {{credential: string, player: string, name: string | null, ratedGames: number}} Holder
 */

export function openRecoveryLink() {
  changeGuest({ knowsOfLink: true });
  openLinkOf(currentGuest().credential);
}

/** @param {string} credential */
function openLinkOf(credential) {
  const link = new URL(`#guest=${credential}`, SERVER).href;
  openDialog({
    title: RECOVERY_LINK.title,
    body: () => html`
      <div class="recovery-link stack">
        <div class="stack">
          <p class="muted">${RECOVERY_LINK.how}</p>
          ${linkField("guest-link", RECOVERY_LINK.link, link)}
          <p class="hint">${RECOVERY_LINK.warning}</p>
        </div>
        ${qrPicture(link)}
      </div>
      ${closeButton()}
    `,
  });
}

/** Whether a player has a tournament or a listed room. @type {(api: Api, player: string) => Promise<boolean>} */
const takesPart = async (api, player) =>
  (await api.playerTournaments(player)).tournaments.length > 0 ||
  (await api.playerRooms(player)).rooms.length > 0;

/**
 * Fetches what a guest's credential holds, or else says why it holds nothing.
 * @param {string} credential
 * @param {boolean} [hasPlayed] Whether this browser knows that the guest has something to lose.
 * @returns {Promise<Holder | keyof typeof TRANSFER.refusals>}
 */
async function holderOf(credential, hasPlayed) {
  // Anything else could be a JWT, which belongs to one tab and must not become the browser's guest.
  if (!credential.startsWith("g_")) return "empty";
  const api = new Api(SERVER, { credential });
  try {
    const { player } = await api.me();
    const profile = await api.player(player).catch(nullIfNotFound);
    if (!profile && !hasPlayed && !(await takesPart(api, player))) return "empty";
    const ratings = Object.values(profile?.ratings ?? {});
    const ratedGames = ratings.reduce((sum, { games }) => sum + games, 0);
    return { credential, player, name: profile && nameInText(profile.name), ratedGames };
  } catch (error) {
    const { code, why } = /** @type {{code?: string, why?: string}} */ (error);
    if (code !== "unauthorized") throw error;
    return why === "erased" ? "erased" : "empty";
  }
}

/** @param {Holder} holder */
const summaryView = ({ name, ratedGames }) =>
  html`<p class="card profile-summary">
    <strong>${name ?? TRANSFER.unnamed}</strong>
    <span class="muted"
      >${ratedGames ? TRANSFER.ratedGames(ratedGames) : TRANSFER.noRatedGames}</span
    >
  </p>`;

/** Says what this browser loses by using another profile. @param {Holder | null} own */
function lossView(own) {
  const losses = [
    siteUser() && TRANSFER.losesSignIn,
    own && (own.name ? TRANSFER.losesNamedProfile(own.name) : TRANSFER.losesProfile),
    !siteUser() && heldSeats().some(({ isOver }) => !isOver) && TRANSFER.losesSeats,
  ].filter(Boolean);
  if (!losses.length) return html`<p class="muted">${TRANSFER.losesNothing}</p>`;
  return html`<p class="hint">${joinSentences(losses)}</p>`;
}

/**
 * Asks whether to use the profile in a recovery link, or an earlier one that the cookie holds.
 * @type {(signal: AbortSignal, credential: string) => Screen}
 */
export function transferScreen(signal, credential) {
  const profiles = new Loader(async () => {
    const guest = savedGuest.get();
    const isEarlier = isEarlierGuest(credential);
    const found = await Promise.all([
      holderOf(credential, isEarlier),
      holderOf(guest?.credential ?? "", guest?.hasPlayed),
    ]);
    // An earlier guest who has been erased is not worth asking about.
    if (typeof found[0] === "string" && isEarlier) await decline();
    return found;
  });

  function leave() {
    offeredGuest.set(null);
    if (!signal.aborted) navigation.reopen();
  }
  const decline = () => declineGuest(credential).then(leave);

  /** @param {Holder} holder */
  async function accept({ player, name }) {
    await switchToGuest({ credential, player });
    toast(name ? TRANSFER.doneNamed(name) : TRANSFER.done);
    leave();
  }

  function title() {
    const offered = profiles.value?.[0];
    return typeof offered === "string" ? TRANSFER.refusals[offered].title : TRANSFER.title;
  }

  function bodyView() {
    if (profiles.failure) return failureView(profiles.failure, profiles.load);
    if (!profiles.value) return html`<p class="muted">${PERSON.loading}</p>`;
    const [offered, own] = profiles.value;
    if (typeof offered === "string")
      return html`
        <p>${TRANSFER.refusals[offered].detail} ${TRANSFER.unchanged}</p>
        ${button(TRANSFER.carryOn, decline)}
      `;
    return choiceView(offered, typeof own === "string" ? null : own);
  }

  /** @type {(offered: Holder, own: Holder | null) => unknown} */
  function choiceView(offered, own) {
    const isEarlier = isEarlierGuest(credential);
    const words = isEarlier ? TRANSFER.fromCookie : TRANSFER.fromLink;
    const keep =
      isEarlier && own?.name ? TRANSFER.fromCookie.declineNamed(own.name) : words.decline;
    const use =
      isEarlier && offered.name ? TRANSFER.fromCookie.acceptNamed(offered.name) : words.accept;
    const subtle = { classes: "subtle" };
    // Declining an earlier profile forgets it, so its link is offered too.
    const showEarlierLink = () => openLinkOf(credential);
    return html`
      ${summaryView(offered)}
      <p>${words.explanation}</p>
      ${lossView(own)}
      <div class="buttons">
        ${own && button(words.showOwnLink, openRecoveryLink, subtle)}
        ${isEarlier ? button(TRANSFER.fromCookie.showEarlierLink, showEarlierLink, subtle) : null}
      </div>
      <div class="buttons">
        ${button(own ? keep : PAGE.cancel, decline, { key: "transfer" })}
        ${button(use, () => accept(offered), { key: "transfer", classes: "primary" })}
      </div>
    `;
  }

  return {
    title,
    view: () => pageView("message-page transfer-page", [html`<h1>${title()}</h1>`, bodyView()]),
  };
}
