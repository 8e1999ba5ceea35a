// The setting for the page's language.

import { LANGUAGES, language } from "../../../protocol/js/board/internals.js";
import { loadLanguage } from "../app/language.js";
import { chosenLanguage } from "../app/storage.js";
import { LANGUAGE } from "../text/general.js";
import { inputOf } from "../ui/fields.js";
import { toast } from "../ui/notices.js";
import { html } from "../vendor/lit-html/lit-html.js";

/** @param {Event} event */
async function chooseLanguage(event) {
  const tag = inputOf(event).value;
  chosenLanguage.set(tag);
  const hasLoaded = await loadLanguage();
  if (!hasLoaded && chosenLanguage.get() === tag) toast(LANGUAGE.notLoaded);
}

export function languageSettingView() {
  const options = Object.entries(LANGUAGES).map(
    ([tag, { name }]) =>
      html`<option value=${tag} lang=${tag} ?selected=${tag === chosenLanguage.get()}>
        ${name}
      </option>`,
  );
  return html`
    <label class="field stack">
      <span>${LANGUAGE.label}</span>
      <select name="language" @input=${chooseLanguage}>
        <option value="">${LANGUAGE.automatic}</option>
        ${options}
      </select>
    </label>
    ${language() === "en" ? null : html`<p class="muted"><small>${LANGUAGE.note}</small></p>`}
  `;
}
