// The dialog that a player's name opens: their profile, Challenge and Block.

import { nameInText } from "../../../protocol/js/board/internals.js";
import { getOrFetchBlocks, setBlocked } from "../app/blocks.js";
import { myApi, nullIfNotFound } from "../app/identity.js";
import { Loader } from "../app/loader.js";
import { navigation } from "../app/navigation.js";
import { knownPlayerId } from "../app/player.js";
import { isInWaitingRoom, mustStayInGame } from "../app/rooms.js";
import { routeTo } from "../app/routes.js";
import { errorMessage } from "../text/errors.js";
import { PAGE } from "../text/general.js";
import { PERSON } from "../text/people.js";
import { button } from "../ui/button.js";
import { closeButton, confirmFirst, openDialog } from "../ui/dialog.js";
import { html } from "../vendor/lit-html/lit-html.js";

const isNeededInRoom = () => mustStayInGame() || isInWaitingRoom();

/** Opens another screen, asking first if that takes the player from a game. @param {string} query */
function leaveFor(query) {
  const go = async () => navigation.go(query);
  return isNeededInRoom() ? confirmFirst(PERSON.leavingGame, go, isNeededInRoom) : go();
}

/**
 * Creates the Challenge and Block buttons for another player. Returns their render function.
 * @param {string} player
 * @param {{linksToProfile: boolean}} options
 */
export function playerActions(player, { linksToProfile }) {
  const loader = new Loader(() => myApi().player(player).catch(nullIfNotFound));

  /** @param {boolean} isBlocked */
  function explanation(isBlocked) {
    if (isBlocked) return PERSON.isBlocked;
    if (!loader.value) return PERSON.noProfile;
    return loader.value.can_challenge ? null : PERSON.notMet;
  }

  return () => {
    const { value: profile, failure, load } = loader;
    if (failure)
      return [
        html`<p class="error" role="alert">${errorMessage(failure)}</p>`,
        button(PAGE.retry, load),
      ];
    const blocks = getOrFetchBlocks();
    if (!blocks || profile === undefined) return html`<p class="muted">${PERSON.loading}</p>`;
    const blocked = blocks.has(player);
    const whyNot = explanation(blocked);
    const challenge = () => leaveFor(`?challenge=${encodeURIComponent(player)}`);
    const toggleBlock = () => setBlocked(player, !blocked).then(load);
    return html`
      ${whyNot && html`<p class="muted" role="status">${whyNot}</p>`}
      <div class="buttons">
        ${whyNot ? null : button(PERSON.challenge, challenge, { classes: "primary" })}
        ${linksToProfile && profile ? button(PERSON.profile, () => leaveFor(routeTo("player", player))) : null}
        ${button(blocked ? PERSON.unblock : PERSON.block, toggleBlock, { key: "blocking" })}
      </div>
    `;
  };
}

/** @type {(player: string, name: string) => void} */
export function openPlayerDialog(player, name) {
  const actionsView = playerActions(player, { linksToProfile: true });
  openDialog({
    title: nameInText(name),
    isRelevant: () => player !== knownPlayerId(),
    body: () => [actionsView(), closeButton()],
  });
}
