// Sharing a tournament: its link, its QR code, the projector view, and downloads.

import { routeTo } from "../../app/routes.js";
import { SERVER } from "../../app/server.js";
import { SHARING } from "../../text/tournaments.js";
import { linkButton } from "../../ui/page.js";
import { qrPicture } from "../../ui/picture.js";
import { linkField, loopbackHint, qrButton, shareButton } from "../../ui/sharing.js";
import { html } from "../../vendor/lit-html/lit-html.js";
import { downloadButtonsView } from "./downloads.js";

/** @import { Tournament } from "../../../../protocol/js/types.js" */
/** @import { TournamentData } from "./tournament.js" */

/** @param {Tournament} tournament */
const tournamentUrl = ({ id }) => new URL(routeTo("tournament", id), SERVER).href;

/** @param {Tournament} tournament */
const scanLabel = ({ accepts_entries }) => (accepts_entries ? SHARING.scan : SHARING.scanToWatch);

/** @param {TournamentData} data */
export function sharingView({ tournament }) {
  const url = tournamentUrl(tournament);
  const isOpen = tournament.state === "open";
  const projector = `${routeTo("tournament", tournament.id)}&projector`;
  return html`
    <section class="card sharing" aria-labelledby="sharing-title">
      <h2 id="sharing-title">${isOpen ? SHARING.invite : SHARING.title}</h2>
      ${isOpen ? qrPicture(url) : null} ${linkField("link", SHARING.link, url)}
      <div class="buttons">
        ${shareButton({ text: tournament.name, url }, "link")}
        ${isOpen ? null : qrButton({ title: scanLabel(tournament), url })}
        ${linkButton(SHARING.projector, projector)}
      </div>
      ${downloadButtonsView(tournament)} ${isOpen ? loopbackHint() : null}
    </section>
  `;
}

/**
 * Renders the QR code and link for the projector view: large before the tournament starts, and small after.
 * @param {TournamentData} data
 */
export const qrPanelView = ({ tournament }) =>
  tournament.state === "finished"
    ? null
    : html`
        <section class="card qr-panel" aria-labelledby="poster-title">
          ${qrPicture(tournamentUrl(tournament))}
          <div>
            <h2 id="poster-title">${scanLabel(tournament)}</h2>
            <p class="muted">${tournamentUrl(tournament)}</p>
          </div>
        </section>
      `;
