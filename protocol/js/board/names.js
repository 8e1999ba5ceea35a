// Shows players' names in the reader's language.

import { bidiIsolate } from "./format.js";
import { NAMES } from "./messages.js";

/** The names that the server gives its bots, by level. */
export const BOT_NAMES = { easy: "Easy bot", medium: "Medium bot", hard: "Hard bot" };

/** Translates a name that the server made up, and returns any other as it is. @param {string} name */
export function localName(name) {
  const [, label] = name.match(/^Player (\d\d?|[\da-f]{4})$/) ?? [];
  if (label) return NAMES.player(label);
  if (name === BOT_NAMES.easy) return NAMES.bots.easy;
  if (name === BOT_NAMES.medium) return NAMES.bots.medium;
  if (name === BOT_NAMES.hard) return NAMES.bots.hard;
  return name === "Deleted player" ? NAMES.erased : name;
}

/** Returns a player's name, ready to be put in a message. @param {string} name */
export const nameInText = (name) => bidiIsolate(localName(name));
