// The player's public name, and the dialog that changes it.

import { nameInText } from "../../../../protocol/js/board/internals.js";
import { setPublicName } from "../../app/own-profile.js";
import { isWatchOnly } from "../../app/player.js";
import { publicName, savedName, siteUser } from "../../app/storage.js";
import { info } from "../../info.js";
import { PUBLIC_NAME } from "../../text/people.js";
import { button } from "../../ui/button.js";
import { dialogForm, openDialog } from "../../ui/dialog.js";
import { Form, inputField } from "../../ui/fields.js";
import { showRefusal } from "../../ui/refusal.js";
import { html } from "../../vendor/lit-html/lit-html.js";

/** @import { Profile } from "../../../../protocol/js/types.js" */

export function openNameDialog() {
  const form = new Form();
  let name = savedName();
  async function submit() {
    if (!name.trim()) return form.showError({ field: "name", text: PUBLIC_NAME.empty });
    await setPublicName(name).catch((error) => showRefusal(form, error, { name: "name" }));
  }
  const field = () => form.field("name", PUBLIC_NAME.label, name, (typed) => (name = typed));
  const content = () => html`
    ${inputField(field(), { maxLength: info.max_name })}
    <p class="muted">${PUBLIC_NAME.where}</p>
  `;
  openDialog({
    title: PUBLIC_NAME.title,
    body: () => dialogForm(content(), { label: PUBLIC_NAME.save, submit, form }),
  });
}

/** @param {Profile | null | undefined} profile Null if the player has none; undefined until it has loaded. */
export function publicNameView(profile) {
  const siteName = siteUser()?.name;
  if (siteName) return html`<p class="muted">${PUBLIC_NAME.setBySite}</p>`;
  if (profile === undefined || isWatchOnly()) return null;
  const name = publicName.get();
  if (!name) {
    const invitation = profile ? PUBLIC_NAME.unnamed(nameInText(profile.name)) : PUBLIC_NAME.none;
    return [
      html`<p>${invitation}</p>`,
      button(PUBLIC_NAME.choose, openNameDialog, { classes: "primary" }),
    ];
  }
  return html`
    <div class="public-name">
      <h2>${PUBLIC_NAME.label}</h2>
      ${button(PUBLIC_NAME.change, openNameDialog, { name: PUBLIC_NAME.changeName })}
      <strong><bdi>${name}</bdi></strong>
    </div>
  `;
}
