// The card shown over the board for inviting players, joining, or waiting for the start.

import {
  CONTROLS,
  formatCountdown,
  hasOpenSeat,
  isSlow,
  seatName,
  seatOf,
} from "../../../../protocol/js/board/internals.js";
import { RequestError } from "../../../../protocol/js/inarow.js";
import { ENTER_ROOM } from "../../app/navigation.js";
import { isWatchOnly } from "../../app/player.js";
import { insteadOfSearch } from "../../app/quick-match.js";
import { enterRoom } from "../../app/rooms.js";
import { saveName, savedName, seatsIn, siteUser } from "../../app/storage.js";
import { isStillHeld } from "../../app/turns.js";
import { join, resume } from "../../app/visit.js";
import { info } from "../../info.js";
import { describeRules } from "../../text/describe.js";
import { TOURNAMENT_ROOM } from "../../text/entrant.js";
import { MEMBERS_ONLY, PAGE } from "../../text/general.js";
import { INVITE, JOIN_CARD, ROOM } from "../../text/room.js";
import { button } from "../../ui/button.js";
import { nameField, selectField } from "../../ui/fields.js";
import { icon } from "../../ui/icons.js";
import { clickGuard, isRunning, once } from "../../ui/once.js";
import { qrPicture } from "../../ui/picture.js";
import { linkField, loopbackHint, qrButton, shareButton } from "../../ui/sharing.js";
import { html } from "../../vendor/lit-html/lit-html.js";
import { challengeCard } from "./challenge.js";
import { removableSeatsView } from "./remove-player.js";
import { explainRules, rulesView } from "./rules.js";

/** @import { BotLevel } from "../../../../protocol/js/types.js" */
/** @import { RoomContext } from "./room.js" */

/**
 * The invitation: a link, a QR code, the room's code, and a button to add the computer.
 * @param {RoomContext} room
 */
function invitation({ client, state, code }) {
  /** @type {BotLevel} */
  let level = "medium";
  const inviteUrl = () => new URL(`?room=${code()}`, location.href).href;
  const message = () => ({ text: INVITE.shared(describeRules(state.rules)), url: inviteUrl() });
  const levelField = () => ({
    name: "level",
    label: INVITE.level,
    classes: "hidden-label",
    value: level,
    change: (/** @type {BotLevel} */ chosen) => (level = chosen),
  });

  const addBotControlsView = () => html`
    <div class="input-row">
      ${selectField(levelField(), Object.entries(PAGE.levels))}
      ${button(INVITE.addBot, () => client.addBot(level))}
    </div>
  `;

  return () => html`
    <h2>${INVITE.title}</h2>
    ${isSlow(state.rules) ? html`<p class="muted">${INVITE.slow}</p>` : null}
    ${qrPicture(inviteUrl())} ${linkField("link", INVITE.link, inviteUrl())}
    <div class="buttons">
      ${shareButton(message(), "link")}
      ${qrButton({ title: INVITE.scan, url: inviteUrl(), isRelevant: () => hasOpenSeat(state) })}
    </div>
    <p class="muted">
      ${INVITE.code} <strong class="code">${code().slice(0, 5)}-${code().slice(5)}</strong>
    </p>
    ${state.rules.rated ? null : addBotControlsView()} ${loopbackHint()}
  `;
}

/**
 * Lets a spectator take a new seat, or return to their own.
 * @param {RoomContext} room
 * @param {() => unknown} dismiss
 */
