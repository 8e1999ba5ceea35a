// The new game form's values: editing, validating, and converting them to rules.

import assert from "node:assert/strict";
import { test } from "node:test";

import { DAY_MS } from "../../../protocol/js/board/internals.js";
import { info } from "../../web/info.js";
import { BLANK_DRAFT } from "../../web/screens/home/choices.js";
import { customFrom, customRules, validateDraft, withField } from "../../web/screens/home/draft.js";
import { completeRules, presetOf } from "../../web/screens/home/game-rules.js";

info.max_edge = 1000;
const away_grace_ms = 7 * DAY_MS;

const draft = (changes) => ({ ...BLANK_DRAFT, game: "custom", ...changes });
const custom = (changes) => ({ ...customFrom(), ...changes });
const rulesOf = (draft, custom, start) =>
  completeRules(draft.game === "custom" ? customRules(custom) : presetOf(draft), draft, start);
const sizeOf = ({ rows, cols, win_length }) => `${rows}x${cols}/${win_length}`;

test("a preset has no clock, unless the game is rated or a quick match", () => {
  const gomoku = draft({ game: "gomoku" });
  const clock = { initial_ms: 300_000, increment_ms: 3000, first_turn_ms: 30_000 };
  assert.deepEqual(rulesOf(gomoku, custom(), "invite"), { preset: "gomoku", away_grace_ms });
  assert.deepEqual(rulesOf(gomoku, custom(), "match"), { preset: "gomoku", clock });
  const rated = { ...gomoku, isRated: true };
  assert.deepEqual(rulesOf(rated, custom(), "invite"), {
    preset: "gomoku",
    clock,
    rated: true,
    undo: "off",
  });
  assert.deepEqual(rulesOf(rated, custom(), "computer"), { preset: "gomoku", away_grace_ms });
});

test("a typed clock is converted to milliseconds, and swap2 has a longer first turn", () => {
  const typed = draft({ game: "gomoku-swap2", clock: "other", minutes: "0.5", seconds: "1.5" });
  assert.deepEqual(rulesOf(typed, custom(), "invite").clock, {
    initial_ms: 30_000,
    increment_ms: 1500,
    first_turn_ms: 90_000,
  });
});

test("a quick match with no clock chosen has the server's quick rules", (t) => {
  const quick = { rows: 15, clock: { initial_ms: 1 } };
  info.quick_rules = { renju: quick };
  t.after(() => delete info.quick_rules);
  const rulesWith = (changes) => rulesOf(draft({ game: "renju", ...changes }), custom(), "match");
  assert.deepEqual(rulesWith({}), quick);
  assert.deepEqual(rulesWith({ isRated: true }), { ...quick, rated: true, undo: "off" });
  assert.equal(rulesWith({ clock: "3+2" }).clock.initial_ms, 180_000);
});

test("a clock of days has no short first move, and needs nobody online", () => {
  const rulesWith = (changes) => rulesOf(draft({ game: "renju", ...changes }), custom(), "invite");
  assert.deepEqual(rulesWith({ clock: "3d" }), { preset: "renju", clock: { turn_ms: 3 * DAY_MS } });
  assert.deepEqual(rulesWith({ clock: "other", minutes: "10080", seconds: "0" }), {
    preset: "renju",
    clock: { initial_ms: 7 * DAY_MS, increment_ms: 0, first_turn_ms: 7 * DAY_MS },
    wait_for_all: false,
    away_grace_ms,
  });
});

test("only an untimed game for two asks for a week of grace, and only if the server gives less", (t) => {
  const graceOf = (players) => rulesOf(draft(), custom({ players }), "invite").away_grace_ms;
  assert.deepEqual(["2", "3"].map(graceOf), [away_grace_ms, undefined]);
  info.away_grace_ms = 8 * DAY_MS;
  t.after(() => delete info.away_grace_ms);
  assert.equal(graceOf("2"), undefined);
});

test("seats are dealt to teams in turn, except those that were picked", () => {
  const teamsOf = (sides) =>
    rulesOf(draft(), custom({ players: "4", teams: "2", sides }), "invite").teams.join(" ");
  assert.equal(teamsOf({}), "1,3 2,4");
  assert.equal(teamsOf({ 2: "1", 3: "2" }), "1,2 3,4");
  assert.equal(teamsOf({ 1: "3" }), "1,3 2,4");
});

test("turning on renju corrects only the fields that conflict with it", () => {
  const renju = withField(custom({ rows: "19", players: "3", gravity: true }), "renju", true);
  assert.deepEqual([sizeOf(renju), renju.players, renju.gravity], ["19x15/5", "2", false]);
  assert.equal(validateDraft(draft(), renju, "invite"), undefined);
});

test("a gomoku start position enlarges the default board, and no other", () => {
  assert.equal(sizeOf(withField(custom(), "start", "h8")), "15x15/5");
  assert.equal(sizeOf(withField(custom(), "start", "b2")), "3x3/3");
  assert.equal(sizeOf(withField(custom(), "start", "z26")), "3x3/3");
  assert.equal(sizeOf(withField(custom({ rows: "4" }), "start", "h8")), "4x3/3");
});

test("a pasted record sets the default board to its own game", () => {
  const paste = (text) => withField(custom(), "start", text);
  const { rows, win_length, renju } = paste("(;SZ[13]RU[4];B[gg])");
  assert.deepEqual([rows, win_length, renju], ["13", "5", true]);
  const { cols, gravity } = paste("4453");
  assert.deepEqual([cols, gravity], ["7", true]);
});

test("each invalid draft is reported at the field to change", () => {
  const gomoku = { rows: "15", cols: "15", win_length: "5" };
  for (const [field, text, rules, options = {}, mode = "invite"] of [
    ["rows", /whole number from 1 to 1,000\./, { rows: "1001" }],
    ["cols", /whole number/, { cols: "" }],
    ["players", /whole number/, { players: "2.5" }],
    ["win_length", /from 1 to 3\./, { win_length: "4" }],
    ["players", /Renju needs two players/, { ...gomoku, renju: true, players: "3" }],
    ["start", /Swap2 begins on an empty board/, { ...gomoku, swap2: true, start: "h8" }],
    ["start", /A rated game/, { start: "b2" }, { isRated: true }],
    ["undo", /rated game/, { undo: "free" }, { isRated: true }],
    ["players", /A challenge/, { players: "1" }, {}, "challenge"],
    ["teams", /Team 2 has no players/, { players: "3", teams: "2", sides: { 2: "1" } }],
    ["turns", /A game with a clock/, { turns: "free" }, { clock: "3+2" }],
    ["turns", /A quick match/, { turns: "free" }, {}, "match"],
    ["players", /Playing the computer/, { players: "1" }, {}, "computer"],
    ["minutes", /from 0.05/, {}, { clock: "other", minutes: "0" }],
  ]) {
    const error = validateDraft(draft(options), custom(rules), mode);
    assert.equal(error?.field, field, `${text}`);
    assert.match(error.text, text);
  }
});

test("invalid custom rules do not block a preset", () => {
  assert.equal(validateDraft(draft({ game: "renju" }), custom({ rows: "" }), "invite"), undefined);
});
