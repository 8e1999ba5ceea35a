// Random numbers that are the same on every run.

/** Returns a function that yields integers below a bound, from the Park-Miller generator. */
export function seeded(seed) {
  return (bound) => (seed = (seed * 48271) % 2147483647) % bound;
}
