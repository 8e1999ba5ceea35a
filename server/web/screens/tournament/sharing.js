// The ways that a tournament leaves the screen: its link, a QR code, a projector, and files.

import { routeTo } from "../../app/routes.js";
import { SERVER, publicApi } from "../../app/server.js";
import { takesEntries } from "../../app/tournament.js";
import { SHARING } from "../../text/tournaments.js";
import { button } from "../../ui/button.js";
import { saveFile } from "../../ui/file.js";
import { linkField, pageLink } from "../../ui/link.js";
import { html } from "../../ui/lit.js";
import { qrPicture } from "../../ui/picture.js";
import { loopbackHint, qrButton, shareButton } from "../../ui/sharing.js";
import { MAX_SGF_EDGE } from "../room/downloads.js";
import { standingsCsv } from "./csv.js";

/** @import { Tournament } from "../../../../protocol/js/types.js" */
/** @import { Moment } from "./context.js" */

/** @param {Tournament} tournament */
const linkOf = ({ id }) => new URL(routeTo("tournament", id), SERVER).href;

/** @param {Tournament} tournament */
const scanWords = (tournament) => (takesEntries(tournament) ? SHARING.scan : SHARING.scanToWatch);

/**
 * A private tournament's id lets anyone in, so it is kept out of the name of a file.
 * @param {Tournament} tournament
 */
const fileNameOf = ({ name }) =>
  ["inarow", ...(name.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [])].join("-");

/** @param {Tournament} tournament */
function downloadsView(tournament) {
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

/** @param {Moment} moment */
export function sharingView({ navigation, tournament }) {
  const [url, isOpen] = [linkOf(tournament), tournament.state === "open"];
  const projector = `${routeTo("tournament", tournament.id)}&projector`;
  return html`
    <section class="card sharing" aria-labelledby="sharing-title">
      <h2 id="sharing-title">${isOpen ? SHARING.invite : SHARING.title}</h2>
      ${isOpen ? qrPicture(url) : null} ${linkField("link", SHARING.link, url)}
      <div class="buttons">
        ${shareButton({ text: tournament.name, url }, "link")}
        ${isOpen ? null : qrButton({ title: scanWords(tournament), url })}
        ${pageLink(SHARING.projector, projector, navigation, { look: "button" })}
      </div>
      ${downloadsView(tournament)} ${isOpen ? loopbackHint() : null}
    </section>
  `;
}

/**
 * The link, as large as a whole room needs it before the start, and out of the way after.
 * @param {Moment} moment
 */
export const posterView = ({ tournament }) =>
  tournament.state === "finished"
    ? null
    : html`
        <section class="card poster" aria-labelledby="poster-title">
          ${qrPicture(linkOf(tournament))}
          <div>
            <h2 id="poster-title">${scanWords(tournament)}</h2>
            <p class="muted">${linkOf(tournament)}</p>
          </div>
        </section>
      `;
