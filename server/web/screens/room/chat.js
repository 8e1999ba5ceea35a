// The room's chat. On a small screen it is a drawer over the board.

import { NAMES } from "../../../../protocol/js/board/internals.js";
import { getOrFetchBlocks } from "../../app/blocks.js";
import { bookmarkOf, newLinesOf, unreadOf } from "../../app/new-lines.js";
import { noteRoom, seatsIn } from "../../app/storage.js";
import { info } from "../../info.js";
import { CHAT } from "../../text/room.js";
import { button } from "../../ui/button.js";
import { inputOf } from "../../ui/fields.js";
import { icon } from "../../ui/icons.js";
import { announce } from "../../ui/notices.js";
import { once } from "../../ui/once.js";
import { redraw } from "../../ui/redraw.js";
import { live } from "../../vendor/lit-html/directives/live.js";
import { repeat } from "../../vendor/lit-html/directives/repeat.js";
import { html, nothing } from "../../vendor/lit-html/lit-html.js";
import { playerName } from "../player-name.js";

/** @import { ChatLine } from "../../../../protocol/js/types.js" */
/** @import { RoomContext } from "./room.js" */
/** @typedef {{text: string, hasFailed: boolean}} UnsentLine */

const MAX_CHAT_MESSAGES_KEPT = 200;

/** On a wide screen the chat is always in view, and otherwise while its drawer is open. */
const isInView = () => Boolean(document.querySelector(".chat")?.clientWidth);

/** Creates the chat panel and the button that opens it. @param {RoomContext} room */
export function chat({ client, state, code }) {
  /** The chat history. It is kept separately because `state.chat` holds only the latest messages. */
  let lines = [...state.chat];
  /** @type {UnsentLine[]} The player's lines that the server has not confirmed, oldest first. */
  let unsent = [];
  let unreadLines = client.seat ? unreadOf(lines, client.seat, seatsIn(code())[0]?.lastRead) : [];
  let isOpen = false;
  let isPrivate = false;
  let typed = "";
  let sent = 0;
  /** Until the list of blocked players has loaded, anyone else with an id may be on it. @param {ChatLine} line */
  const isShown = ({ player }) =>
    !player || player === client.player || getOrFetchBlocks()?.has(player) === false;
  const unread = () => unreadLines.filter(isShown).length;

  /** Drops the unsent copy of a line that has arrived, even if its answer was lost. @param {ChatLine} line */
  function confirm({ seat, text }) {
    const copy = unsent.find((line) => seat === client.seat && line.text === text);
    unsent = unsent.filter((line) => line !== copy);
  }

  // `state.chat` is replaced when the server sends a whole state or erases a player.
  let source = state.chat;
  client.on("change", () => {
    if (state.chat === source) return;
    newLinesOf(client.seat, lines, state.chat).forEach(confirm);
    lines = [...(source = state.chat)];
  });
  client.on("event", (event) => {
    if (event.type !== "said") return;
    // In a quick match's room, a spectator gets each line without its text.
    isPrivate ||= !event.text && !client.seat;
    const line = state.chat.at(-1);
    if (!event.text || !line) return;
    lines = [...lines, line].slice(-MAX_CHAT_MESSAGES_KEPT);
    confirm(line);
    if (line.seat === client.seat) return;
    unreadLines = [...unreadLines, line].slice(-MAX_CHAT_MESSAGES_KEPT);
    if (isShown(line) && !isInView()) announce(CHAT.unread(unread()));
  });

  /** Sends a line. One that fails stays in the list, with a button to send it again. @param {UnsentLine} line */
  async function send(line) {
    line.hasFailed = false;
    try {
      await client.chat(line.text);
      unsent = unsent.filter((other) => other !== line);
    } catch (error) {
      line.hasFailed = true;
      throw error;
    }
  }

  async function sendTypedMessage() {
    const line = { text: typed.replaceAll("\t", " ").trim(), hasFailed: false };
    typed = "";
    // Change the key that is passed to `once`, so that the user can send again before the server replies.
    sent++;
    if (!line.text) return;
    unsent = [...unsent, line].slice(-MAX_CHAT_MESSAGES_KEPT);
    await send(line);
  }

  function markAllRead() {
    unreadLines = [];
    if (state.chat.length) noteRoom(code(), { lastRead: bookmarkOf(state.chat) });
  }

  function toggleChatDrawer() {
    isOpen = !isOpen;
    markAllRead();
  }

  const chatMessageView = (/** @type {ChatLine} */ { seat, author, player, text }) =>
    html`<p>
      <strong>${playerName({ player, name: author ?? NAMES.player(seat) })}</strong>
      <bdi>${text}</bdi>
    </p>`;

  const unsentLineView = (/** @type {UnsentLine} */ line) =>
    html`<div class="unsent row">
      <bdi>${line.text}</bdi>
      ${line.hasFailed ? button(CHAT.resend, () => send(line), { name: `${CHAT.resend}: ${line.text}` }) : null}
    </div>`;

  function noteForSpectators() {
    if (lines.length) return CHAT.playersOnly;
    return isPrivate ? CHAT.isPrivate : CHAT.mayBePrivate;
  }

  const formView = () => html`
    <form class="input-row" @submit=${once(`line ${sent}`, sendTypedMessage)}>
      <input
        aria-label=${CHAT.message}
        placeholder=${CHAT.prompt}
        maxlength=${info.max_chat ?? nothing}
        autocomplete="off"
        enterkeyhint="send"
        .value=${live(typed)}
        @input=${(/** @type {Event} */ event) => (typed = inputOf(event).value)}
      />
      <button>${CHAT.send}</button>
    </form>
  `;

  return {
    afterRender() {
      if (!unreadLines.length || !isInView()) return;
      markAllRead();
      redraw();
    },
    openButton: () => html`
      <button
        class="open-chat"
        aria-label=${unread() ? CHAT.unread(unread()) : CHAT.title}
        aria-expanded=${isOpen}
        @click=${once(CHAT.title, toggleChatDrawer)}
      >
        ${icon("chat")}<span class="ellipsis">${CHAT.title}</span>
        ${unread() ? html`<span class="unread" aria-hidden="true">${Math.min(unread(), 99)}</span>` : null}
      </button>
    `,
    view: () => html`
      <section class="chat card ${isOpen ? "open" : ""}" aria-labelledby="chat-title">
        <h2 id="chat-title">${CHAT.title}</h2>
        ${button("", toggleChatDrawer, { name: CHAT.close, icon: icon("close"), classes: "borderless close-chat" })}
        <div class="lines" role="log" aria-labelledby="chat-title" tabindex="0">
          <div>
            ${repeat(lines.filter(isShown), (line) => line, chatMessageView)}
            ${repeat(unsent, (line) => line, unsentLineView)}
          </div>
        </div>
        ${client.seat ? formView() : html`<p class="muted">${noteForSpectators()}</p>`}
      </section>
    `,
  };
}
