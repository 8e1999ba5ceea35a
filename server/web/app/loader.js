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

  /** Starts the first fetch. @param {() => Promise<Value>} fetch */
  constructor(fetch) {
    this.#fetch = fetch;
    this.load();
  }

  load = async () => {
    try {
      this.value = await this.#fetch();
      this.failure = null;
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      this.failure = error;
    }
    redraw();
  };
}
