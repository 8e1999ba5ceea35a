// The player's card on the tournament screen: entering, their current status, and withdrawing.

import { isCredentialError, nameInText } from "../../../../protocol/js/board/internals.js";
import { RequestError } from "../../../../protocol/js/inarow.js";
import { goToGame } from "../../app/auto-join.js";
import { describeOutcome, gamesOf, playersOf, wouldAnnulGames } from "../../app/entrant.js";
import { myApi, myPlayerId } from "../../app/identity.js";
import { ENTER_ROOM } from "../../app/navigation.js";
import { refreshPublicName } from "../../app/own-profile.js";
import { isWatchOnly } from "../../app/player.js";
import { saveName, savedName, siteUser } from "../../app/storage.js";
import { currentRoom, entryOf, isSwiss, latestGame } from "../../app/tournament.js";
import { formatStart } from "../../text/describe.js";
import { ENTRY } from "../../text/entrant.js";
import { errorMessage } from "../../text/errors.js";
import { MEMBERS_ONLY } from "../../text/general.js";
import { describePoints } from "../../text/tournaments.js";
import { button } from "../../ui/button.js";
import { confirmFirst } from "../../ui/dialog.js";
import { errorNote, nameField } from "../../ui/fields.js";
import { isRunning, once } from "../../ui/once.js";
import { redraw } from "../../ui/redraw.js";
import { html } from "../../vendor/lit-html/lit-html.js";
import { asGuestButton } from "../error.js";
import { pushOfferView } from "../push.js";

/** @import { Standing, Tournament } from "../../../../protocol/js/types.js" */
/** @import { TournamentContext, TournamentData } from "./tournament.js" */
/** @typedef {{title: string, detail?: string}} CardText */

const ENTRY_BUTTON_KEY = "changing entry";

/**
 * Describes the player's situation in the latest round.
 * @param {TournamentData} data
 * @param {Standing} mine
 */
function describeRound({ tournament, me }, mine) {
  const { rounds, settings } = tournament;
  const game = latestGame(tournament, me);
  if (!rounds.length) {
    const detail = settings.starts_at
      ? ENTRY.startsOn(formatStart(settings.starts_at))
      : ENTRY.startsByHand;
    return { title: ENTRY.entered(nameInText(mine.name)), detail };
  }
  if (!game && rounds.at(-1)?.bye === me) {
    const { title, withPoint, withoutPoint } = ENTRY.bye;
    return { title, detail: isSwiss(tournament) ? withPoint : withoutPoint };
  }
  if (!game) return ENTRY.unpaired;
  if (game.points) return describeOutcome(tournament, game, me);
  return ENTRY.due(nameInText(playersOf(tournament, game, me)[1].name));
}

/**
 * Returns further sentences for an entrant's card: their corrected results, and what comes next.
 * @param {TournamentData} data
 */
function notesFor({ tournament, me }) {
  const mine = entryOf(tournament, me);
  if (!mine || !me) return [];
  const { state, rounds, round_count, paused } = tournament;
  const games = gamesOf(tournament, me);
  const isInPlay = state !== "finished" && !mine.withdrawn;
  // For an entrant who is still in play, the card's title already describes the latest round.
  const corrections = games
    .filter(({ game, round }) => game.corrected && !(isInPlay && round === rounds.length))
    .map(({ game, round }) => ENTRY.correction(round, describeOutcome(tournament, game, me).title));
  if (currentRoom(tournament, me)) return corrections;
  if (mine.withdrawn) {
    const isAnnulled = games.some(({ game }) => game.annulled) && wouldAnnulGames(tournament, me);
    return [...corrections, isAnnulled ? ENTRY.resultsAnnulled : ENTRY.resultsStand];
  }
  if (!isInPlay) return corrections;
  // While entries are accepted, a newcomer can still add a round to a small Swiss.
  if (state === "running" && rounds.length >= round_count && !tournament.accepts_entries)
    return [...corrections, ENTRY.noMoreGames];
  return [...corrections, ...(paused ? [ENTRY.paused] : []), ENTRY.keepOpen];
}

/** @type {(tournament: Tournament, me: string) => string} */
function describeCostOfWithdrawing(tournament, me) {
  const { beforeStart, mayReturn, final, annuls, forfeits } = ENTRY.costs;
  if (tournament.state === "open") return beforeStart;
  if (isSwiss(tournament)) return tournament.accepts_entries ? mayReturn : final;
  return wouldAnnulGames(tournament, me) ? annuls : forfeits;
}

