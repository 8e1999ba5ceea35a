// Asks the operator for the API key, and sends requests with it.

import { Api, RequestError } from "../../../../protocol/js/inarow.js";
import { navigation } from "../../app/navigation.js";
import { SERVER } from "../../app/server.js";
import { apiKey } from "../../app/storage.js";
import { info } from "../../info.js";
import { KEY } from "../../text/admin.js";
import { errorMessage } from "../../text/errors.js";
import { Form, inputField } from "../../ui/fields.js";
import { once } from "../../ui/once.js";
import { html } from "../../vendor/lit-html/lit-html.js";

/** Returns an HTTP client that acts as the host. If the server refuses the key, the tab forgets it. */
export function hostApi() {
  const credential = apiKey.get();
  const onError = (/** @type {RequestError} */ { code }) => {
    if (code === "unauthorized" && apiKey.get() === credential) apiKey.set(null);
  };
  return new Api(SERVER, { credential, onError });
}

/**
 * @param {AbortSignal} signal
 * @param {boolean} hadKey If true, the form is shown only once the server has refused the stored key.
 */
export function keyForm(signal, hadKey) {
  const form = new Form();
  if (hadKey) form.error = { field: "key", text: KEY.changed };
  let typed = "";

  async function signIn() {
    const credential = typed.trim();
    if (!credential) return form.showError({ field: "key", text: KEY.missing });
    try {
      await new Api(SERVER, { credential }).bans();
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      const text = error.code === "unauthorized" ? KEY.wrong : errorMessage(error);
      return form.showError({ field: "key", text });
    }
    if (signal.aborted) return;
    apiKey.set(credential);
    navigation.reopen();
  }

  return () => {
    if (!info.isSettled) return null;
    if (info.has_api_key === false)
      return html`<div class="card">
        <p>${KEY.none}</p>
        <p>${KEY.howToAdd}</p>
      </div>`;
    const field = form.field("key", KEY.label, typed, (text) => (typed = text));
    return html`
      <form class="card" @submit=${once("key", signIn)}>
        <p>${KEY.where}</p>
        ${inputField(field, { type: "password" })}
        <button class="primary">${KEY.submit}</button>
        <p class="muted">${KEY.kept}</p>
      </form>
    `;
  };
}
