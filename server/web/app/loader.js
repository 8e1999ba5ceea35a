// Fetches something for a screen, and holds the answer or the failure for the screen to show.

import { RequestError } from "../../../protocol/js/inarow.js";
import { redraw } from "../ui/redraw.js";

/** @template Value */
export class Loader {
  /** @type {Value | undefined} Undefined until a fetch has succeeded. */
  value;
  /** @type {RequestError | null} */
  failure = null;
  #fetch;
  #fetchCount = 0;

  /** Starts the first fetch. @param {() => Promise<Value>} fetch */
  constructor(fetch) {
    this.#fetch = fetch;
    this.load();
  }

  /** Fetches again. If fetches overlap, only the latest counts. */
  load = async () => {
    const count = ++this.#fetchCount;
    const outcome = await this.#fetch().then(
      (value) => ({ value, failure: null }),
      (failure) => {
        if (!(failure instanceof RequestError)) throw failure;
        return { failure };
      },
    );
    if (count === this.#fetchCount) Object.assign(this, outcome);
    redraw();
  };
}
