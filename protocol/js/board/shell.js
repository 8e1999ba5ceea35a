// The inside of the element: its parts, and their style.

import { REPEAT_MS } from "./recogniser.js";
import { BOARD, SIDE_CHOICES } from "./words.js";

const ANNOUNCEMENTS_KEPT = 6;

const STYLE = `
  :host { display: block; position: relative; aspect-ratio: 1; max-width: 100%; }
  :host([hidden]), [hidden] { display: none !important; }
  .column { position: absolute; inset: 0; display: flex; flex-direction: column; gap: 4px; }
  .stage { position: relative; flex: 1; min-height: 0; }
  p { margin: 0; }
  canvas {
    position: absolute; width: 100%; height: 100%; border-radius: var(--inarow-radius, 10px);
    touch-action: pan-y; user-select: none; -webkit-user-select: none;
    -webkit-touch-callout: none; -webkit-tap-highlight-color: transparent;
  }
  canvas:focus-visible { outline: 2px solid var(--inarow-cursor, #0a8f6e); outline-offset: -1px; }
  canvas.pointed { outline: none; }
  canvas.zoomed { touch-action: none; cursor: grab; }
  canvas.playable { cursor: pointer; }
  .status { min-height: 1.5em; overflow: hidden; text-align: center; text-overflow: ellipsis; white-space: nowrap; }
  .hint {
    position: absolute; top: 8px; left: 50%; width: max-content; max-width: 85%; padding: 6px 12px;
    border-radius: 16px; background: #1c1b19; color: #fff; font-size: 14px; text-align: center;
    translate: -50%; pointer-events: none;
  }
  .hint.low { top: auto; bottom: 24px; }
  .hint:empty { display: none; }
  .controls { display: flex; gap: 4px; justify-content: center; }
  /* As tall with its buttons as without, so that the board holds still through the opening. */
  .guide { display: grid; gap: 4px; align-content: center; min-height: 86px; font-size: 14px; line-height: 18px; text-align: center; }
  .guide button { flex: 0 1 150px; font-weight: 600; box-shadow: inset 0 0 0 1px #888; }
  .guide .side-1 { background: #141416; color: #fff; }
  .guide .side-2 { background: #fff; color: #141416; }
  button[aria-disabled="true"] { opacity: 0.45; cursor: default; }
  button {
    min-width: 44px; height: 44px; padding: 0 12px; border: 0; border-radius: 9px;
    background: #8882; color: inherit; font: inherit; font-size: 14px; white-space: nowrap;
    cursor: pointer; touch-action: manipulation;
  }
  .unseen { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); }
`;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

export class Shell {
  canvas = make("canvas", {
    part: "board",
    role: "application",
    tabindex: "0",
    "aria-label": BOARD.label,
    "aria-describedby": "help",
  });
  buttons = {
    last: make("button", { part: "button" }, BOARD.last),
    mine: make("button", { part: "button" }, BOARD.mine),
    zoomOut: make("button", { part: "button", "aria-label": BOARD.zoomOut }, "−"),
    zoomIn: make("button", { part: "button", "aria-label": BOARD.zoomIn }, "+"),
  };
  controls = make("div", { class: "controls", hidden: "" }, ...Object.values(this.buttons));
  /** @type {(side: 1 | 2) => void} What the guide's buttons do. */
  choose = () => {};
  #choices = make(
    "div",
    { class: "controls", hidden: "" },
    ...SIDE_CHOICES.map(({ side, label }) => {
      const button = make("button", { part: "button", class: `side-${side}` }, label);
      // A press on a button that has only just appeared was meant for what it replaced.
      button.onclick = () => performance.now() - this.#offeredAt > REPEAT_MS && this.choose(side);
      return button;
    }),
  );
  #offeredAt = 0;
  #advice = make("p", {});
  #guide = make("div", { class: "guide", part: "guide", hidden: "" }, this.#advice, this.#choices);
  #hint = make("p", { class: "hint", part: "hint" });
  #status = make("p", { class: "status", part: "status" });
  #announcer = make("div", { class: "unseen", "aria-live": "polite" });

  /** @param {ShadowRoot} root */
  constructor(root) {
    // Unlike a style element, this is allowed under any content security policy.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(STYLE);
    root.adoptedStyleSheets = [sheet];
    const stage = make("div", { class: "stage" }, this.canvas, this.#hint);
    const help = make("p", { id: "help", hidden: "" }, BOARD.help);
    const column = make(
      "div",
      { class: "column" },
      stage,
      this.controls,
      this.#status,
      this.#guide,
    );
    root.append(column, help, this.#announcer);
    // A browser keeps the outline of a focus that came by keyboard, however the mouse is used after.
    const isPointed = { focus: false, keydown: false, pointerdown: true, pointermove: true };
    for (const [type, is] of Object.entries(isPointed))
      this.canvas.addEventListener(type, () => this.canvas.classList.toggle("pointed", is));
  }

  /** @param {string} text The line under the board. */
  status(text) {
    if (this.#status.textContent !== text) this.#status.textContent = text;
  }

  /**
   * @param {string} text A note over the board; empty for none.
   * @param {boolean} isLow
   */
  hint(text, isLow = false) {
    this.#hint.classList.toggle("low", isLow);
    if (this.#hint.textContent === text) return;
    this.#hint.textContent = text;
    this.announce(text);
  }

  /**
   * @param {string} text What happens at this step of an opening; empty for none.
   * @param {"none" | "open" | "sent"} choice Whether there is a side to choose.
   */
  guide(text, choice = "none") {
    const choices = this.#choices;
    if (choice === "none" && choices.matches(":focus-within")) this.canvas.focus();
    if (choice !== "none" && choices.hidden) this.#offeredAt = performance.now();
    choices.hidden = choice === "none";
    for (const button of choices.children)
      button.setAttribute("aria-disabled", `${choice === "sent"}`);
    this.#guide.hidden = !text;
    if (this.#advice.textContent === text) return;
    this.#advice.textContent = text;
    this.announce(text);
  }

  /** @param {string} text For screen readers only. */
  announce(text) {
    const announcer = this.#announcer;
    if (text) announcer.append(make("p", {}, text));
    if (announcer.childElementCount > ANNOUNCEMENTS_KEPT) announcer.firstElementChild?.remove();
  }

  clear() {
    this.canvas.width = 0;
    this.controls.hidden = true;
    this.guide("");
    this.hint("");
    this.status("");
  }
}
