// Finds what is wrong with a translation, and which English messages the source does not use.

import { load } from "../../../scripts/js/harness/packages.js";

const { Linter } = await load("eslint");

/**
 * The numbers that stand for a message's parameters: the second parameter gets 100 more than the first, and so
 * on. Between them they select every plural form that a number of three digits can.
 */
const SAMPLES = [200, 221, 222, 225, 211];

const argumentsFor = (sample) => [0, 1, 2, 3, 4].map((index) => sample + 100 * index);

/** Maps the path of each message, such as `CONTROLS.undo`, to its text. Flags and empty strings are left out. */
function textsOf(message, sample = SAMPLES[0], path = "") {
  if (typeof message === "function") return textsOf(message(...argumentsFor(sample)), sample, path);
  if (typeof message === "string") return new Map(message ? [[path, message]] : []);
  return new Map(
    Object.entries(message ?? {}).flatMap(([key, inner]) => [
      ...textsOf(inner, sample, path ? `${path}.${key}` : key),
    ]),
  );
}

const valueAt = (messages, path) => path.split(".").reduce((value, key) => value?.[key], messages);

/** Lists the messages that a translation lacks, has too many, or writes with other parameters. */
export function compareMessages(english, translated) {
  const problems = new Set();
  for (const sample of SAMPLES) {
    const [wanted, found] = [textsOf(english, sample), textsOf(translated, sample)];
    for (const path of found.keys())
      if (!wanted.has(path)) problems.add(`${path} is not in English`);
    for (const [path, original] of wanted) {
      const text = found.get(path);
      const kind = typeof valueAt(english, path);
      if (!text) problems.add(`${path} is missing`);
      else if (typeof valueAt(translated, path) !== kind) problems.add(`${path} must be a ${kind}`);
      else if (/undefined|NaN/.test(text))
        problems.add(`${path} reads a parameter that it is not given`);
      else
        for (const [index, value] of argumentsFor(sample).entries())
          if (original.includes(value) && !text.includes(value))
            problems.add(`${path} drops parameter ${index + 1}`);
    }
  }
  return [...problems];
}

/** Returns the nodes of a module that match an ESLint selector. */
function select(source, selector) {
  const nodes = [];
  const collect = { create: () => ({ [selector]: (node) => nodes.push(node) }) };
  const config = { plugins: { own: { rules: { collect } } }, rules: { "own/collect": "error" } };
  const fatal = new Linter()
    .verify(source, config, { allowInlineConfig: false })
    .find((it) => it.fatal);
  if (fatal) throw new SyntaxError(`line ${fatal.line}: ${fatal.message}`);
  return nodes;
}

/** Lists the calls of `plural` that lack `other`, or a form that a whole number can select. */
export function missingPluralForms(source, tag) {
  const rules = new Intl.PluralRules(tag);
  const needed = new Set([
    ...Array.from({ length: 200 }, (_, count) => rules.select(count)),
    "other",
  ]);
  return select(source, "CallExpression[callee.name=plural]").flatMap((call) => {
    const given = call.arguments[1]?.properties?.map(({ key }) => key?.name) ?? [];
    const missing = [...needed].filter((form) => !given.includes(form));
    return missing.map((form) => `line ${call.loc.start.line} lacks the plural form "${form}"`);
  });
}

/** Returns the paths that an expression reads. A computed key, or passing an object on, reads all under it. */
function pathsRead(node, path) {
  const { parent } = node;
  if (parent.type === "MemberExpression" && !parent.computed)
    return pathsRead(parent, `${path}.${parent.property.name}`);
  const names = parent.init === node && parent.id.properties?.map(({ key }) => key?.name);
  return names && names.every(Boolean) ? names.map((name) => `${path}.${name}`) : [path];
}

const isDeferred = (node) =>
  node && (/Function|PropertyDefinition/.test(node.type) || isDeferred(node.parent));

/** Finds where a module reads the objects in `english`, leaving out their imports, exports and registration. */
function readsOf(english, source) {
  const elsewhere =
    "ImportSpecifier > *, ExportSpecifier > *, VariableDeclarator > .id, " +
    "MemberExpression[computed=false] > .property, CallExpression[callee.name=translatable] *";
  return select(source, `Identifier[name=/^[A-Z]/]:not(${elsewhere})`)
    .filter(({ name }) => Object.hasOwn(english, name))
    .flatMap((node) => pathsRead(node, node.name).map((path) => ({ path, node })));
}

/** Lists the English messages that none of the sources reads. */
export function unusedMessages(english, sources) {
  const read = sources.flatMap((source) => readsOf(english, source).map(({ path }) => `${path}.`));
  const isRead = (path) => read.some((it) => path.startsWith(it) || it.startsWith(path));
  return [...textsOf(english).keys()].filter((path) => !isRead(`${path}.`));
}

/** Lists the messages that a module copies while it loads, which would stay in English. */
export const readWhileLoading = (english, source) =>
  readsOf(english, source)
    .filter(({ path, node }) => !isDeferred(node) && typeof valueAt(english, path) !== "object")
    .map(({ path }) => path);
