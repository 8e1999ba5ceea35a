// The operator's screen, `?admin`. Only someone who opens it downloads this folder.

import { navigation } from "../../app/navigation.js";
import { routeTo } from "../../app/routes.js";
import { apiKey } from "../../app/storage.js";
import { ADMIN, KEY, PLAYER_ADMIN, ROOMS, TOURNAMENT_ADMIN } from "../../text/admin.js";
import { button } from "../../ui/button.js";
import { pageView } from "../../ui/page.js";
import { html } from "../../vendor/lit-html/lit-html.js";
import { keyForm } from "./key.js";
import { playersSection } from "./players.js";
import { roomsSection } from "./rooms.js";
import { tournamentSection } from "./tournament.js";
import { tournamentsSection } from "./tournaments.js";

const SECTIONS = [
  { name: "rooms", title: () => ROOMS.title, open: roomsSection },
  { name: "players", title: () => PLAYER_ADMIN.title, open: playersSection },
  { name: "tournaments", title: () => TOURNAMENT_ADMIN.title, open: tournamentsSection },
];

function forgetKey() {
  apiKey.set(null);
  navigation.reopen();
}

/**
 * @param {AbortSignal} signal
 * @param {string} place The value of `?admin=`: a section's name, or `tournaments-ID` for one tournament.
 * @returns {import("../../ui/render.js").Screen}
 */
export function adminScreen(signal, place) {
  const [name, id] = place.split("-");
  const section = SECTIONS.find((one) => one.name === name) ?? SECTIONS[0];
  const hadKey = Boolean(apiKey.get());
  const keyFormView = keyForm(signal, hadKey);
  const sectionView = !hadKey ? null : id ? tournamentSection(id) : section.open();

  const tabsView = () => html`
    <nav class="row" aria-label=${ADMIN.title}>
      ${SECTIONS.map(
        (one) =>
          html`<a
            class="button"
            href="./${routeTo("admin", one.name)}"
            aria-current=${one === section}
            >${one.title()}</a
          >`,
      )}
    </nav>
  `;
  const view = () => {
    const isSignedIn = sectionView && apiKey.get();
    const content = isSignedIn ? [tabsView(), sectionView()] : keyFormView();
    const forget = isSignedIn ? button(KEY.forget, forgetKey, { classes: "button" }) : null;
    return pageView("narrow admin", [html`<h1>${ADMIN.title}</h1>`, content], forget);
  };
  return { title: () => ADMIN.title, view };
}
