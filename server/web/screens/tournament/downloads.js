// The buttons that download a tournament's standings and its games.

import { publicApi } from "../../app/server.js";
import { SHARING } from "../../text/tournaments.js";
import { button } from "../../ui/button.js";
import { html } from "../../ui/lit.js";
import { saveFile } from "../../ui/sharing.js";
import { MAX_SGF_EDGE } from "../room/finished-game.js";
import { standingsCsv } from "./csv.js";

/** @import { Tournament } from "../../../../protocol/js/types.js" */

/**
 * Returns a download's file name. Omits the tournament's id, because anyone with the id could enter.
 * @param {Tournament} tournament
 */
const fileNameOf = ({ name }) =>
  ["inarow", ...(name.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [])].join("-");

/** @param {Tournament} tournament */
export function downloadButtonsView(tournament) {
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
