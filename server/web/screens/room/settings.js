// The room's settings dialog: preferences, removing players, and downloading the event log.

import { settings } from "../../app/storage.js";
import { describeRules } from "../../text/describe.js";
import { PAGE, SETTINGS } from "../../text/general.js";
import { button } from "../../ui/button.js";
import { closeDialog, openDialog } from "../../ui/dialog.js";
import { checkField } from "../../ui/fields.js";
import { html } from "../../ui/lit.js";
import { redraw } from "../../ui/redraw.js";
import { removableSeatsView } from "./remove-player.js";

/** @import { RoomContext } from "./context.js" */

/** @param {keyof typeof settings.values} name */
const setting = (name) =>
  checkField({
    name,
    label: SETTINGS[name],
    value: settings.values[name],
    change: (value) => {
      settings.change({ [name]: value });
      redraw();
    },
  });

/** @param {RoomContext} room */
export const openSettings = (room) =>
  openDialog({
    title: SETTINGS.title,
    body: () => html`
      <div>${setting("sound")}${setting("confirm")}${setting("numbers")}</div>
      ${removableSeatsView(room)}
      <p class="muted">${describeRules(room.state.rules)}</p>
      <div class="buttons">
        <a
          class="button"
          href="v1/rooms/${room.code()}/events"
          download="inarow-${room.code()}.jsonl"
          >${SETTINGS.download}</a
        >
        ${button(PAGE.close, closeDialog, { classes: "primary" })}
      </div>
    `,
  });
