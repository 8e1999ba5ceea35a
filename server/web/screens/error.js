// Explains why a room, game, player, tournament or list cannot be shown.

import { isCredentialError } from "../../../protocol/js/board/internals.js";
import { navigation } from "../app/navigation.js";
import { saveJwt } from "../app/storage.js";
import { errorMessage, errorScreenText } from "../text/errors.js";
import { PAGE } from "../text/general.js";
import { button } from "../ui/button.js";
import { messageScreen } from "../ui/page.js";
import { html } from "../vendor/lit-html/lit-html.js";

/** @import { Problem } from "../../../protocol/js/board/internals.js" */
/** @import { ErrorText } from "../text/general.js" */
/** @import { Screen } from "../ui/render.js" */

/** A button that discards a rejected JWT and continues as a guest. */
export const asGuestButton = () =>
  button(PAGE.asGuest, () => {
    saveJwt(null);
    navigation.reopen();
  });

/** @type {(error: Problem, retry: () => unknown) => unknown} Shows an error and a button to recover. */
export const failureView = (error, retry) => [
  html`<p class="error" role="alert">${errorMessage(error)}</p>`,
  isCredentialError(error) ? asGuestButton() : button(PAGE.retry, retry),
];

/** @param {ErrorText} text */
export function errorScreen(text) {
  const { retry, offersGuest, isDeadEnd } = text;
  const buttons = () => [
    retry && button(retry, () => navigation.reopen(), { classes: "primary" }),
    offersGuest || isDeadEnd ? null : button(PAGE.newGame, () => navigation.home()),
    offersGuest ? asGuestButton() : null,
  ];
  return messageScreen(() => text, buttons);
}

/**
 * Returns the screen of something that has to be fetched first, or a screen that says why it is missing.
 * @template Subject
 * @param {AbortSignal} signal
 * @param {Promise<Subject>} fetching
 * @param {(signal: AbortSignal, subject: Subject) => Screen} screen
 * @param {ErrorText} missing
 */
export const fetchedScreen = (signal, fetching, screen, missing) =>
  fetching.then(
    (subject) => (signal.aborted ? undefined : screen(signal, subject)),
    (error) => errorScreen(error.code === "not_found" ? missing : errorScreenText(error)),
  );
