// A page object for the tests. Only this file knows how to locate a cell or a common control.

import { Camera } from "../../../../protocol/js/board/camera.js";
import { cellName, gutterFor } from "../../../../protocol/js/board/coordinates.js";
import { REPEAT_MS, isRepeatOf } from "../../../../protocol/js/board/recogniser.js";
import { until } from "../../../../scripts/js/harness/waiting.js";
import { Fingers } from "./fingers.js";

const MARGIN_MS = 30;

export async function middleOf(element) {
  await element.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await element.boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

export class Tab {
  #lastPress = null;

  static async open(context, url) {
    const page = await context.newPage();
    await page.goto(url);
    return new Tab(page);
  }

  constructor(page) {
    this.page = page;
    this.fingers = new Fingers(page);
    this.board = page.getByRole("application", { name: "Board" });
    this.players = page.getByRole("region", { name: "Players" }).getByRole("listitem");
  }

  /** The room code in the tab's URL. */
  get room() {
    return new URL(this.page.url()).searchParams.get("room");
  }

  /** Opens `url` in another tab of the same browser profile. */
  another(url) {
    return Tab.open(this.page.context(), url);
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  /** Clicks a button. `name` is the button's accessible name, or any Playwright locator. */
  async press(name) {
    const target = typeof name === "string" ? this.button(name) : name;
    const middle = await middleOf(target);
    // A redraw that is on its way can move the same button back to where it was last pressed.
    const point = name === this.#lastPress?.name ? this.#lastPress : { ...middle, name };
    await this.#pressSeparately(point, () => target.click());
  }

  async pressTwice(name) {
    const target = this.button(name);
    await this.#pressSeparately(await middleOf(target), () => target.dblclick());
  }

  /** Presses a button in the open dialog. */
  answer(name) {
    return this.press(this.page.getByRole("dialog").getByRole("button", { name }));
  }

  /** Waits for `text` to be in view. */
  shows(text) {
    return this.page.getByRole("main").getByText(text).filter({ visible: true }).first().waitFor();
  }

  /** Returns the visible form control whose label starts with `label`. */
  field(label) {
    return this.page.getByLabel(new RegExp(`^\\s*${label}`)).filter({ visible: true });
  }

  /** Waits for the main heading to say `name`. */
  says(name) {
    return this.page.getByRole("heading", { level: 1, name }).waitFor();
  }

  /** Waits for `text` to be shown as an alert. */
  alerts(text) {
    return this.page.getByRole("alert").filter({ hasText: text }).waitFor();
  }

  /** Waits for `text` to be announced to screen readers. */
  announces(text) {
    return this.page
      .locator("[aria-live]")
      .filter({ hasText: text })
      .first()
      .waitFor({ state: "attached" });
  }

  /** Waits until the seat's row in the list of players contains `text`. */
  lists(seat, text) {
    return this.players
      .nth(seat - 1)
      .filter({ hasText: text })
      .waitFor();
  }

  /** Picks a game on the home screen, and fills in fields by label. */
  async choose(game, fields = {}) {
    await this.page.getByRole("radio", { name: new RegExp(`^${game}`) }).check();
    for (const [label, value] of Object.entries(fields)) await this.field(label).fill(`${value}`);
  }

  /** Creates a room from the home screen, and returns the invite link. */
  async invite(name) {
    await this.field("Your name").fill(name);
    await this.press("Invite friends");
    return this.field("Invite link").inputValue();
  }

  /** Takes a seat in the room that this tab is watching as a spectator. */
  async join(name) {
    // Wait for the room screen first, or the home screen's name field might be filled instead.
    await this.button("Join game").waitFor();
    await this.field("Your name").fill(name);
    await this.press("Join game");
    await this.players.filter({ hasText: name }).filter({ hasText: /you/i }).waitFor();
  }

  async say(text) {
    await this.page.getByRole("textbox", { name: "Message" }).fill(text);
    await this.press("Send");
  }

  /**
   * Stops the page's overlays that block double clicks from timing out, so that a slow test machine
   * still clicks while the overlay is there.
   */
  freezeClickGuards() {
    return this.page.evaluate((held) => {
      const start = setTimeout;
      globalThis.setTimeout = (act, ms) => (ms === held ? 0 : start(act, ms));
    }, REPEAT_MS);
  }

  /** Waits until the board is drawn, and no overlay is blocking clicks. */
  async #boardIsReady() {
    await until(() => this.board.evaluate((canvas) => canvas.width > 0 && canvas.width !== 300));
    await this.page.locator(".click-guard").waitFor({ state: "detached" });
  }

  /** Returns the window coordinates of a cell's centre. The whole board must be in view. */
  async pointOf(row, col, { rows = 3, cols = rows } = {}) {
    await this.#boardIsReady();
    const { x, y, width, height } = await this.board.boundingBox();
    const camera = new Camera({ rows, cols });
    camera.resize(width, height, gutterFor({ rows }));
    camera.zoom(0);
    return { x: x + camera.x(col + 0.5), y: y + camera.y(row + 0.5) };
  }

  /** Clicks a cell, or with `how: "tap"` touches it. */
  async pick(row, col, { how = "click", ...size } = {}) {
    const point = await this.pointOf(row, col, size);
    await this.#pressSeparately(point, () =>
      how === "tap" ? this.fingers.tap(point) : this.page.mouse.click(point.x, point.y),
    );
  }

  /** Waits for this player's turn, and then marks a cell. */
  async play(row, col, { rows = 3, cols = rows, how } = {}) {
    await this.says("Your turn");
    await this.pick(row, col, { rows, cols, how });
    await this.announces(`played ${cellName({ rows, cols }, [row, col])}.`);
  }

  /** Calls `press`, but first waits long enough that the page will not see a double click. */
  async #pressSeparately(point, press) {
    const isRepeat = () =>
      isRepeatOf(this.#lastPress, { ...point, at: performance.now() - MARGIN_MS, isTouch: true });
    await until(() => !isRepeat());
    await press();
    this.#lastPress = { ...point, at: performance.now() };
  }

  /** Returns each cell's colour (`black`, `white`, `red` or `wood`), separated by spaces. */
  async coloursAt(cells, size) {
    await this.settledPicture();
    const points = await Promise.all(cells.map((cell) => this.pointOf(...cell, size)));
    const [next, own] = [await this.pointOf(1, 1, size), await this.pointOf(0, 0, size)];
    // Sample off centre, to miss the grid and last-move dot but hit a forbidden cell's cross.
    const shift = (next.x - own.x) * 0.17;
    const pixels = await this.board.evaluate(
      (canvas, places) => {
        const { left, top } = canvas.getBoundingClientRect();
        const pen = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
        pen.drawImage(canvas, 0, 0);
        return places.map(({ x, y }) => [
          ...pen.getImageData((x - left) * devicePixelRatio, (y - top) * devicePixelRatio, 1, 1)
            .data,
        ]);
      },
      points.map(({ x, y }) => ({ x: x + shift, y: y + shift })),
    );
    const shade = ([red, green, blue]) =>
      red < 90 ? "black" : green < 90 ? "red" : blue > 200 ? "white" : "wood";
    return pixels.map(shade).join(" ");
  }

  /** Starts recording the frequency of every sound that the page plays. `tones()` returns them. */
  recordTones() {
    return this.page.evaluate(() => {
      globalThis.tones = [];
      const { start } = OscillatorNode.prototype;
      OscillatorNode.prototype.start = function (when) {
        globalThis.tones.push(this.frequency.value);
        start.call(this, when);
      };
    });
  }

  tones() {
    return this.page.evaluate(() => globalThis.tones.join(" "));
  }

  /** Returns the board's canvas as a data URL. */
  picture() {
    return this.board.evaluate((canvas) => canvas.toDataURL());
  }

  /** Waits until the board's canvas stops changing, and returns the canvas as a data URL. */
  async settledPicture() {
    await this.#boardIsReady();
    return until(async () => {
      const before = await this.picture();
      for (let frame = 0; frame < 3; frame++)
        await this.page.evaluate(() => new Promise(requestAnimationFrame));
      return (await this.picture()) === before && before;
    });
  }
}

/** Starts a game of tic-tac-toe, and returns Ann's and Bo's tabs, each in its own profile. */
export async function twoPlayers(visit, url, options) {
  const ann = await visit(url, options);
  const bo = await visit(await ann.invite("Ann"), options);
  await bo.join("Bo");
  return [ann, bo];
}

/** Plays a game of tic-tac-toe in which `first` takes the top row. */
export async function playTopRow(first, second) {
  for (const col of [0, 1]) {
    await first.play(0, col);
    await second.play(1, col);
  }
  await first.play(0, 2);
}

/** Starts a game, and returns Ann's library client (seat 1) and Bo's tab (seat 2, at `via.url`). */
export async function againstClient(server, visit, rules, { via = server, ...options } = {}) {
  const ann = server.client();
  await ann.create({ rules, name: "Ann" });
  const bo = await visit(`${via.url}/?room=${ann.room}`, options);
  await bo.join("Bo");
  await ann.ping();
  return [ann, bo];
}
