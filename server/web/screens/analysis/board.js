// Shows an analysis on `<inarow-board>`, as a room in which the reader has whichever seat is to move.

import "../../../../protocol/js/board.js";
import { seatAt, teamOf } from "../../../../protocol/js/board/internals.js";
import { settings } from "../../app/storage.js";
import { toast } from "../../ui/notices.js";
import { html } from "../../vendor/lit-html/lit-html.js";
import { sideAt } from "./rules.js";
import { cellOf, pathTo } from "./tree.js";
import { SIGNS, sideLabel } from "./wording.js";

/** @import { Annotations, BoardEvents } from "../../../../protocol/js/board.js" */
/** @import { Mark, State } from "../../../../protocol/js/types.js" */
/** @import { Analysis } from "./analysis.js" */
/** @import { Finding } from "./findings.js" */
/** @import { Tree } from "./tree.js" */

const BADGE_COLOURS = { best: "#14794f", loss: "#c02a1d", missed: "#9a5b00" };

/** @type {(tree: Tree) => State} */
function stateOf(tree) {
  const { rules, current } = tree;
  const moves = /** @type {Mark[]} */ (pathTo(current).flatMap(({ mark }) => (mark ? [mark] : [])));
  const lineup = Array.from({ length: rules.players }, (_, index) => {
    const side = teamOf(rules, index + 1);
    return { seat: index + 1, side, name: sideLabel(tree, side) };
  });
  return {
    rules,
    status: current.status ?? { state: "playing", turn: seatAt(rules, current.number) },
    game: 1,
    lineup,
    reserved: [],
    seats: lineup.map((entry) => ({ ...entry, online: true, out: false })),
    moves,
    move_count: moves.length,
    offer: null,
    chat: [],
  };
}

/** @type {(analysis: Analysis, finding?: Finding) => Annotations} */
function annotationsOf({ tree, showsHints, forced }, finding) {
  const { current } = tree;
  // At a finding, the move to show is the one that was better, which is known only if it was proved.
  const { verdict, number } = finding?.before ?? current;
  const holds = verdict?.winner === 0 || verdict?.winner === sideAt(tree.rules, number);
  const best = showsHints && (holds || !finding) && verdict?.best;
  const badges = best ? [{ cell: best, colour: BADGE_COLOURS.best, text: holds ? "!" : "" }] : [];
  if (finding) {
    const { text, tone } = SIGNS[finding.kind];
    badges.push({ cell: cellOf(current), colour: BADGE_COLOURS[tone], text });
  }
  return { badges, numberedAfter: forced?.line[0].parent?.number };
}

/** @param {CustomEvent<BoardEvents["inarow-problem"]>} event */
function showProblem(event) {
  event.preventDefault();
  // The board itself explains a move that renju forbids.
  if (event.detail.code !== "forbidden") toast(event.detail.text);
}

/** Creates the board's view. @param {Analysis} analysis */
export function analysisBoard(analysis) {
  const { tree } = analysis;
  const state = stateOf(tree);
  let usesPointer = false;
  const client = {
    get state() {
      return Object.assign(state, stateOf(tree));
    },
    get seat() {
      return seatAt(tree.rules, tree.current.number);
    },
    room: null,
    connection: "open",
    on: () => () => {},
    /** @param {{row?: number, col: number}} move With gravity, it has no row. */
    async move({ row, col }) {
      const height = state.moves.filter((mark) => mark[2] === col).length;
      analysis.play([row ?? tree.rules.rows - 1 - height, col]);
      // On the board the arrow keys move its cursor, but after a click they should step through the moves.
      if (usesPointer) document.querySelector("main")?.focus();
    },
  };
  return (/** @type {Finding | undefined} */ finding) => html`
    <inarow-board
      bare
      .client=${client}
      .annotations=${annotationsOf(analysis, finding)}
      ?confirm=${settings.values.confirm}
      ?numbers=${settings.values.numbers}
      @inarow-problem=${showProblem}
      @pointerdown=${() => (usesPointer = true)}
      @keydown=${{ handleEvent: () => (usesPointer = false), capture: true }}
    ></inarow-board>
  `;
}
