// Plurals, numbers, lists and units in the language in use, for messages in every language.

import { language } from "./language.js";

export const MINUTE_MS = 60_000;
export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;

/**
 * Returns a function that gives a formatter for the language in use. Formatters are slow to create.
 * @template Formatter
 * @param {(tag: string) => Formatter} create
 */
function perLanguage(create) {
  /** @type {Record<string, Formatter>} */
  const formatters = {};
  return () => (formatters[language()] ??= create(language()));
}

const numbers = perLanguage((tag) => new Intl.NumberFormat(tag));
const lists = perLanguage((tag) => new Intl.ListFormat(tag));
const plurals = perLanguage((tag) => new Intl.PluralRules(tag));

/** @param {number} number */
export const formatNumber = (number) => numbers().format(number);

/** @param {string[]} items */
export const formatList = (items) => lists().format(items);

/**
 * Formats a length of time with a short unit, such as "5 мин".
 * @param {number} count
 * @param {"second" | "minute" | "hour" | "day"} unit
 */
export const formatUnit = (count, unit) =>
  count.toLocaleString(language(), { style: "unit", unit });

/**
 * Picks the form that suits `count`, and writes the number in place of its first `#`. Keep people's
 * names out of the forms, because a name may have a `#` too.
 * @param {number} count
 * @param {Partial<Record<Intl.LDMLPluralRule, string>> & {other: string}} forms
 */
export const plural = (count, forms) =>
  (forms[plurals().select(count)] ?? forms.other).replace("#", formatNumber(count));

/**
 * Joins sentences, leaving out any that are empty. A Chinese or Japanese full stop has its own space.
 * @param {unknown[]} sentences
 */
export const joinSentences = (sentences) =>
  sentences.filter(Boolean).join(" ").replaceAll("。 ", "。");

/**
 * Wraps a right-to-left name in Unicode isolates, so that the name cannot reorder the surrounding text.
 * @param {string} name
 */
export const bidiIsolate = (name) =>
  /[\u0590-\u08ff\u200f-\u206f\ufb1d-\ufeff]/.test(name) ? `\u2068${name}\u2069` : name;
