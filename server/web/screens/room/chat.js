// The room's chat. On a small screen it is a drawer over the board.

import { info } from "../../info.js";
import { CHAT } from "../../text/room.js";
import { button } from "../../ui/button.js";
import { inputOf } from "../../ui/fields.js";
import { icon } from "../../ui/icons.js";
import { html, live, nothing, repeat } from "../../ui/lit.js";
import { announce } from "../../ui/notices.js";
import { once } from "../../ui/once.js";

/** @import { ChatLine } from "../../../../protocol/js/types.js" */
/** @import { RoomContext } from "./room.js" */

const MAX_CHAT_MESSAGES_KEPT = 200;

/** Creates the chat panel and the button that opens it. @param {RoomContext} room */
export function chat({ client, state }) {
  /** The chat history. It is kept separately because `state.chat` holds only the latest messages. */
  let lines = [...state.chat];
  let isOpen = false;
  let unread = 0;
  let typed = "";
  let sent = 0;

  // `state.chat` is replaced when the server sends a whole state or erases a player.
  let source = state.chat;
  client.on("change", () => {
    if (state.chat !== source) lines = [...(source = state.chat)];
  });
  client.on("event", (event) => {
    if (event.type !== "said" || !event.text) return;
    lines = [...lines, ...state.chat.slice(-1)].slice(-MAX_CHAT_MESSAGES_KEPT);
    if (isOpen || event.seat === client.seat) return;
    unread++;
    if (!document.querySelector(".chat")?.clientWidth) announce(CHAT.unread(unread));
  });

  async function sendTypedMessage() {
    const text = typed.replaceAll("\t", " ").trim();
    typed = "";
    // Change the key that is passed to `once`, so that the user can send again before the server replies.
    sent++;
    try {
      if (text) await client.chat(text);
    } catch (error) {
      typed ||= text;
      throw error;
    }
  }

  function toggleChatDrawer() {
    isOpen = !isOpen;
    unread = 0;
  }

  const chatMessageView = (/** @type {ChatLine} */ { seat, author, text }) =>
    html`<p>
      <strong><bdi>${author ?? CHAT.unnamed(seat)}</bdi></strong> <bdi>${text}</bdi>
    </p>`;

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
    openButton: () => html`
      <button
        class="open-chat"
        aria-label=${unread ? CHAT.unread(unread) : CHAT.title}
        aria-expanded=${isOpen}
        @click=${once(CHAT.title, toggleChatDrawer)}
      >
        ${icon("chat")}<span class="ellipsis">${CHAT.title}</span>
        ${unread ? html`<span class="unread" aria-hidden="true">${Math.min(unread, 99)}</span>` : null}
      </button>
    `,
    view: () => html`
      <section class="chat card ${isOpen ? "open" : ""}" aria-labelledby="chat-title">
        <h2 id="chat-title">${CHAT.title}</h2>
        ${button("", toggleChatDrawer, { name: CHAT.close, icon: "close", classes: "borderless close-chat" })}
        <div class="lines" role="log" aria-labelledby="chat-title" tabindex="0">
          <div>${repeat(lines, (line) => line, chatMessageView)}</div>
        </div>
        ${client.seat ? formView() : html`<p class="muted">${CHAT.playersOnly}</p>`}
      </section>
    `,
  };
}
