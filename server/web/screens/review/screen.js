// The review of a room's or a replay's game: an analysis board with that game on it.

import { ANALYSIS, NOT_REVIEWED } from "../../text/analysis.js";
import { REVIEW } from "../../text/general.js";
import { button } from "../../ui/button.js";
import { icon } from "../../ui/icons.js";
import { Analysis } from "../analysis/analysis.js";
import { parseLink } from "../analysis/link.js";
import { analysisView } from "../analysis/view.js";
import { obstacleTo, treeOfGame } from "./game-tree.js";

/** @import { State } from "../../../../protocol/js/types.js" */

/** Says why a game cannot be reviewed, if it cannot. @param {State} state */
export function refusalOf(state) {
  const obstacle = obstacleTo(state);
  return obstacle && NOT_REVIEWED[obstacle];
}

/**
 * @param {State} state
 * @param {object} options
 * @param {AbortSignal} options.signal
 * @param {string} [options.link] The board as it was last saved.
 * @param {(link: string) => void} options.save
 * @param {() => void} options.close
 * @param {() => unknown} [options.tools]
 * @param {() => unknown} [options.prompts]
 */
export function reviewScreen(state, { signal, link, save, close, tools, prompts }) {
  const tree = (link && parseLink(link)) || treeOfGame(state);
  const analysis = new Analysis(tree, { signal, save });
  analysis.refresh({ goesToFinding: tree.current === tree.game?.last });
  return analysisView(analysis, {
    signal,
    prompts,
    title: () => REVIEW.open,
    tools: () => [button(ANALYSIS.back, close, { icon: icon("back") }), tools?.()],
  });
}
