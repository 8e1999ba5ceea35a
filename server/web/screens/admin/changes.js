// The dialogs in which the operator confirms a change, and the buttons that open them.

import { nameInText } from "../../../../protocol/js/board/internals.js";
import { RequestError } from "../../../../protocol/js/inarow.js";
import { apiKey } from "../../app/storage.js";
import { ADMIN, PLAYER_ADMIN, RENAMING } from "../../text/admin.js";
import { button } from "../../ui/button.js";
import { confirmFirst, dialogForm, openDialog } from "../../ui/dialog.js";
import { Form, inputField } from "../../ui/fields.js";
import { toast } from "../../ui/notices.js";
import { showRefusal } from "../../ui/refusal.js";
import { html } from "../../vendor/lit-html/lit-html.js";
import { hostApi } from "./key.js";

/** @import { Api } from "../../../../protocol/js/inarow.js" */
/** @import { ChangeText } from "../../text/admin.js" */
/** @import { Refresh } from "./loading.js" */

const hasKey = () => Boolean(apiKey.get());

/**
 * A button in a row. Screen readers hear the row's `subject` after the label.
 * @type {(label: string, subject: string, action: () => unknown) => unknown}
 */
export const rowButton = (label, subject, action) =>
  button(label, action, { name: ADMIN.actionOn(label, subject) });

/**
 * Asks for confirmation, sends the change, and shows its outcome.
 * @param {ChangeText} text
 * @param {(api: Api) => Promise<void>} send
 * @param {Refresh} refresh
 */
export function confirmChange(text, send, refresh) {
  const change = async () => {
    try {
      await send(hostApi());
      toast(text.done);
    } catch (error) {
      if (!hasKey()) return;
      if (!(error instanceof RequestError)) throw error;
      const outcome = text.refused?.[error.why ?? ""] ?? text.refused?.[error.code];
      if (!outcome) throw error;
      toast(outcome);
    }
    await refresh();
  };
  confirmFirst(text, change, hasKey);
}

/**
 * Asks to ban or erase a player.
 * @param {"ban" | "erase"} action
 * @param {{player: string, name: string | null}} who `name` is null if no profile has the id.
 * @param {Refresh} refresh
 */
export function confirmForPlayer(action, { player, name }, refresh) {
  const text = PLAYER_ADMIN[action === "ban" ? "banning" : "erasing"](nameInText(name ?? player));
  if (name === null) text.detail = `${PLAYER_ADMIN.unknown} ${text.detail}`;
  const send = (/** @type {Api} */ api) =>
    action === "ban" ? api.ban({ player }) : api.erasePlayer(player);
  confirmChange(text, send, refresh);
}

/** @type {(who: {player?: string | null, name: string}, refresh: Refresh) => unknown} */
export const banAndEraseButtons = ({ player, name }, refresh) =>
  player && [
    rowButton(PLAYER_ADMIN.ban, name, () => confirmForPlayer("ban", { player, name }, refresh)),
    rowButton(PLAYER_ADMIN.erase, name, () => confirmForPlayer("erase", { player, name }, refresh)),
  ];

/** @type {(address: string, refresh: Refresh) => void} */
export const confirmBanningAddress = (address, refresh) =>
  confirmChange(PLAYER_ADMIN.banningAddress(address), (api) => api.ban({ address }), refresh);

/**
 * A button that asks for a new name, and sends it.
 * @param {{name: string, detail: string, maxLength?: number}} subject
 * @param {(api: Api, name: string) => Promise<void>} send
 * @param {Refresh} refresh
 */
export function renameButton({ name, detail, maxLength }, send, refresh) {
  return rowButton(RENAMING.rename, name, () => {
    const form = new Form();
    let typed = "";
    const submit = async () => {
      if (!typed.trim()) return form.showError({ field: "new-name", text: RENAMING.blank });
      try {
        await send(hostApi(), typed);
      } catch (error) {
        return hasKey() && showRefusal(form, error, { name: "new-name" });
      }
      toast(RENAMING.done);
      await refresh();
    };
    const field = () => form.field("new-name", RENAMING.field, typed, (text) => (typed = text));
    const body = () => [
      html`<p class="muted">${detail}</p>`,
      dialogForm(inputField(field(), { maxLength }), { label: RENAMING.save, submit, form }),
    ];
    openDialog({ title: RENAMING.title(nameInText(name)), body, isRelevant: hasKey });
  });
}
