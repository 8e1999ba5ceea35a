// Opens a game record that is pasted, chosen as a file or dropped, once the reader has seen its rules.

import { bidiIsolate } from "../../../../protocol/js/board/internals.js";
import { navigation } from "../../app/navigation.js";
import {
  RecordError,
  decodeRecord,
  parseGames,
  placeMoves,
  readRecords,
} from "../../records/read.js";
import { ANALYSIS, OPEN_RECORD } from "../../text/analysis.js";
import { describeRules } from "../../text/describe.js";
import { button } from "../../ui/button.js";
import { dialogForm, hasDialog, openDialog } from "../../ui/dialog.js";
import { Form, errorNote, inputOf, selectField } from "../../ui/fields.js";
import { icon } from "../../ui/icons.js";
import { toast } from "../../ui/notices.js";
import { redraw } from "../../ui/redraw.js";
import { live } from "../../vendor/lit-html/directives/live.js";
import { html, nothing } from "../../vendor/lit-html/lit-html.js";
import { NOTICE_MS } from "./analysis.js";
import { formatLink } from "./link.js";
import { RulesForm } from "./rules-form.js";
import { analysisRules } from "./rules.js";
import { Tree, lineThrough } from "./tree.js";

/** @import { Rules } from "../../../../protocol/js/types.js" */
/** @import { GameRecord } from "../../records/read.js" */

/** No more of a file is read. It is more than `decodeRecord` takes, which then says that the file is too large. */
const MAX_FILE_BYTES = 4_000_000;

/** @type {(record: GameRecord, index: number) => [number, string]} */
function gameChoice({ players, moves }, index) {
  const parts = [index + 1, players?.map(bidiIsolate).join(" – "), OPEN_RECORD.moves(moves.length)];
  return [index, parts.filter(Boolean).join(" · ")];
}

class RecordDialog {
  #form = new Form();
  #text = "";
  /** The name of the file that `#text` is from, if it was not typed or pasted. */
  #fileName = "";
  /** @type {GameRecord[]} */
  #records = [];
  #chosen = 0;
  #rulesOnScreen;
  #fields;

  /** @param {Rules} rules */
  constructor(rules) {
    this.#rulesOnScreen = rules;
    this.#fields = new RulesForm(this.#form, rules);
    openDialog({ title: OPEN_RECORD.title, body: () => this.#view() });
  }

  /** @param {string} text */
  readText(text, fileName = "") {
    this.#text = text;
    this.#fileName = fileName;
    this.#records = [];
    this.#form.clearError();
    this.#showingErrors(() => {
      this.#records = readRecords(text, this.#rulesOnScreen);
      this.#choose(0);
    });
  }

  /** @param {File} file */
  async readFile(file) {
    const bytes = await file
      .slice(0, MAX_FILE_BYTES)
      .arrayBuffer()
      .catch(() => null);
    this.readText("", file.name);
    this.#showingErrors(() => {
      if (!bytes) throw new RecordError(OPEN_RECORD.unreadable);
      this.readText(decodeRecord(bytes), file.name);
    });
  }

  /** @param {() => void} read */
  #showingErrors(read) {
    try {
      read();
    } catch (error) {
      if (!(error instanceof RecordError)) throw error;
      this.#form.error = { field: "record", text: error.message };
      redraw();
    }
  }

  /** @param {number} index */
  #choose(index) {
    this.#chosen = index;
    this.#fields = new RulesForm(this.#form, analysisRules(this.#records[index].rules));
  }

  #open() {
    if (!this.#records.length) return this.readText(this.#text, this.#fileName);
    if (!this.#fields.check()) return;
    const tree = new Tree(this.#fields.rules);
    // Place the moves afresh, because the cell that h8 names depends on the board that the reader chose.
    const { lines, players = [] } = parseGames(this.#text)[this.#chosen];
    const isWhole = lines.every(
      (line) => tree.addLine(tree.root, placeMoves(line, tree.rules)).length === line.length,
    );
    tree.names = players;
    tree.fixed = lines[0].findLastIndex(({ isSetUp }) => isSetUp) + 1;
    tree.current = lineThrough(tree.root).at(-1) ?? tree.root;
    navigation.go(formatLink(tree));
    if (!isWhole) toast(OPEN_RECORD.cut, NOTICE_MS);
  }

  #sourceView() {
    const error = this.#form.error?.field === "record" ? this.#form.error.text : undefined;
    const onInput = (/** @type {InputEvent} */ event) => {
      this.readText(inputOf(event).value);
      // A record that is being typed is wrong until it is finished.
      if (event.inputType !== "insertFromPaste") this.#form.clearError();
    };
    const chooseFile = () => {
      const input = Object.assign(document.createElement("input"), { type: "file" });
      input.onchange = () => input.files?.[0] && this.readFile(input.files[0]);
      input.click();
    };
    return html`
      <label class="field stack">
        ${OPEN_RECORD.paste}
        <textarea
          name="record"
          rows="2"
          placeholder="h8 i9 j7"
          autocapitalize="none"
          spellcheck="false"
          aria-invalid=${Boolean(error)}
          aria-describedby=${error ? "record-error" : nothing}
          .value=${live(this.#fileName ? "" : this.#text)}
          @input=${onInput}
        ></textarea>
      </label>
      ${button(this.#fileName || OPEN_RECORD.chooseFile, chooseFile, { icon: icon("open") })}
      ${errorNote(error, "record")}
    `;
  }

  /** @param {GameRecord} record */
  #recordView({ assumed, moves }) {
    const choose = (/** @type {string} */ index) => this.#choose(Number(index));
    const field = this.#form.field("chosen", OPEN_RECORD.game, `${this.#chosen}`, choose);
    const hasSeveral = this.#records.length > 1;
    return html`
      ${hasSeveral ? selectField(field, this.#records.map(gameChoice)) : null}
      <p role="status">
        <strong>${OPEN_RECORD.moves(moves.length)} · ${describeRules(this.#fields.rules)}</strong>
        <br /><span class="muted">${assumed.length ? OPEN_RECORD.assumed : null}</span>
      </p>
      ${this.#fields.view()}
    `;
  }

  #view() {
    const record = this.#records.at(this.#chosen);
    return dialogForm([this.#sourceView(), record && this.#recordView(record)], {
      label: ANALYSIS.open,
      submit: async () => this.#showingErrors(() => this.#open()),
      form: this.#form,
    });
  }
}

/** @param {Rules} rules The rules on screen, which fill in for a record that has none. */
export const openRecordDialog = (rules) => new RecordDialog(rules);

/**
 * Opens the dialog for a record that is dropped or pasted anywhere on the screen.
 * @param {Rules} rules
 * @param {AbortSignal} signal
 */
export function acceptRecords(rules, signal) {
  /** @type {(event: Event, data: DataTransfer | null) => void} */
  function accept(event, data) {
    const [file, text] = [data?.files[0], data?.getData("text/plain")];
    if (!file && (!text || hasDialog())) return;
    event.preventDefault();
    if (file) openRecordDialog(rules).readFile(file);
    else if (text) openRecordDialog(rules).readText(text);
  }
  addEventListener("dragover", (event) => event.preventDefault(), { signal });
  addEventListener("drop", (event) => accept(event, event.dataTransfer), { signal });
  document.addEventListener("paste", (event) => accept(event, event.clipboardData), { signal });
}