function joinCard({ client: spectator, state, code }, dismiss) {
  let storedSeats = seatsIn(code());
  const ownSeat = () => seatOf(state, spectator.player);
  /** Returns the seats that this user can resume, with either a stored token or their credential. */
  const ownSeats = () => {
    const seats = [...storedSeats.filter((seat) => isStillHeld(seat, state)), ownSeat()];
    return [...new Set(seats.flatMap((taken) => taken?.seat ?? []))];
  };
  // A player cannot take a second seat in a rated game, or on a server that requires signing in.
  const mayJoin = () =>
    hasOpenSeat(state) && !isWatchOnly() && !(ownSeat() && (info.require_jwt || state.rules.rated));
  // If this browser already has a seat here, the new seat is for someone else, so leave the name empty.
  let name = ownSeats().length ? "" : savedName();

  const takeSeat = () => {
    if (!ownSeats().length) saveName(name);
    const isAnonymous = Boolean(ownSeat());
    return insteadOfSearch(() =>
      enterRoom((client) => join(client, { room: code(), name }), { isAnonymous }),
    );
  };
  const resumeSeat = (/** @type {number} */ seat) =>
    enterRoom(async (client) => {
      const known = storedSeats.find((taken) => taken.seat === seat);
      if (known && (await resume(client, known))) return;
      storedSeats = seatsIn(code());
      if (ownSeat()?.seat === seat) return join(client, { room: code() });
      throw new RequestError({ code: "bad_token", message: "the seat was freed" });
    });
  const setTypedName = (/** @type {string} */ typed) => (name = typed);

  const joinFormView = () => html`
    <h2>${JOIN_CARD.open}</h2>
    ${rulesView(state.rules)}
    <form class="stack" @submit=${once(ENTER_ROOM, takeSeat)}>
      ${siteUser()?.name && !ownSeat() ? null : nameField({ value: name, change: setTypedName })}
      <button class="primary" aria-disabled=${isRunning(ENTER_ROOM)}>${JOIN_CARD.join}</button>
    </form>
  `;
  const cannotJoinMessageView = () =>
    ownSeats().length
      ? html`<h2>${JOIN_CARD.resumable}</h2>`
      : [html`<h2>${MEMBERS_ONLY.title}</h2>`, html`<p>${MEMBERS_ONLY.detail}</p>`];
  const resumeButton = (/** @type {number} */ seat) =>
    button(JOIN_CARD.resume(seatName(state, seat)), () => resumeSeat(seat), { key: ENTER_ROOM });

  return {
    isOpen: () => hasOpenSeat(state) || ownSeats().length > 0,
    view: () => [
      mayJoin() ? joinFormView() : cannotJoinMessageView(),
      ownSeats().map(resumeButton),
      button(JOIN_CARD.watch, dismiss, { classes: "borderless" }),
    ],
  };
}

/**
 * Shows how much longer a hosted room waits for its players, and what happens then.
 * @param {RoomContext} room
 * @param {number} ms
 */
function countdownView({ client, state, tournament }, ms) {
  const { deadline, mayLeave } = TOURNAMENT_ROOM;
  const notes = tournament ? [deadline, mayLeave] : [CONTROLS.deadline, explainRules(state.rules)];
  return html`
    <h2 id="countdown-title">${CONTROLS.waitsFor}</h2>
    <p class="countdown" role="timer" aria-labelledby="countdown-title">${formatCountdown(ms)}</p>
    ${client.seat ? notes.map((note) => html`<p class="muted">${note}</p>`) : null}
  `;
}

/** Creates the invite, join and waiting cards that cover the board. @param {RoomContext} room */
export function cards(room) {
  const { client, state } = room;
  const join = joinCard(room, () => (isOpened = false));
  const inviteView = invitation(room);
  const currentChallenge = challengeCard(room);
  /**
   * Whether the dismissible join or invite card is open. It starts open for a spectator who can join.
   * @type {boolean}
   */
  let isOpened = !client.seat && join.isOpen();
  const isNew = clickGuard();
  const isWaiting = () => state.status.state === "waiting";
  const isOptional = () => (client.seat ? hasOpenSeat(state) && !isWaiting() : join.isOpen());

  function currentCardContent() {
    isOpened &&= isOptional();
    const challenge = currentChallenge();
    if (challenge) return challenge.view();
    if (!client.seat && isOpened) return join.view();
    const startMs = client.startLeft();
    if (startMs !== null && room.tournament?.counts() !== false)
      return countdownView(room, startMs);
    if (!client.seat) return null;
    if (isWaiting() && hasOpenSeat(state)) return [inviteView(), removableSeatsView(room)];
    if (isWaiting()) return state.reserved.length ? removableSeatsView(room) : null;
    return isOpened ? [inviteView(), button(PAGE.close, () => (isOpened = false))] : null;
  }

  return {
    view() {
      const body = currentCardContent();
      // Briefly block clicks when the board is uncovered, so that a double click does not play a move.
      if (isNew(body ? "card" : "board") && !body) return html`<div class="click-guard"></div>`;
      return body && html`<div class="over-board"><div class="card">${body}</div></div>`;
    },
    heading: () => currentChallenge()?.heading,
    openButton: () =>
      isOptional() &&
      !isOpened &&
      button(client.seat ? ROOM.invite : ROOM.join, () => (isOpened = true), {
        icon: icon("person"),
        classes: "primary",
      }),
  };
}
