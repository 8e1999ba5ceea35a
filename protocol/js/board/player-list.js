// The board's list of players, with their marks, wins and clocks.

import { createElement, scrollToMiddle, setAttribute, setText } from "./elements.js";
import { PLAYERS } from "./messages.js";
import { localName } from "./names.js";
import { drawSprite, groundOf, styleOf } from "./sprites.js";

/** @import { Rules } from "../types.js" */
/** @import { BoardDom } from "./dom.js" */
/** @import { SeatDescription } from "./seats.js" */

const MARK_PIXELS = 60;

class PlayerRow {
  #mark = createElement("canvas", { "aria-hidden": "true" });
  #name = createElement("span", { class: "name", part: "name" });
  #notes = createElement("span", { class: "notes" });
  #wins = createElement("span", { class: "wins", role: "img" });
  #clock = createElement("span", { role: "timer" });
  element = createElement(
    "li",
    {},
    createElement("div", {}, this.#mark, this.#name, this.#wins),
    createElement("div", {}, this.#notes, this.#clock),
  );
  /** The style and side of the mark that is drawn, or "" if it needs drawing. */
  drawn = "";

  /** @param {SeatDescription} description */
  show({ person, isToMove, wins, notes, classes, clock }) {
    const name = person ? localName(person.name) : PLAYERS.open;
    const allNotes = [notes, person?.program && PLAYERS.program].filter(Boolean).join(" · ");
    setAttribute(this.element, "class", `player ${classes}`);
    setAttribute(this.element, "part", isToMove ? "player turn" : "player");
    setAttribute(this.element, "aria-current", isToMove ? "true" : "");
    // A title shows what a narrow row cuts off.
    if (setText(this.#name, name)) this.#name.title = name;
    if (setText(this.#notes, allNotes)) this.#notes.title = allNotes;
    this.#wins.hidden = wins === null;
    setText(this.#wins, `${wins ?? ""}`);
    setAttribute(this.#wins, "aria-label", wins === null ? "" : PLAYERS.wins(wins));
    this.#clock.hidden = !clock;
    setText(this.#clock, clock?.text ?? "");
    for (const name of ["class", "part"])
      setAttribute(this.#clock, name, clock ? `clock ${clock.classes}` : "");
    setAttribute(this.#clock, "title", clock?.title);
  }

  /**
   * Draws the mark on the board's own colour, so that it shows on any page.
   * @param {Rules} rules
   * @param {number | undefined} side
   * @param {BoardDom["palette"]} readPalette
   */
  drawMark(rules, side, readPalette) {
    const style = styleOf(rules);
    if (this.drawn === `${style} ${side}`) return;
    this.drawn = `${style} ${side}`;
    const palette = readPalette();
    this.#mark.width = this.#mark.height = MARK_PIXELS;
    this.#mark.style.background = groundOf(style, palette);
    if (side)
      this.#mark.getContext("2d")?.drawImage(drawSprite(style, palette, side, MARK_PIXELS), 0, 0);
  }
}

export class PlayerList {
  /** @type {PlayerRow[]} */
  #rows = [];
  /** @type {number | undefined} The seat that was last scrolled to. */
  #followed;
  #dom;

  /** @param {BoardDom} dom */
  constructor(dom) {
    this.#dom = dom;
  }

  /** Makes the next `show` draw the marks again. */
  forgetMarks() {
    for (const row of this.#rows) row.drawn = "";
  }

  clear() {
    this.#rows = [];
    this.#dom.players.replaceChildren();
  }

  /** @type {(rules: Rules, seats: SeatDescription[]) => void} */
  show(rules, seats) {
    const { players, palette } = this.#dom;
    if (this.#rows.length !== seats.length) {
      this.#rows = seats.map(() => new PlayerRow());
      const items = this.#rows.map(({ element }) => element);
      players.replaceChildren(createElement("ul", { role: "list" }, ...items));
    }
    setAttribute(players, "aria-label", PLAYERS.title);
    // A longer list may scroll, which takes the keyboard's focus.
    setAttribute(players, "tabindex", seats.length > 2 ? "0" : "");
    for (const [index, row] of this.#rows.entries()) {
      row.show(seats[index]);
      row.drawMark(rules, seats[index].side, palette);
    }
    const toMove = seats.find(({ isToMove }) => isToMove)?.seat;
    if (toMove && toMove !== this.#followed)
      scrollToMiddle(players, this.#rows[toMove - 1].element);
    this.#followed = toMove;
  }
}
