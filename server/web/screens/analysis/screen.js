// The analysis board's own screen, `?analyse`. Only someone who opens it or a review downloads this folder.

import { navigation } from "../../app/navigation.js";
import { ANALYSIS, NEW_BOARD } from "../../text/analysis.js";
import { REVIEW } from "../../text/general.js";
import { button } from "../../ui/button.js";
import { dialogForm, openDialog } from "../../ui/dialog.js";
import { Form } from "../../ui/fields.js";
import { icon } from "../../ui/icons.js";
import { errorScreen } from "../error.js";
import { Analysis, preferences } from "./analysis.js";
import { formatLink, formatRules, parseLink } from "./link.js";
import { acceptRecords, openRecordDialog } from "./open-record.js";
import { RulesForm } from "./rules-form.js";
import { Tree } from "./tree.js";
import { analysisView } from "./view.js";

/** @import { Rules } from "../../../../protocol/js/types.js" */

/** Each new board is a new entry in the browser's history, so Back returns to the one before. @param {Rules} rules */
function openNewBoardDialog(rules) {
  const form = new Form();
  const fields = new RulesForm(form, rules);
  const submit = async () => {
    if (!fields.check()) return;
    preferences.change({ rules: formatRules(fields.rules) });
    navigation.go(formatLink(new Tree(fields.rules)));
  };
  openDialog({
    title: NEW_BOARD.title,
    body: () => dialogForm(fields.view(), { label: NEW_BOARD.start, submit, form }),
  });
}

/** @type {(signal: AbortSignal, id: string) => import("../../ui/render.js").Screen} */
export function analysisScreen(signal, id) {
  const tree = parseLink(id ? location.search : `?analyse=${preferences.values.rules}`);
  if (!tree) return errorScreen(ANALYSIS.damaged);
  const save = (/** @type {string} */ link) => history.replaceState(history.state, "", link);
  const analysis = new Analysis(tree, { signal, save });
  analysis.refresh();
  acceptRecords(tree.rules, signal);
  return analysisView(analysis, {
    signal,
    title: () => REVIEW.analysisBoard,
    headingTools: () =>
      button("", () => analysis.toggleHints(), {
        icon: icon("hint"),
        name: ANALYSIS.hints,
        isPressed: analysis.showsHints,
        classes: "borderless",
      }),
    tools: () => [
      button(ANALYSIS.newBoard, () => openNewBoardDialog(tree.rules), { icon: icon("plus") }),
      button(ANALYSIS.open, () => openRecordDialog(tree.rules), { icon: icon("open") }),
      button(REVIEW.open, () => analysis.review(), { icon: icon("review") }),
    ],
  });
}
