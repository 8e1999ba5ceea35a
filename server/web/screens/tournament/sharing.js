// Sharing a tournament: its link, its QR code, the projector view, and downloads.

import { routeTo } from "../../app/routes.js";
import { SERVER, publicApi } from "../../app/server.js";
import { acceptsEntries } from "../../app/tournament.js";
import { SHARING } from "../../text/tournaments.js";
import { button } from "../../ui/button.js";
import { html } from "../../ui/lit.js";
import { linkButton } from "../../ui/page.js";
import { qrPicture } from "../../ui/picture.js";
import { linkField, loopbackHint, qrButton, saveFile, shareButton } from "../../ui/sharing.js";
import { MAX_SGF_EDGE } from "../room/finished-game.js";
import { standingsCsv } from "./csv.js";

/** @import { Tournament } from "../../../../protocol/js/types.js" */
/** @import { TournamentData } from "./tournament.js" */

/** @param {Tournament} tournament */
const tournamentUrl = ({ id }) => new URL(routeTo("tournament", id), SERVER).href;

/** @param {Tournament} tournament */
const scanLabel = (tournament) => (acceptsEntries(tournament) ? SHARING.scan : SHARING.scanToWatch);

/**
 * Returns a download's file name. Omits the tournament's id, because anyone with the id could enter.
 * @param {Tournament} tournament
 */
const fileNameOf = ({ name }) =>
  ["inarow", ...(name.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [])].join("-");

/** @param {Tournament} tournament */
function downloadButtonsView(tournament) {
  const { id, rounds, settings } = tournament;
  if (!rounds.length) return null;
  const hasGames =
    Math.max(settings.rules.rows, settings.rules.cols) <= MAX_SGF_EDGE &&
    rounds.some(({ games }) => games.some(({ game_id, points }) => game_id && points));
  const name = fileNameOf(tournament);
  const csv = () => saveFile(`${name}.csv`, standingsCsv(tournament));
  const sgf = async () => saveFile(`${name}.sgf`, await publicApi.exportTournament(id, "sgf"));
  return html`<div class="buttons">
    ${button(SHARING.csv, csv, { icon: "download" })}
    ${hasGames ? button(SHARING.sgf, sgf, { icon: "download" }) : null}
  </div>`;
}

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
