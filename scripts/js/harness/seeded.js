// Random numbers that are the same on every run.

/** Returns a Park-Miller generator: a function from `bound` to a random integer below `bound`. */
export function seeded(seed) {
  return (bound) => (seed = (seed * 48271) % 2147483647) % bound;
}
