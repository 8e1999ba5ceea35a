// The player's card on the tournament screen: entering, their current status, and withdrawing.

import { bidiIsolate, isCredentialError } from "../../../../protocol/js/board/internals.js";
import { RequestError } from "../../../../protocol/js/inarow.js";
import { isWatchOnly, myApi, myPlayerId } from "../../app/identity.js";
import { ENTER_ROOM, navigation } from "../../app/navigation.js";
import { saveName, savedName, siteUser } from "../../app/storage.js";
import { acceptsEntries, currentRoom, entryOf, isSwiss, latestGame } from "../../app/tournament.js";
import { errorMessage } from "../../text/errors.js";
import { MEMBERS_ONLY } from "../../text/general.js";
import { ENTRY } from "../../text/entrant.js";
import { button } from "../../ui/button.js";
import { confirmFirst } from "../../ui/dialog.js";
import { errorNote, nameField } from "../../ui/fields.js";
import { html } from "../../ui/lit.js";
import { toast } from "../../ui/notices.js";
import { isRunning, once } from "../../ui/once.js";
import { redraw } from "../../ui/redraw.js";
import { asGuestButton } from "../error.js";

/** @import { Standing } from "../../../../protocol/js/types.js" */
/** @import { TournamentContext, TournamentData } from "./tournament.js" */
/** @typedef {{title: string, detail?: string}} CardText */

const ENTRY_BUTTON_KEY = "changing entry";

/**
 * Describes the player's situation in the latest round.
 * @param {TournamentData} data
 * @param {Standing} mine
 */
function describeRound({ tournament, me, nameOf }, mine) {
  const { rounds, round_count } = tournament;
  const game = latestGame(tournament, me);
  if (!rounds.length) return ENTRY.entered(bidiIsolate(mine.name));
  if (!game) return rounds.at(-1)?.bye === me ? ENTRY.bye(isSwiss(tournament)) : ENTRY.unpaired;
  const own = game.players.indexOf(me);
  const other = bidiIsolate(nameOf(game.players[1 - own]));
  if (!game.points) return ENTRY.due(other);
  if (!game.room) return ENTRY.walkover(other);
  return ENTRY.played(other, game.points[own], game.points[1 - own], rounds.length >= round_count);
}

/** @param {string} room */
const goToGameButton = (room) =>
  button(ENTRY.go, () => navigation.visit(room), { key: ENTER_ROOM, classes: "primary" });

/** Creates the card for entering or leaving a tournament. @param {TournamentContext} context */
export function entryCard({ signal, subscription }) {
  let name = savedName();
  /** @type {{text: string, isCredentialError?: boolean} | undefined} */
  let formError;
  /** @type {string | null} The player's id, if the player was in the standings at the previous update. */
  let entered = null;
  let hasAskedToWithdraw = false;

  // Tell a player who is removed before the tournament starts, because their row simply disappears.
  subscription.listen(() => {
    const { tournament, me } = subscription;
    if (!tournament || !me) return;
    const isListed = Boolean(entryOf(tournament, me));
    if (!isListed && entered === me && !hasAskedToWithdraw) toast(ENTRY.dropped);
    entered = isListed ? me : null;
  }, signal);

  /** @type {(data: TournamentData, asksForName: boolean) => Promise<void>} */
  async function submitEntry({ tournament, me }, asksForName) {
    const wanted = entryOf(tournament, me)?.name ?? name.trim();
    const isTaken = tournament.standings.some((at) => at.name === wanted && at.player !== me);
    formError = undefined;
    if (asksForName && (!wanted || isTaken))
      return void (formError = { text: ENTRY[wanted ? "taken" : "unnamed"] });
    try {
      await myApi().enterTournament(tournament.id, await myPlayerId(), { name: wanted || null });
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      formError = { text: errorMessage(error), isCredentialError: isCredentialError(error) };
      return;
    }
    if (asksForName) saveName(wanted);
    hasAskedToWithdraw = false;
    subscription.restart();
  }

  /** @param {TournamentData} data */
  function withdrawPlayer({ tournament, me }) {
    const action = () => {
      hasAskedToWithdraw = true;
      return myApi().withdrawFromTournament(tournament.id, me ?? "");
    };
    if (tournament.state === "open") return action();
    const isRelevant = () => subscription.me === me && subscription.tournament?.state === "running";
    confirmFirst(ENTRY.withdrawing(isSwiss(tournament)), action, isRelevant);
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
    const { state, rounds, round_count, standings } = tournament;
    const mine = entryOf(tournament, me);
    const room = currentRoom(tournament, me);
    const mayEnter =
      acceptsEntries(tournament) && (state === "open" || rounds.length < round_count);
    if (state === "finished" && mine?.status === "absent") return [ENTRY.absent];
    if (state === "finished" && mine && rounds.length)
      return [ENTRY.placed(mine.rank, standings.length, mine.points)];
    if (state === "finished") return null;
    if (!mine && !mayEnter) return isOrganiser ? null : [ENTRY.closed];
    if (!mine && isWatchOnly()) return [MEMBERS_ONLY];
    if (!mine) return [state === "open" ? ENTRY.invited : ENTRY.late, entryFormView(data)];
    if (room) return [describeRound(data, mine), goToGameButton(room)];
    if (mine.status === "removed") return [ENTRY.removed];
    if (mine.status !== "playing")
      return [ENTRY[mine.status], mayEnter ? entryFormView(data) : null];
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
    return html`
      <section class="card entry" aria-label=${ENTRY.title}>
        <div aria-live="polite">
          <h2>${text.title}</h2>
          ${text.detail && html`<p class="muted">${text.detail}</p>`}
        </div>
        ${actions}
      </section>
    `;
  };
}
