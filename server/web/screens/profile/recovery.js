// The recovery link, which brings a guest's profile to any browser, and the screen that such a link opens.

import { bidiIsolate } from "../../../../protocol/js/board/internals.js";
import { Api } from "../../../../protocol/js/inarow.js";
import { currentGuest, nullIfNotFound } from "../../app/identity.js";
import { Loader } from "../../app/loader.js";
import { navigation } from "../../app/navigation.js";
import { declineGuest, isEarlierGuest, switchToGuest } from "../../app/own-profile.js";
import { SERVER } from "../../app/server.js";
import { changeGuest, heldSeats, offeredGuest, savedGuest, siteUser } from "../../app/storage.js";
import { PERSON, RECOVERY_LINK, TRANSFER } from "../../text/people.js";
import { button } from "../../ui/button.js";
import { closeButton, openDialog } from "../../ui/dialog.js";
import { html } from "../../ui/lit.js";
import { toast } from "../../ui/notices.js";
import { pageView } from "../../ui/page.js";
import { qrPicture } from "../../ui/picture.js";
import { linkField } from "../../ui/sharing.js";
import { failureView } from "../error.js";

/** @import { Profile } from "../../../../protocol/js/types.js" */

export function openRecoveryLink() {
  const link = new URL(`#guest=${currentGuest().credential}`, SERVER).href;
  changeGuest({ knowsOfLink: true });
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

/**
 * Fetches the profile that a guest's credential holds, or else says why there is none.
 * @param {string} credential
 * @returns {Promise<Profile | keyof typeof TRANSFER.refusals>}
 */
async function profileOf(credential) {
  // Anything else could be a JWT, which belongs to one tab and must not become the browser's guest.
  if (!credential.startsWith("g_")) return "empty";
  const api = new Api(SERVER, { credential });
  try {
    return (await api.player((await api.me()).player).catch(nullIfNotFound)) ?? "empty";
  } catch (error) {
    const { code, why } = /** @type {{code?: string, why?: string}} */ (error);
    if (code !== "unauthorized") throw error;
    return why === "erased" ? "erased" : "empty";
  }
}

/** @param {Profile} profile */
function profileSummaryView({ name, ratings }) {
  const games = Object.values(ratings).reduce((sum, { games }) => sum + games, 0);
  return html`<p class="card profile-summary">
    <strong><bdi>${name}</bdi></strong>
    <span class="muted">${TRANSFER.ratedGames(games)}</span>
  </p>`;
}

/** Says what this browser loses by using another profile. @param {Profile | string} own */
function lossView(own) {
  const hasProfile = typeof own !== "string";
  const losses = [
    siteUser() && TRANSFER.losesSignIn,
    hasProfile && TRANSFER.losesProfile(bidiIsolate(own.name)),
    !siteUser() && heldSeats().some(({ isOver }) => !isOver) && TRANSFER.losesSeats,
  ].filter(Boolean);
  if (!losses.length) return html`<p class="muted">${TRANSFER.losesNothing}</p>`;
  return [
    html`<p class="hint">${losses.join(" ")}</p>`,
    hasProfile ? button(TRANSFER.saveOwn, openRecoveryLink, { classes: "subtle" }) : null,
  ];
}

/**
 * Asks whether to use the profile in a recovery link, or an earlier one that the cookie holds.
 * @type {import("../../app/navigation.js").Screens["transfer"]}
 */
export function transferScreen(signal, credential) {
  const profiles = new Loader(async () => {
    const own = savedGuest.get()?.player ? currentGuest().credential : "";
    const found = await Promise.all([profileOf(credential), profileOf(own)]);
    // An earlier guest who has no profile is not worth asking about.
    if (typeof found[0] === "string" && isEarlierGuest(credential)) await decline();
    return found;
  });

  function leave() {
    offeredGuest.set(null);
    if (!signal.aborted) navigation.reopen();
  }
  const decline = () => declineGuest(credential).then(leave);

  /** @param {Profile} profile */
  async function accept({ player, name }) {
    await switchToGuest({ credential, player });
    toast(TRANSFER.done(bidiIsolate(name)));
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
    return html`
      ${profileSummaryView(offered)}
      <p>${isEarlierGuest(credential) ? TRANSFER.fromCookie : TRANSFER.fromLink}</p>
      ${lossView(own)}
      <div class="buttons">
        ${button(TRANSFER.decline, decline, { key: "transfer" })}
        ${button(TRANSFER.accept, () => accept(offered), { key: "transfer", classes: "primary" })}
      </div>
    `;
  }

  return {
    title,
    view: () => pageView("message-page transfer-page", [html`<h1>${title()}</h1>`, bodyView()]),
  };
}
