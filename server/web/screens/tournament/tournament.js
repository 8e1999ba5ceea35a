// The tournament screen: how it stands, the player's part in it, and its rounds.

import { BOARD, isolated } from "../../../../protocol/js/board/internals.js";
import { attendIfEntered, stopAttending } from "../../app/escort.js";
import { follow } from "../../app/following.js";
import { routeTo } from "../../app/routes.js";
import { clockFace, describeTournament } from "../../text/describe.js";
import { explain } from "../../text/errors.js";
import { ROUND, SHARING, TOURNAMENT } from "../../text/tournaments.js";
import { PAGE } from "../../text/words.js";
import { pageLink } from "../../ui/link.js";
import { html } from "../../ui/lit.js";
import { masthead } from "../../ui/masthead.js";
import { banner } from "../../ui/notices.js";
import { every, redraw } from "../../ui/redraw.js";
import { deadEndScreen } from "../dead-end.js";
import { entry } from "./entry.js";
import { organiserView } from "./organiser.js";
import { round } from "./round.js";
import { posterView, sharingView } from "./sharing.js";
import { standings } from "./standings.js";

/** @import { Tournament } from "../../../../protocol/js/types.js" */
/** @import { Moment, Setting } from "./context.js" */

const TICK_MS = 250;

/**
 * @param {Tournament} tournament
 * @param {number} nextRoundDue
 */
function stageOf({ state, standings, rounds, round_count }, nextRoundDue) {
  if (state === "open") return TOURNAMENT.open;
  if (state === "finished") {
    const winners = standings.filter(({ rank, points }) => rank === 1 && points);
    const names = winners.map(({ name }) => isolated(name));
    return names.length ? TOURNAMENT.won(names) : TOURNAMENT.calledOff;
  }
  const isBetween = rounds.at(-1)?.games.every(({ points }) => points) ?? true;
  if (!isBetween) return TOURNAMENT.round(rounds.length, round_count);
  const seconds = Math.ceil((nextRoundDue - performance.now()) / 1000);
  if (seconds <= 0) return TOURNAMENT.pairing(rounds.length + 1);
  const wait = seconds < 60 ? `${seconds} s` : clockFace(seconds * 1000);
  return TOURNAMENT.nextIn(rounds.length + 1, wait);
}

/** @type {import("../../app/navigation.js").Screens["tournament"]} */
export function tournamentScreen(navigation, signal, id) {
  const isProjected = new URLSearchParams(location.search).has("projector");
  // An organiser who plays does so on another screen.
  if (isProjected) stopAttending();
  const followed = follow(id, signal, () => {
    banner(followed.isStale ? BOARD.reconnecting : "");
    if (!isProjected) attendIfEntered(navigation, followed);
  });
  /** @type {Setting} */
  const setting = { navigation, signal, followed, isProjected };
  const entryView = entry(setting);
  const standingsView = standings(setting);
  const roundView = round(setting);
  every(TICK_MS, signal, () => (isProjected || followed.tournament?.next_round_at) && redraw());

  /** @type {(tournament: Tournament) => Moment} */
  function momentOf(tournament) {
    const me = isProjected ? null : followed.me;
    const names = new Map(tournament.standings.map(({ player, name }) => [player, name]));
    return {
      ...setting,
      tournament,
      me,
      isOrganiser: me !== null && tournament.organiser === me,
      nameOf: (player) => names.get(player) ?? ROUND.erased,
    };
  }

  /** @param {Moment} moment */
  function mainView(moment) {
    const { tournament } = moment;
    const stage = tournament.rounds.length ? "paired" : "unpaired";
    return html`
      <main
        class="tournament ${stage} ${isProjected ? "projector" : ""}"
        tabindex="-1"
        data-takes-focus
      >
        <header>
          <div>
            <h1><bdi>${tournament.name}</bdi></h1>
            <p class="muted">${describeTournament(tournament)}</p>
          </div>
          <p class="stage ${tournament.state}">${stageOf(tournament, followed.nextRoundDue)}</p>
        </header>
        <div class="column">${isProjected ? null : entryView(moment)}${standingsView(moment)}</div>
        <div class="column">
          ${roundView(moment)}${organiserView(moment)}
          ${isProjected ? posterView(moment) : sharingView(moment)}
        </div>
      </main>
    `;
  }

  function refusalWords() {
    const { refusal } = followed;
    if (!refusal || refusal.code === "not_found") return refusal && TOURNAMENT.missing;
    return { title: TOURNAMENT.failed, detail: explain(refusal), retry: PAGE.retry };
  }

  const wayBack = () =>
    pageLink(SHARING.leaveProjector, routeTo("tournament", id), navigation, { look: "button" });

  return {
    title() {
      const { tournament } = followed;
      const own = tournament
        ? `${stageOf(tournament, followed.nextRoundDue)} · ${isolated(tournament.name)}`
        : "";
      return refusalWords()?.title ?? own;
    },
    view() {
      const [refusal, { tournament }] = [refusalWords(), followed];
      if (refusal) return deadEndScreen(navigation, refusal).view();
      return html`${masthead(navigation, isProjected ? wayBack() : null)}
      ${tournament && mainView(momentOf(tournament))}`;
    },
  };
}
