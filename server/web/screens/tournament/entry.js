// The player's card on the tournament screen: entering, their current status, and withdrawing.

import { bidiIsolate, isCredentialError } from "../../../../protocol/js/board/internals.js";
import { RequestError } from "../../../../protocol/js/inarow.js";
import { isWatchOnly, myApi, myPlayerId } from "../../app/identity.js";
import { ENTER_ROOM } from "../../app/navigation.js";
import { publicApi } from "../../app/server.js";
import { saveName, savedName, siteUser } from "../../app/storage.js";
import { acceptsEntries, currentRoom, entryOf, isSwiss, latestGame } from "../../app/tournament.js";
import { errorMessage } from "../../text/errors.js";
import { MEMBERS_ONLY } from "../../text/general.js";
import { ENTRY } from "../../text/tournaments.js";
import { button } from "../../ui/button.js";
import { confirmFirst } from "../../ui/dialog.js";
import { errorNote, nameField } from "../../ui/fields.js";
import { html } from "../../ui/lit.js";
import { toast } from "../../ui/notices.js";
import { isRunning, once } from "../../ui/once.js";
import { redraw } from "../../ui/redraw.js";
import { asGuestButton } from "../error.js";

/** @import { Standing, Tournament } from "../../../../protocol/js/types.js" */
/** @import { TournamentData, TournamentContext } from "./context.js" */
/** @typedef {{title: string, detail?: string}} CardText */

const CHANGE_ENTRY = "changing entry";
const ABSENCES_ALLOWED = 2;

/**
 * The standings do not say why someone is out, but the records of their last games do.
 * @param {Tournament} tournament
 * @param {string} me
 */
async function wasAbsent({ rounds }, me) {
  const mine = rounds.flatMap(({ games }) => games.filter(({ players }) => players.includes(me)));
  const ids = mine.flatMap(({ game_id, points }) => (points && game_id) ?? []);
  if (ids.length < ABSENCES_ALLOWED) return false;
  const api = publicApi;
  const records = await Promise.all(ids.slice(-ABSENCES_ALLOWED).map((id) => api.game(id)));
  return records.every(({ players }) =>
    players.some(({ player, retired }) => player === me && retired === "abandoned"),
  );
}

/**
 * Describes the player's situation in the latest round.
 * @param {TournamentData} data
 * @param {Standing} mine
 * @returns {CardText}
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

/** @param {TournamentContext} context */
export function entry({ navigation, signal, subscription }) {
  let name = savedName();
  /** @type {{text: string, isCredentialError?: boolean} | undefined} */
  let formError;
  /** @type {"left" | "absent" | "out" | undefined} Why the player is out, as far as is known. */
  let exit;
  /** @type {Standing | undefined} */
  let before;

  subscription.listen(() => {
    const { tournament, me } = subscription;
    if (!tournament || !me) return;
    const mine = entryOf(tournament, me);
    if (!mine && before?.player === me && exit !== "left") toast(ENTRY.dropped);
    if (before && (before.player !== me || (before.withdrawn && !mine?.withdrawn)))
      exit = undefined;
    before = mine;
    if (!mine?.withdrawn || exit) return;
    exit = "out";
    wasAbsent(tournament, me)
      .then((was) => was && exit && (exit = "absent"))
      .then(redraw, () => {});
  }, signal);

  /** @param {TournamentData} data */
  async function enter({ tournament, me }) {
    const wanted = entryOf(tournament, me)?.name ?? name.trim();
    const isTaken = tournament.standings.some((at) => at.name === wanted && at.player !== me);
    const asksForName = !siteUser()?.name && !entryOf(tournament, me);
    formError = undefined;
    if (asksForName && (!wanted || isTaken))
      return void (formError = { text: ENTRY[wanted ? "taken" : "unnamed"] });
    try {
      await myApi().enterTournament(tournament.id, await myPlayerId(signal), {
        name: wanted || null,
      });
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      return void (formError = {
        text: errorMessage(error),
        isCredentialError: isCredentialError(error),
      });
    }
    if (asksForName) saveName(wanted);
    exit = undefined;
    subscription.restart();
  }

  /** @param {TournamentData} data */
  function withdraw({ tournament, me }) {
    const action = async () => {
      const former = exit;
      // The change can be heard of before the answer comes.
      exit = "left";
      try {
        await myApi().withdrawFromTournament(tournament.id, me ?? "");
      } catch (error) {
        exit = former;
        throw error;
      }
    };
    if (tournament.state === "open") return action();
    const isRelevant = () => subscription.me === me && subscription.tournament?.state === "running";
    confirmFirst(ENTRY.withdrawing(isSwiss(tournament)), action, isRelevant);
  }

  /** @param {TournamentData} data */
  function formView(data) {
    const change = (/** @type {string} */ typed) => {
      name = typed;
      formError = undefined;
      redraw();
    };
    const asksForName = !siteUser()?.name && !entryOf(data.tournament, data.me);
    return html`
      <form novalidate @submit=${once(CHANGE_ENTRY, () => enter(data))}>
        ${asksForName ? nameField({ value: name, change, error: formError?.text }) : errorNote(formError?.text, "entry")}
        <button class="primary" aria-disabled=${isRunning(CHANGE_ENTRY)}>
          ${entryOf(data.tournament, data.me) ? ENTRY.again : ENTRY.enter}
        </button>
      </form>
      ${formError?.isCredentialError ? asGuestButton(navigation) : null}
    `;
  }

  /**
   * @param {TournamentData} data
   * @returns {[CardText, unknown?] | null} The card's text, and its controls.
   */
  function content(data) {
    const { tournament, me, isOrganiser } = data;
    const { state, rounds, round_count, standings } = tournament;
    const mine = entryOf(tournament, me);
    const room = currentRoom(tournament, me);
    const mayEnter =
      acceptsEntries(tournament) && (state === "open" || rounds.length < round_count);
    if (state === "finished" && exit === "absent") return [ENTRY.absent];
    if (state === "finished")
      return mine && rounds.length
        ? [ENTRY.placed(mine.rank, standings.length, mine.points)]
        : null;
    if (!mine && !mayEnter) return isOrganiser ? null : [ENTRY.closed];
    if (!mine && isWatchOnly()) return [MEMBERS_ONLY];
    if (!mine) return [state === "open" ? ENTRY.invited : ENTRY.late, formView(data)];
    if (room) {
      const go = () => navigation.visit(room);
      return [
        describeRound(data, mine),
        button(ENTRY.go, go, { key: ENTER_ROOM, classes: "primary" }),
      ];
    }
    if (mine.withdrawn) return [ENTRY[exit ?? "out"], mayEnter ? formView(data) : null];
    return [
      describeRound(data, mine),
      button(ENTRY.withdraw, () => withdraw(data), { key: CHANGE_ENTRY, classes: "subtle" }),
    ];
  }

  return (/** @type {TournamentData} */ data) => {
    const [text, actions] = content(data) ?? [];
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
