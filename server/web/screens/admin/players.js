// The operator's list of bans, and the forms that ban or erase a player and ban an address.

import { localName, nameInText } from "../../../../protocol/js/board/internals.js";
import { publicApi } from "../../app/server.js";
import { PLAYER_ADMIN } from "../../text/admin.js";
import { html } from "../../vendor/lit-html/lit-html.js";
import { confirmBanningAddress, confirmChange, confirmForPlayer, rowButton } from "./changes.js";
import { hostApi } from "./key.js";
import { pagedList } from "./loading.js";
import { parseAddress, parsePlayer } from "./parsing.js";
import { actionForm, rowsView } from "./parts.js";

/** @import { Ban } from "../../../../protocol/js/types.js" */

/**
 * Returns the name on a player's profile, or null. A failure is null too, because bans must work
 * while the server builds its index and so cannot show profiles.
 * @param {string} player
 */
export const nameOf = (player) =>
  publicApi.player(player).then(
    ({ name }) => localName(name),
    () => null,
  );

/** @param {Ban} ban */
const describeBan = async (ban) =>
  "player" in ban
    ? { ban, id: ban.player, name: await nameOf(ban.player) }
    : { ban, id: ban.address, name: null };

export function playersSection() {
  const list = pagedList(
    { title: PLAYER_ADMIN.bans, empty: PLAYER_ADMIN.noBans },
    async (after) => {
      const { bans, next } = await hostApi().bans({ after });
      return { items: await Promise.all(bans.map(describeBan)), next };
    },
    (bans) => rowsView(bans.map(banRow)),
  );

  /** @param {{ban: Ban, id: string, name: string | null}} described */
  function banRow({ ban, id, name }) {
    const title = name ?? id;
    const lift = () =>
      confirmChange(PLAYER_ADMIN.lifting(nameInText(title)), (api) => api.unban(ban), list.refresh);
    const buttons = rowButton(PLAYER_ADMIN.lift, title, lift);
    return { key: JSON.stringify(ban), title, details: [name && id], buttons };
  }

  /** @type {(action: "ban" | "erase") => (player: string) => Promise<void>} */
  const confirmByName = (action) => async (player) =>
    confirmForPlayer(action, { player, name: await nameOf(player) }, list.refresh);
  const playerFormView = actionForm(
    {
      name: "player",
      label: PLAYER_ADMIN.playerField,
      parse: parsePlayer,
      invalid: PLAYER_ADMIN.invalidPlayer,
    },
    [
      [PLAYER_ADMIN.ban, confirmByName("ban")],
      [PLAYER_ADMIN.erase, confirmByName("erase")],
    ],
  );
  const addressFormView = actionForm(
    {
      name: "address",
      label: PLAYER_ADMIN.addressField,
      parse: parseAddress,
      invalid: PLAYER_ADMIN.invalidAddress,
    },
    [[PLAYER_ADMIN.ban, (address) => confirmBanningAddress(address, list.refresh)]],
  );
  return () => [
    html`<div class="card">${playerFormView()} ${addressFormView()}</div>`,
    list.view(),
  ];
}
