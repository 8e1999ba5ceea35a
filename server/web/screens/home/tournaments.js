// The home screen's list of the player's own and public tournaments.

import { isAutoJoining, startAutoJoin } from "../../app/auto-join.js";
import { isWatchOnly, myApi, myPlayerId } from "../../app/identity.js";
import { routeTo } from "../../app/routes.js";
import { publicApi } from "../../app/server.js";
import { info } from "../../info.js";
import { describeRules } from "../../text/describe.js";
import { LISTS } from "../../text/general.js";
import { TOURNAMENTS } from "../../text/tournaments.js";
import { button } from "../../ui/button.js";
import { gameList } from "../../ui/game-list.js";
import { pageLink } from "../../ui/link.js";
import { html } from "../../ui/lit.js";
import { every, redraw } from "../../ui/redraw.js";

/** @import { Navigation } from "../../app/navigation.js" */
/** @import { TournamentSummary } from "../../../../protocol/js/types.js" */

const REFRESH_MS = 10_000;
const MAX_COLLAPSED_ROWS = 3;

/** @param {TournamentSummary} tournament */
const isUnfinished = ({ state }) => state !== "finished";

/**
 * @param {Navigation} navigation
 * @param {AbortSignal} signal
 */
export function tournamentList(navigation, signal) {
  /** @type {Record<"mine" | "listed", TournamentSummary[]>} The first page of each list. */
  const found = { mine: [], listed: [] };
  let me = "";
  let showsAll = false;
  /** @type {Set<string>} */
  const autoJoinTried = new Set();

  async function readMine() {
    me = await myPlayerId();
    found.mine = (await myApi().playerTournaments(me)).tournaments;
    // Restart auto-joining for a player who closed their tab and has come back.
    const next = found.mine.find((one) => isUnfinished(one) && !autoJoinTried.has(one.id));
    if (!next || isAutoJoining() || signal.aborted) return;
    autoJoinTried.add(next.id);
    startAutoJoin(navigation, next.id);
  }
  async function readListed() {
    if (info.lobby !== false) found.listed = (await publicApi.tournaments()).tournaments;
  }
  // On an error, keep the old list. The lobby already reports an unreachable server.
  const refresh = () => [readMine, readListed].map((read) => read().then(redraw, () => {}));
  refresh();
  every(REFRESH_MS, signal, refresh);

  const isMine = (/** @type {TournamentSummary} */ { id }) =>
    found.mine.some((one) => one.id === id);

  /** @param {TournamentSummary} tournament */
  function rowOf(tournament) {
    const { id, name, state, settings, entrant_count, organiser } = tournament;
    const role = isMine(tournament) && TOURNAMENTS[organiser === me ? "organising" : "entered"];
    const details = [TOURNAMENTS.states[state], TOURNAMENTS.players(entrant_count), role];
    return {
      key: id,
      title: html`<bdi>${name}</bdi>`,
      rules: describeRules(settings.rules),
      status: details.filter(Boolean).join(" · "),
      isUrgent: Boolean(role) && isUnfinished(tournament),
      button: pageLink(LISTS.open, routeTo("tournament", id), {
        classes: "button",
        name: `${LISTS.open}: ${name}`,
      }),
    };
  }

  return () => {
    const all = [...found.mine, ...found.listed.filter((one) => !isMine(one))];
    const sorted = [...all.filter(isUnfinished), ...all.filter((one) => !isUnfinished(one))];
    const shown = showsAll ? sorted : sorted.slice(0, MAX_COLLAPSED_ROWS);
    if (!all.length && isWatchOnly()) return null;
    return html`
      <section
        class="card ${found.mine.some(isUnfinished) ? "has-own" : ""}"
        aria-labelledby="tournaments-title"
      >
        <h2 id="tournaments-title">${TOURNAMENTS.title}</h2>
        ${gameList(shown.map(rowOf))}
        ${all.length > shown.length ? button(TOURNAMENTS.more, () => (showsAll = true)) : null}
        ${isWatchOnly() ? null : pageLink(TOURNAMENTS.organise, "?organise", { classes: "button" })}
      </section>
    `;
  };
}
