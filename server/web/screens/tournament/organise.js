// The form that creates a tournament.

import { RequestError } from "../../../../protocol/js/inarow.js";
import { mayOnlyWatch, myApi } from "../../app/identity.js";
import { kept } from "../../app/memory.js";
import { routeTo } from "../../app/routes.js";
import { info } from "../../info.js";
import { explain } from "../../text/errors.js";
import { ORGANISING, SYSTEMS } from "../../text/tournaments.js";
import { GAMES, MEMBERS_ONLY, NEW_GAME } from "../../text/words.js";
import { checkField, inputField, selectField } from "../../ui/fields.js";
import { html } from "../../ui/lit.js";
import { masthead } from "../../ui/masthead.js";
import { isRunning, once } from "../../ui/once.js";
import { redraw } from "../../ui/redraw.js";
import { deadEndScreen } from "../dead-end.js";
import { CLOCKS, CLOCK_RANGES, clockMistake, clockOf } from "../home/draft.js";

/** @import { PairingSystem, Preset, TournamentRequest } from "../../../../protocol/js/types.js" */
/** @import { Mistake } from "../home/draft.js" */

const BLANK = {
  title: "",
  game: /** @type {Preset} */ ("gomoku"),
  clock: "5+3",
  minutes: "10",
  seconds: "5",
  system: /** @type {PairingSystem} */ ("swiss"),
  rounds: "5",
  games: "1",
  /** In seconds, as `pause` is. */
  wait: "120",
  pause: "20",
  isRated: false,
  isPublic: false,
};
const MAX_NAME = 64;
/** @type {[number, string][]} */
const ROUNDS = Array.from({ length: 20 }, (_, index) => [index + 1, `${index + 1}`]);

/** @type {(all: number[]) => [number, string][]} */
const waits = (all) =>
  all.map((seconds) => [seconds, seconds < 60 ? `${seconds} s` : `${seconds / 60} min`]);

/**
 * There is no limit on a first turn: missing that calls a game off, and the opponent would get no point.
 * @param {typeof BLANK} draft
 * @returns {TournamentRequest}
 */
const requestOf = (draft) => ({
  name: draft.title.trim(),
  system: draft.system,
  rounds: draft.system === "swiss" ? Number(draft.rounds) : null,
  rules: { preset: draft.game, clock: clockOf(draft.clock, draft), rated: draft.isRated },
  games_per_pairing: Number(draft.games),
  start_within_ms: Number(draft.wait) * 1000,
  break_ms: Number(draft.pause) * 1000,
  public: draft.isPublic && info.lobby !== false,
});

/** @type {import("../../app/navigation.js").Screens["organise"]} */
export function organiseScreen(navigation, signal) {
  const { values: draft, change: keep } = kept("tournament draft", BLANK);
  /** @type {Mistake | undefined} */
  let mistake;

  async function create() {
    mistake = draft.title.trim()
      ? clockMistake(draft)
      : { field: "title", text: ORGANISING.unnamed };
    try {
      if (!mistake) {
        const { id } = await myApi().createTournament(requestOf(draft));
        keep({ title: "" });
        return signal.aborted || navigation.go(routeTo("tournament", id), "replaceState");
      }
    } catch (error) {
      if (!(error instanceof RequestError && error.field === "name")) throw error;
      mistake = { field: "title", text: explain(error) };
    }
    /** @type {HTMLElement | null} */ (document.querySelector(`[name=${mistake.field}]`))?.focus();
  }

  /** @template {keyof typeof BLANK} Name @param {Name} name */
  const field = (name) => ({
    name,
    label: ORGANISING.fields[name],
    value: draft[name],
    change: (/** @type {unknown} */ value) => {
      keep({ [name]: value });
      mistake = undefined;
      redraw();
    },
    mistake: mistake?.field === name ? mistake.text : undefined,
  });

  /** @type {() => [string, string][]} */
  const games = () =>
    Object.entries(GAMES).flatMap(([game, { name }]) =>
      info.presets?.[game] ? [[game, name]] : [],
    );
  const otherClock = () =>
    /** @type {const} */ (["minutes", "seconds"]).map((name) =>
      inputField(field(name), { range: CLOCK_RANGES[name], step: "any" }),
    );

  const formView = () => html`
    ${masthead(navigation)}
    <main class="narrow" tabindex="-1" data-takes-focus>
      <div>
        <h1>${ORGANISING.title}</h1>
        <p class="muted">${ORGANISING.intro}</p>
      </div>
      <form class="card organise" novalidate @submit=${once(ORGANISING.create, create)}>
        <div class="fields">
          ${inputField({ ...field("title"), look: "whole" }, { maxLength: MAX_NAME, placeholder: ORGANISING.example })}
          ${selectField(field("game"), games())}
          ${selectField(field("clock"), [...CLOCKS, ["other", NEW_GAME.other]])}
          ${draft.clock === "other" ? otherClock() : null}
          ${selectField(field("system"), Object.entries(SYSTEMS))}
          ${draft.system === "swiss" ? selectField(field("rounds"), ROUNDS) : html`<span></span>`}
          <p class="muted whole">${ORGANISING.systems[draft.system]}</p>
          ${selectField({ ...field("games"), look: "whole" }, Object.entries(ORGANISING.games))}
          ${selectField(field("wait"), waits([30, 60, 120, 300, 600]))}
          ${selectField(field("pause"), waits([5, 20, 60, 300, 900]))}
        </div>
        <div>
          ${checkField(field("isRated"))}
          ${info.lobby === false ? null : checkField(field("isPublic"))}
        </div>
        <button class="primary" aria-disabled=${isRunning(ORGANISING.create)}>
          ${ORGANISING.create}
        </button>
      </form>
    </main>
  `;

  return {
    title: () => ORGANISING.title,
    view: () => (mayOnlyWatch() ? deadEndScreen(navigation, MEMBERS_ONLY).view() : formView()),
  };
}
