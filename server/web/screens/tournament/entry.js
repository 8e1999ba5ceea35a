// The player's own part in a tournament: entering, what comes next for them, and withdrawing.

import { blamesCredential, isolated } from "../../../../protocol/js/board/internals.js";
import { RequestError } from "../../../../protocol/js/inarow.js";
import { mayOnlyWatch, myApi, whoAmI } from "../../app/identity.js";
import { saveName, savedName, siteUser } from "../../app/memory.js";
import { ENTERING } from "../../app/navigation.js";
import { publicApi } from "../../app/server.js";
import { dueRoom, entryOf, isSwiss, latestGame, takesEntries } from "../../app/tournament.js";
import { explain } from "../../text/errors.js";
import { ENTRY } from "../../text/tournaments.js";
import { MEMBERS_ONLY } from "../../text/words.js";
import { button } from "../../ui/button.js";
import { confirmFirst } from "../../ui/dialog.js";
import { mistakeNote, nameField } from "../../ui/fields.js";
import { html } from "../../ui/lit.js";
import { toast } from "../../ui/notices.js";
import { isRunning, once } from "../../ui/once.js";
import { redraw } from "../../ui/redraw.js";
import { asGuestButton } from "../dead-end.js";

/** @import { Standing, Tournament } from "../../../../protocol/js/types.js" */
/** @import { Moment, Setting } from "./context.js" */
/** @typedef {{title: string, detail?: string}} Words */

const CHANGING = "changing entry";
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
 * What the latest round holds for an entrant.
 * @param {Moment} moment
 * @param {Standing} mine
 * @returns {Words}
 */
function prospectOf({ tournament, me, nameOf }, mine) {
  const { rounds, round_count } = tournament;
  const game = latestGame(tournament, me);
  if (!rounds.length) return ENTRY.entered(isolated(mine.name));
  if (!game) return rounds.at(-1)?.bye === me ? ENTRY.bye(isSwiss(tournament)) : ENTRY.unpaired;
  const own = game.players.indexOf(me);
  const other = isolated(nameOf(game.players[1 - own]));
  if (!game.points) return ENTRY.due(other);
  if (!game.room) return ENTRY.walkover(other);
  return ENTRY.played(other, game.points[own], game.points[1 - own], rounds.length >= round_count);
}

/** @param {Setting} setting */
export function entry({ navigation, signal, followed }) {
  let name = savedName();
  /** @type {{text: string, isOfSignIn?: boolean} | undefined} */
  let mistake;
  /** @type {"left" | "absent" | "out" | undefined} Why the player is out, as far as is known. */
  let exit;
  /** @type {Standing | undefined} */
  let before;

  followed.listen(() => {
    const { tournament, me } = followed;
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

  /** @param {Moment} moment */
  async function enter({ tournament, me }) {
    const wanted = entryOf(tournament, me)?.name ?? name.trim();
    const isTaken = tournament.standings.some((at) => at.name === wanted && at.player !== me);
    const isAsked = !siteUser()?.name && !entryOf(tournament, me);
    mistake = undefined;
    if (isAsked && (!wanted || isTaken))
      return void (mistake = { text: ENTRY[wanted ? "taken" : "unnamed"] });
    try {
      await myApi().enterTournament(tournament.id, await whoAmI(signal), { name: wanted || null });
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      return void (mistake = { text: explain(error), isOfSignIn: blamesCredential(error) });
    }
    if (isAsked) saveName(wanted);
    exit = undefined;
    followed.restart();
  }

  /** @param {Moment} moment */
  function withdraw({ tournament, me }) {
    const act = async () => {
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
    if (tournament.state === "open") return act();
    const applies = () => followed.me === me && followed.tournament?.state === "running";
    confirmFirst(ENTRY.withdrawing(isSwiss(tournament)), act, applies);
  }

  /** @param {Moment} moment */
  function formView(moment) {
    const change = (/** @type {string} */ typed) => {
      [name, mistake] = [typed, undefined];
      redraw();
    };
    const isAsked = !siteUser()?.name && !entryOf(moment.tournament, moment.me);
    return html`
      <form novalidate @submit=${once(CHANGING, () => enter(moment))}>
        ${isAsked ? nameField({ value: name, change, mistake: mistake?.text }) : mistakeNote(mistake?.text, "entry")}
        <button class="primary" aria-disabled=${isRunning(CHANGING)}>
          ${entryOf(moment.tournament, moment.me) ? ENTRY.again : ENTRY.enter}
        </button>
      </form>
      ${mistake?.isOfSignIn ? asGuestButton(navigation) : null}
    `;
  }

  /**
   * @param {Moment} moment
   * @returns {[Words, unknown?] | null} What to say, and what can be done.
   */
  function content(moment) {
    const { tournament, me, isOrganiser } = moment;
    const { state, rounds, round_count, standings } = tournament;
    const [mine, room] = [entryOf(tournament, me), dueRoom(tournament, me)];
    const mayEnter = takesEntries(tournament) && (state === "open" || rounds.length < round_count);
    if (state === "finished" && exit === "absent") return [ENTRY.absent];
    if (state === "finished")
      return mine && rounds.length
        ? [ENTRY.placed(mine.rank, standings.length, mine.points)]
        : null;
    if (!mine && !mayEnter) return isOrganiser ? null : [ENTRY.closed];
    if (!mine && mayOnlyWatch()) return [MEMBERS_ONLY];
    if (!mine) return [state === "open" ? ENTRY.invited : ENTRY.late, formView(moment)];
    if (room) {
      const go = () => navigation.visit(room);
      return [prospectOf(moment, mine), button(ENTRY.go, go, { key: ENTERING, look: "primary" })];
    }
    if (mine.withdrawn) return [ENTRY[exit ?? "out"], mayEnter ? formView(moment) : null];
    return [
      prospectOf(moment, mine),
      button(ENTRY.withdraw, () => withdraw(moment), { key: CHANGING, look: "quiet" }),
    ];
  }

  return (/** @type {Moment} */ moment) => {
    const [words, actions] = content(moment) ?? [];
    if (!words) return null;
    return html`
      <section class="card entry" aria-label=${ENTRY.title}>
        <div aria-live="polite">
          <h2>${words.title}</h2>
          ${words.detail && html`<p class="muted">${words.detail}</p>`}
        </div>
        ${actions}
      </section>
    `;
  };
}
