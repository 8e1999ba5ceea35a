// Lets a program listen to a client by name, without a failing listener harming the client.

export class Listeners {
  #names;
  /** @type {Set<{ name: string, listener: Function }>} */
  #entries = new Set();

  /** @param {string[]} names The names that can be listened for. */
  constructor(names) {
    this.#names = names;
  }

  /**
   * Adds a listener, and returns a function that removes it.
   * @param {string} name
   * @param {Function} listener
   */
  add(name, listener) {
    if (!this.#names.includes(name))
      throw new TypeError(`listen for one of: ${this.#names.join(", ")}`);
    const entry = { name, listener };
    this.#entries.add(entry);
    return () => void this.#entries.delete(entry);
  }

  /**
   * @param {string} name
   * @param {unknown[]} args
   */
  emit(name, ...args) {
    for (const entry of [...this.#entries]) {
      if (entry.name !== name || !this.#entries.has(entry)) continue;
      try {
        entry.listener(...args);
      } catch (error) {
        // Report the error as uncaught, without interrupting the client or the other listeners.
        queueMicrotask(() => {
          throw error;
        });
      }
    }
  }
}
