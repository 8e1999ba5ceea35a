// The invitation card: a link, a QR code, the room's code, and a button to add the computer.

import { hasOpenSeat } from "../../../../protocol/js/board/internals.js";
import { describeRules } from "../../text/describe.js";
import { INVITE, PAGE } from "../../text/general.js";
import { button } from "../../ui/button.js";
import { selectField } from "../../ui/fields.js";
import { linkField } from "../../ui/link.js";
import { html } from "../../ui/lit.js";
import { qrPicture } from "../../ui/picture.js";
import { loopbackHint, qrButton, shareButton } from "../../ui/sharing.js";

/** @import { BotLevel } from "../../../../protocol/js/types.js" */
/** @import { RoomContext } from "./context.js" */

/** @param {RoomContext} room */
export function invitation({ client, state, code }) {
  /** @type {BotLevel} */
  let level = "medium";
  const link = () => new URL(`?room=${code()}`, location.href).href;

  const message = () => ({
    text: INVITE.shared(describeRules(state.rules)),
    url: link(),
  });
  const levelField = () => ({
    name: "level",
    label: INVITE.level,
    classes: "hidden-label",
    value: level,
    change: (/** @type {BotLevel} */ chosen) => (level = chosen),
  });

  const computerView = () => html`
    <div class="input-row">
      ${selectField(levelField(), Object.entries(PAGE.levels))}
      ${button(INVITE.addBot, () => client.addBot(level))}
    </div>
  `;

  return () => html`
    <h2>${INVITE.title}</h2>
    ${qrPicture(link())} ${linkField("link", INVITE.link, link())}
    <div class="buttons">
      ${shareButton(message(), "link")}
      ${qrButton({ title: INVITE.scan, url: link(), isRelevant: () => hasOpenSeat(state) })}
    </div>
    <p class="muted">
      ${INVITE.code} <strong class="code">${code().slice(0, 5)}-${code().slice(5)}</strong>
    </p>
    ${state.rules.rated ? null : computerView()} ${loopbackHint()}
  `;
}
