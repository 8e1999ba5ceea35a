// The lists that the server keeps up to date: the lobby, and the player's rooms and tournaments.
// A tab has one `Subscription` for them all, which is open only while some part of the page follows them.

import { isCredentialError } from "../../../protocol/js/error.js";
import { Subscription } from "../../../protocol/js/subscription.js";
import { redraw } from "../ui/redraw.js";
import { credential, knownPlayerId, mySubscription } from "./player.js";
import {
  heldSeats,
  onGuestChange,
  pendingMatch,
  publicName,
  savedGuest,
  savedPush,
  siteUser,
} from "./storage.js";

/** @import { CloseReason } from "../../../protocol/js/error.js" */

/** @type {Set<{lobby: boolean}>} What each part of the page follows. */
const followers = new Set();
const changes = new EventTarget();
/** @type {{subscription: Subscription, credential: string, lobby: boolean} | null} */
let current = null;
/** @type {CloseReason | null} */
let refusal = null;
/** Whether the player's lists are wanted once, to find out if there is anything to follow. */
let isLookingUp = false;
let needsFreshLists = false;

export const live = {
  /** The public rooms and tournaments; null until they arrive. */
  get lobby() {
    return current?.subscription.lobby ?? null;
  },
  /** The player's rooms and tournaments; null until they arrive. */
  get mine() {
    return current?.subscription.mine ?? null;
  },
  /** Why the server refused to send the player's lists, if it did. */
  get refusal() {
    return refusal;
  },
  get isOffline() {
    return current?.subscription.connection === "reconnecting";
  },
};

/**
 * @param {() => void} listener Called whenever anything in `live` may have changed.
 * @param {AbortSignal} [signal] Removes the listener.
 */
export const onListsChange = (listener, signal) =>
  changes.addEventListener("change", listener, { signal });

/**
 * Gets the lists afresh, and keeps them up to date until `signal` is aborted.
 * @param {AbortSignal} signal
 * @param {{lobby?: boolean}} [options] Whether to follow the lobby too.
 */
export function followLists(signal, { lobby = false } = {}) {
  const follower = { lobby };
  followers.add(follower);
  needsFreshLists = true;
  updateSoon();
  signal.addEventListener("abort", () => {
    followers.delete(follower);
    updateSoon();
  });
}

/** Gets the player's lists afresh, even if nothing follows them. A guest with no id yet has none. */
export function renewLists() {
  isLookingUp = Boolean(knownPlayerId());
  needsFreshLists = true;
  updateSoon();
}

/** Defers the update, so that one screen can hand the connection on to the next. */
const updateSoon = () => queueMicrotask(updateSubscription);

/** Opens, changes or closes the subscription, as its followers now require. */
function updateSubscription() {
  const isWanted = followers.size > 0 || isLookingUp;
  const lobby = [...followers].some((follower) => follower.lobby);
  const shouldRetry = needsFreshLists && current?.subscription.connection === "closed";
  if (current && (!isWanted || shouldRetry || current.credential !== credential())) {
    current.subscription.close();
    current = refusal = null;
  }
  if (isWanted && !current) {
    useSubscription(mySubscription({ lobby }), lobby);
  } else if (current && (needsFreshLists || current.lobby !== lobby)) {
    current.lobby = lobby;
    current.subscription.subscribe({ lobby });
  }
  needsFreshLists = false;
}

/** @type {(subscription: Subscription, lobby: boolean) => void} */
function useSubscription(subscription, lobby) {
  const used = (current = { subscription, credential: credential(), lobby });
  subscription.on("change", () => {
    const { closeReason, connection, mine } = subscription;
    if (current !== used || (connection === "closed" && !closeReason)) return;
    if (closeReason && !refusal) {
      refusal = closeReason;
      // Someone whose sign-in has expired can still see the lobby.
      if (isCredentialError(closeReason) && closeReason.why !== "erased")
        useSubscription(new Subscription(".", { lobby: used.lobby }), used.lobby);
    }
    changes.dispatchEvent(new Event("change"));
    if (mine || refusal) isLookingUp = false;
    updateSoon();
    redraw();
  });
}

/** Whether the player has anything of their own to show or follow, as far as this tab knows. */
export const hasHistory = () =>
  Boolean(
    siteUser() ||
    savedGuest.get()?.hasPlayed ||
    heldSeats().length ||
    publicName.get() !== null ||
    pendingMatch.get() ||
    savedPush.get() ||
    live.mine?.rooms.length ||
    live.mine?.tournaments.length ||
    refusal,
  );

onGuestChange(renewLists);
document.addEventListener("visibilitychange", () => document.hidden || renewLists());
