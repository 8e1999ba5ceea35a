// Puts the reminder and the dialog over every screen, and keeps the wake lock in step with it.

import { closeDialog, dialogView, hasDialog, syncDialog } from "./dialog.js";
import { currentReminder, reminderView } from "./reminder.js";
import { syncWakeLock } from "./wake-lock.js";

/** @type {import("./render.js").Overlays} */
export const overlays = {
  view: () => [reminderView(currentReminder()), dialogView()],
  hasDialog,
  title(own) {
    const reminder = currentReminder();
    return reminder && reminder.tone !== "quiet" ? `● ${reminder.title}` : own || reminder?.title;
  },
  afterRender() {
    syncDialog();
    syncWakeLock();
  },
  onNewScreen: closeDialog,
};
