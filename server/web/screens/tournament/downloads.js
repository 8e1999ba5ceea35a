// The buttons that download a tournament's standings and its games.

import { publicApi } from "../../app/server.js";
import { DOWNLOADS } from "../../text/room.js";
import { button } from "../../ui/button.js";
import { icon } from "../../ui/icons.js";
import { saveFile } from "../../ui/sharing.js";
import { html } from "../../vendor/lit-html/lit-html.js";
import { MAX_SGF_EDGE } from "../room/finished-game.js";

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
  /** @param {"xlsx" | "zip"} format */
  const downloadButton = (format) => {
    const download = async () =>
      saveFile(`${fileNameOf(tournament)}.${format}`, await publicApi.exportTournament(id, format));
    return button(DOWNLOADS.tournament[format], download, { icon: icon("download") });
  };
  return html`<div class="buttons">
    ${downloadButton("xlsx")} ${hasGames ? downloadButton("zip") : null}
  </div>`;
}
