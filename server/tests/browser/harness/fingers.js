// Sends raw touch events through the DevTools protocol, so that the browser handles them normally.

export class Fingers {
  #page;
  #session;

  constructor(page) {
    this.#page = page;
  }

  /** Sends a touch event. `at` sets its time in Unix ms, so that a slow machine cannot alter gaps. */
  async #send(type, points, at) {
    this.#session ??= await this.#page.context().newCDPSession(this.#page);
    const touchPoints = points.map((point, id) => ({ ...point, id }));
    const timestamp = at && at / 1000;
    await this.#session.send("Input.dispatchTouchEvent", { type, touchPoints, timestamp });
  }

  down(...points) {
    return this.#send("touchStart", points);
  }

  move(...points) {
    return this.#send("touchMove", points);
  }

  up() {
    return this.#send("touchEnd", []);
  }

  async tap(point, at) {
    await this.#send("touchStart", [point], at);
    await this.#send("touchEnd", [], at && at + 30);
  }

  /** Clicks the mouse at `point`, with the timestamp `at` in Unix milliseconds. */
  async click(point, at) {
    this.#session ??= await this.#page.context().newCDPSession(this.#page);
    const press = { ...point, button: "left", clickCount: 1, timestamp: at / 1000 };
    for (const type of ["mousePressed", "mouseReleased"])
      await this.#session.send("Input.dispatchMouseEvent", { type, ...press });
  }

  /** Taps twice with timestamps 120 ms apart, and awaits `meanwhile` between the taps. */
  async doubleTap(point, meanwhile = async () => {}) {
    const at = Date.now();
    await this.tap(point, at);
    await meanwhile();
    await this.tap({ x: point.x + 3, y: point.y + 2 }, at + 120);
  }

  /** Pinches with two fingers centred on a point. Their gap changes from `from` to `to` pixels. */
  async pinch({ x, y }, from, to) {
    const apart = (gap) => [-gap / 2, gap / 2].map((dx) => ({ x: x + dx, y }));
    await this.down(...apart(from));
    for (const step of [1, 2, 3, 4]) await this.move(...apart(from + ((to - from) * step) / 4));
    await this.up();
  }
}
