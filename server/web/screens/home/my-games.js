// The lists of the player's own rooms: those that need the player now, and the others.

import { formatWait, isCredentialError } from "../../../../protocol/js/board/internals.js";
import { acceptChallenge, declineChallenge } from "../../app/joining.js";
import { live } from "../../app/live.js";
import { ENTER_ROOM } from "../../app/navigation.js";
import { visitRoom } from "../../app/rooms.js";
import { savedName } from "../../app/storage.js";
import { msUntil } from "../../info.js";
import { CHALLENGE } from "../../text/challenges.js";
import { errorMessage } from "../../text/errors.js";
import { ERROR_SCREENS, LISTS } from "../../text/general.js";
import { HOME } from "../../text/home.js";
import { button } from "../../ui/button.js";
import { shortList } from "../../ui/game-list.js";
import { iconButton } from "../../ui/icons.js";
import { titledCard } from "../../ui/page.js";
import { every, redraw } from "../../ui/redraw.js";
import { html } from "../../vendor/lit-html/lit-html.js";
import { asGuestButton } from "../error.js";
import { peopleView, titleOf } from "../player-name.js";
import { dropGame } from "./drop-game.js";
import { myRooms } from "./my-rooms.js";

/** @import { MyRoom } from "./room-needs.js" */
/** @import { ListRow } from "../../ui/game-list.js" */

/** @type {MyRoom["needs"][]} In the order shown. */
const NEEDS = ["presence", "move", "answer", "look"];
const MAX_OTHER_GAMES = 10;
const COUNTDOWN_REDRAW_MS = 1000;

/** @param {MyRoom} room */
const isUrgent = ({ needs }) => Boolean(needs);

/**
 * Picks the first row of each kind, and then others in order, so that many turns cannot hide a challenge.
 * @type {(rows: (ListRow & {kind?: string})[], limit: number) => ListRow[]}
 */
function firstOfEachKind(rows, limit) {
  const firsts = rows.filter(({ kind }, index) => kind !== rows[index - 1]?.kind);
  const picked = [...new Set([...firsts, ...rows])].slice(0, limit);
  return rows.filter((row) => picked.includes(row));
}

/** Creates both lists, and returns the functions that render them. @param {AbortSignal} signal */
export function myGames(signal) {
  const rooms = myRooms(signal);
  const urgentListView = shortList(HOME.urgent, firstOfEachKind);
  const otherListView = shortList(HOME.mine, undefined, MAX_OTHER_GAMES);
  every(COUNTDOWN_REDRAW_MS, signal, () => rooms.all().some((room) => room.turnEndsAt) && redraw());

  /** @param {string} room */
  async function accept(room) {
    if (!(await acceptChallenge({ room, name: savedName() }))) rooms.hide(room);
  }

  /** @param {string} room */
  async function decline(room) {
    await declineChallenge(room);
    rooms.hide(room);
  }

  /** @param {MyRoom} mine */
  function buttonsOf(mine) {
    const { room, needs } = mine;
    const classes = isUrgent(mine) ? "primary" : "";
    const named = (/** @type {string} */ label) => `${label}: ${titleOf(mine)}`;
    /** @type {(label: string, action: () => unknown) => unknown} */
    const enterButton = (label, action) =>
      button(label, action, { key: ENTER_ROOM, name: named(label), classes });
    if (needs === "answer")
      return [
        button(CHALLENGE.decline, () => decline(room), { name: named(CHALLENGE.decline) }),
        enterButton(CHALLENGE.accept, () => accept(room)),
      ];
    const drop = () => dropGame(mine, () => rooms.hide(room));
    const isAwaited = needs === "presence" || needs === "move";
    return [
      isAwaited ? null : iconButton("close", named(HOME.remove), drop),
      enterButton(LISTS.open, () => visitRoom(room, { takesOver: isAwaited })),
    ];
  }

  /** @param {MyRoom} mine */
  function rowOf(mine) {
    const { room, rules, others, needs, status, turnEndsAt } = mine;
    const left = turnEndsAt && HOME.timeLeft(formatWait(Math.max(0, msUntil(turnEndsAt))));
    return {
      key: room,
      kind: needs,
      title: others.length ? peopleView(others) : HOME.alone,
      rules,
      status: left ? `${status} · ${left}` : status,
      isUrgent: isUrgent(mine),
      button: html`<span class="actions row">${buttonsOf(mine)}</span>`,
    };
  }

  function refusalView() {
    const { refusal } = live;
    if (!refusal) return null;
    if (!isCredentialError(refusal)) return html`<p class="hint">${errorMessage(refusal)}</p>`;
    return [
      html`<p class="hint">${errorMessage(refusal)} ${ERROR_SCREENS.signedOut.detail}</p>`,
      asGuestButton(),
    ];
  }

  return {
    isNeeded: () => rooms.all().some(isUrgent),
    urgentView() {
      const all = rooms.all();
      const rows = NEEDS.flatMap((needs) => all.filter((room) => room.needs === needs));
      return rows.length
        ? titledCard(HOME.urgent, urgentListView(rows.map(rowOf)), "needs-you")
        : null;
    },
    othersView() {
      const rows = rooms.all().filter((room) => !isUrgent(room));
      if (!rows.length && !live.refusal) return null;
      return titledCard(HOME.mine, [refusalView(), otherListView(rows.map(rowOf))]);
    },
  };
}
