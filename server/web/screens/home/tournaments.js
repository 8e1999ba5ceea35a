// The player's own tournaments and the public ones, and the way to a new one.

import { attend, isAttending } from "../../app/escort.js";
import { mayOnlyWatch, myApi, whoAmI } from "../../app/identity.js";
import { routeTo } from "../../app/routes.js";
import { publicApi } from "../../app/server.js";
import { info } from "../../info.js";
import { describeRules } from "../../text/describe.js";
import { TOURNAMENTS } from "../../text/tournaments.js";
import { LISTS } from "../../text/words.js";
import { button } from "../../ui/button.js";
import { gameList } from "../../ui/game-list.js";
import { pageLink } from "../../ui/link.js";
import { html } from "../../ui/lit.js";
import { every, redraw } from "../../ui/redraw.js";

/** @import { Navigation } from "../../app/navigation.js" */
/** @import { TournamentSummary } from "../../../../protocol/js/types.js" */

const REFRESH_MS = 10_000;
const FIRST_SHOWN = 3;

/** @param {TournamentSummary} tournament */
const isLive = ({ state }) => state !== "finished";

/**
 * @param {Navigation} navigation
 * @param {AbortSignal} signal
 */
export function tournamentList(navigation, signal) {
  /** @type {Record<"mine" | "listed", TournamentSummary[]>} The newest page of each. */
  const found = { mine: [], listed: [] };
  let [me, showsAll] = ["", false];
  /** @type {Set<string>} */
  const tried = new Set();

  async function readMine() {
    me = await whoAmI(signal);
    found.mine = (await myApi().playerTournaments(me)).tournaments;
    // Someone who has closed their tab and come back here has games to be taken to.
    const next = found.mine.find((one) => isLive(one) && !tried.has(one.id));
    if (!next || isAttending() || signal.aborted) return;
    tried.add(next.id);
    attend(navigation, next.id);
  }
  async function readListed() {
    if (info.lobby !== false) found.listed = (await publicApi.tournaments()).tournaments;
  }
  // A list that cannot be read stays as it was. The lobby says when the server is out of reach.
  const refresh = () => [readMine, readListed].map((read) => read().then(redraw, () => {}));
  refresh();
  every(REFRESH_MS, signal, refresh);

  const isMine = (/** @type {TournamentSummary} */ { id }) =>
    found.mine.some((one) => one.id === id);

  /** @param {TournamentSummary} tournament */
  function rowOf(tournament) {
    const { id, name, state, settings, entrant_count, organiser } = tournament;
    const part = isMine(tournament) && TOURNAMENTS[organiser === me ? "organising" : "entered"];
    const facts = [TOURNAMENTS.states[state], TOURNAMENTS.players(entrant_count), part];
    return {
      key: id,
      title: html`<bdi>${name}</bdi>`,
      rules: describeRules(settings.rules),
      status: facts.filter(Boolean).join(" · "),
      isUrgent: Boolean(part) && isLive(tournament),
      button: pageLink(LISTS.open, routeTo("tournament", id), navigation, {
        look: "button",
        name: `${LISTS.open}: ${name}`,
      }),
    };
  }

  return () => {
    const all = [...found.mine, ...found.listed.filter((one) => !isMine(one))];
    const sorted = [...all.filter(isLive), ...all.filter((one) => !isLive(one))];
    const shown = showsAll ? sorted : sorted.slice(0, FIRST_SHOWN);
    if (!all.length && mayOnlyWatch()) return null;
    return html`
      <section
        class="card ${found.mine.some(isLive) ? "pressing" : ""}"
        aria-labelledby="tournaments-title"
      >
        <h2 id="tournaments-title">${TOURNAMENTS.title}</h2>
        ${gameList(shown.map(rowOf))}
        ${all.length > shown.length ? button(TOURNAMENTS.more, () => (showsAll = true)) : null}
        ${mayOnlyWatch() ? null : pageLink(TOURNAMENTS.organise, "?organise", navigation, { look: "button" })}
      </section>
    `;
  };
}
