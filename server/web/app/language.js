// The page's language: the one chosen in the settings, or else the browser's.

import { language, matchLanguage, setLanguage } from "../../../protocol/js/board/language.js";
import { redraw } from "../ui/redraw.js";
import { chosenLanguage } from "./storage.js";

/** Loads the player's language, and shows the page in it. Returns false if its file did not load. */
export async function loadLanguage() {
  const tag = matchLanguage([chosenLanguage.get() ?? "", ...navigator.languages]);
  await setLanguage(tag);
  document.documentElement.lang = language();
  redraw();
  return language() === tag;
}
