// Finds what is new in a room's chat, whose lines have no ids.

/** @import { ChatLine } from "../../../protocol/js/types.js" */

/** Identifies a line without keeping its text. @param {ChatLine} line */
export const checksum = ({ seat, text }) =>
  [...text].reduce((sum, char) => (31 * sum + (char.codePointAt(0) ?? 0)) | 0, seat);

/**
 * Returns the lines that came after both the last that a player read and the last that they wrote.
 * @type {(lines: ChatLine[], seat: number, lastRead?: number) => ChatLine[]}
 */
export const unreadOf = (lines, seat, lastRead) =>
  lines.slice(lines.findLastIndex((line) => line.seat === seat || checksum(line) === lastRead) + 1);

/**
 * Returns a seat's lines in `latest` that come after those already known. `latest` may lack the oldest lines.
 * @type {(seat: number | null, known: ChatLine[], latest: ChatLine[]) => ChatLine[]}
 */
export function newLinesOf(seat, known, latest) {
  const [before, after] = [known, latest].map((lines) => lines.filter((at) => at.seat === seat));
  const overlapsBy = (/** @type {number} */ count) =>
    before.slice(before.length - count).every(({ text }, index) => text === after[index].text);
  let overlap = Math.min(before.length, after.length);
  while (!overlapsBy(overlap)) overlap--;
  return after.slice(overlap);
}
