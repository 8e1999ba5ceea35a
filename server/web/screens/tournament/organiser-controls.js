// The organiser's card, with at most two actions for the moment and a menu of the others.

import { joinSentences } from "../../../../protocol/js/board/internals.js";
import { myApi } from "../../app/identity.js";
import { navigation } from "../../app/navigation.js";
import { routeTo } from "../../app/routes.js";
import { isLastRound } from "../../app/tournament.js";
import { TOURNAMENTS } from "../../text/home.js";
import { CORRECTION, ORGANISER, TOURNAMENT } from "../../text/tournaments.js";
import { button } from "../../ui/button.js";
import { closeButton, confirmFirst, openDialog } from "../../ui/dialog.js";
import { html } from "../../vendor/lit-html/lit-html.js";
import { correctableRounds, openResultDialog } from "./result-dialog.js";
import { openSettingsDialog } from "./settings-dialog.js";

/** @import { Tournament } from "../../../../protocol/js/types.js" */
/** @import { TournamentData } from "./tournament.js" */

/** @param {Tournament} tournament */
const hasRoundsLeft = (tournament) =>
  tournament.state === "open" || (tournament.state === "running" && !isLastRound(tournament));

/** @param {Tournament} tournament */
function describeWhatComesNext(tournament) {
  const { state, paused, settings, entrant_count, round_count } = tournament;
  if (state === "finished") return ORGANISER.finished;
  if (state === "running" && isLastRound(tournament)) return ORGANISER.lastRound;
  if (paused) return ORGANISER.paused[state];
  if (state === "running") return ORGANISER.running;
  if (entrant_count < 2) return ORGANISER.tooFew;
  const ready = ORGANISER.ready(TOURNAMENTS.players(entrant_count), TOURNAMENT.rounds(round_count));
  return settings.starts_at ? joinSentences([ready, ORGANISER.startsByItself]) : ready;
}

/** @param {TournamentData} data */
function startButton({ tournament: { id, entrant_count, settings }, subscription }) {
  const start = () =>
    myApi()
      .startTournament(id)
      .catch((error) => {
        if (error.why !== "tournament_started") throw error;
      });
  const confirmStartingEarly = () =>
    confirmFirst(ORGANISER.startingEarly, start, () => subscription.tournament?.state === "open");
  return button(ORGANISER.start, settings.starts_at ? confirmStartingEarly : start, {
    classes: "primary",
    isDisabled: entrant_count < 2,
  });
}

/** @param {Tournament} tournament */
const pauseButton = ({ id, paused }) =>
  button(
    paused ? ORGANISER.resume : ORGANISER.pause,
    () => myApi().changeTournament(id, { paused: !paused }),
    { key: "pausing", classes: paused ? "primary" : "" },
  );

/** @param {Tournament} tournament */
const nextWeekButton = ({ id }) =>
  button(ORGANISER.nextWeek, () => navigation.go(routeTo("organise", id)));

/** @param {TournamentData} data */
function endButton({ tournament: { id, state }, subscription }) {
  if (state === "finished") return null;
  const confirmEnding = () =>
    confirmFirst(
      ORGANISER.ending[state],
      () => myApi().endTournament(id),
      () => subscription.tournament?.state === state,
    );
  return button(ORGANISER.end[state], confirmEnding, { classes: "danger" });
}

/** @param {TournamentData} data */
function mainButtons(data) {
  const { tournament } = data;
  const { state, paused, settings } = tournament;
  if (state === "open")
    return [
      paused ? null : startButton(data),
      paused || settings.starts_at ? pauseButton(tournament) : null,
    ];
  return [
    hasRoundsLeft(tournament) ? pauseButton(tournament) : nextWeekButton(tournament),
    correctableRounds(tournament).length
      ? button(CORRECTION.title, () => openResultDialog(data))
      : null,
  ];
}

/** @param {TournamentData} data */
function openMenu(data) {
  const latest = () => ({ ...data, tournament: data.subscription.tournament ?? data.tournament });
  openDialog({
    title: ORGANISER.title,
    body: () => [
      button(ORGANISER.settings, () => openSettingsDialog(latest())),
      hasRoundsLeft(latest().tournament) ? nextWeekButton(data.tournament) : null,
      endButton(latest()),
      closeButton(),
    ],
  });
}

/** @param {TournamentData} data */
export function organiserView(data) {
  if (!data.isOrganiser) return null;
  return html`
    <section class="card organiser" aria-labelledby="organiser-title">
      <header class="row">
        <div>
          <h2 id="organiser-title">${ORGANISER.title}</h2>
          <p class="muted" aria-live="polite">${describeWhatComesNext(data.tournament)}</p>
        </div>
        ${button(ORGANISER.more, () => openMenu(data), { classes: "subtle" })}
      </header>
      <div class="buttons">${mainButtons(data)}</div>
    </section>
  `;
}