/** @param {string} room */
const goToGameButton = (room) =>
  button(ENTRY.go, () => goToGame(room), { key: ENTER_ROOM, classes: "primary" });

/** Creates the card for entering or leaving a tournament. @param {TournamentContext} context */
export function entryCard({ subscription }) {
  let name = savedName();
  /** @type {{text: string, isCredentialError?: boolean} | undefined} */
  let formError;

  /** @type {(data: TournamentData, asksForName: boolean) => Promise<void>} */
  async function submitEntry({ tournament, me }, asksForName) {
    const wanted = entryOf(tournament, me)?.name ?? name.trim();
    formError = undefined;
    if (asksForName && !wanted) return void (formError = { text: ENTRY.unnamed });
    try {
      await myApi().enterTournament(tournament.id, await myPlayerId(), { name: wanted || null });
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      const text = error.why === "name_taken" ? ENTRY.taken : errorMessage(error);
      formError = { text, isCredentialError: isCredentialError(error) };
      return;
    }
    if (asksForName) saveName(wanted);
    refreshPublicName();
    subscription.restart();
  }

  /** @param {TournamentData} data */
  function withdrawPlayer({ tournament, me }) {
    if (!me) return;
    const action = () => myApi().withdrawFromTournament(tournament.id, me);
    const isRelevant = () =>
      subscription.me === me && subscription.tournament?.state === tournament.state;
    const detail = describeCostOfWithdrawing(tournament, me);
    confirmFirst({ ...ENTRY.withdrawing, detail }, action, isRelevant);
  }

  /** @param {TournamentData} data */
  function entryFormView(data) {
    const change = (/** @type {string} */ typed) => {
      name = typed;
      formError = undefined;
      redraw();
    };
    const asksForName = !siteUser()?.name && !entryOf(data.tournament, data.me);
    return html`
      <form
        class="stack"
        novalidate
        @submit=${once(ENTRY_BUTTON_KEY, () => submitEntry(data, asksForName))}
      >
        ${asksForName ? nameField({ value: name, change, error: formError?.text }) : errorNote(formError?.text, "entry")}
        <button class="primary" aria-disabled=${isRunning(ENTRY_BUTTON_KEY)}>
          ${entryOf(data.tournament, data.me) ? ENTRY.again : ENTRY.enter}
        </button>
      </form>
      ${formError?.isCredentialError ? asGuestButton() : null}
    `;
  }

  /**
   * @param {TournamentData} data
   * @returns {[CardText, unknown?] | null} The card's text, and its controls.
   */
  function cardTextAndControls(data) {
    const { tournament, me, isOrganiser } = data;
    const { state, rounds, standings, accepts_entries } = tournament;
    const mine = entryOf(tournament, me);
    const room = currentRoom(tournament, me);
    if (state === "finished" && mine?.status === "absent") return [ENTRY.absent];
    if (state === "finished" && mine && rounds.length)
      return [{ title: ENTRY.placed(mine.rank, standings.length, describePoints(mine.points)) }];
    if (state === "finished") return null;
    if (!mine && !accepts_entries) return isOrganiser ? null : [ENTRY.closed];
    if (!mine && isWatchOnly()) return [MEMBERS_ONLY];
    if (!mine) return [state === "open" ? ENTRY.invited : ENTRY.late, entryFormView(data)];
    if (room) return [describeRound(data, mine), goToGameButton(room)];
    if (mine.status === "removed") return [ENTRY.removed];
    if (mine.status !== "playing")
      return [ENTRY[mine.status], accepts_entries ? entryFormView(data) : null];
    return [
      describeRound(data, mine),
      button(ENTRY.withdraw, () => withdrawPlayer(data), {
        key: ENTRY_BUTTON_KEY,
        classes: "subtle",
      }),
    ];
  }

  return (/** @type {TournamentData} */ data) => {
    const [text, actions] = cardTextAndControls(data) ?? [];
    if (!text) return null;
    const { tournament, me } = data;
    const awaitsRound =
      tournament.state !== "finished" &&
      entryOf(tournament, me)?.status === "playing" &&
      !currentRoom(tournament, me);
    return html`
      <section class="card entry" aria-label=${ENTRY.title}>
        <div aria-live="polite">
          <h2>${text.title}</h2>
          ${text.detail && html`<p class="muted">${text.detail}</p>`}
        </div>
        ${actions} ${notesFor(data).map((note) => html`<p class="muted">${note}</p>`)}
        ${awaitsRound ? pushOfferView("round") : null}
      </section>
    `;
  };
}
