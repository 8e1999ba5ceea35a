// Finds what is new in a room's chat, whose lines have no ids.

/** @import { ChatLine } from "../../../protocol/js/types.js" */

/**
 * The last chat line that a player has read, without its text. Its index falls as older lines are dropped.
 * @typedef {{index: number, checksum: number}} Bookmark
 */

/** @param {ChatLine} line */
const checksumOf = ({ seat, text }) =>
  [...text].reduce((sum, char) => (31 * sum + (char.codePointAt(0) ?? 0)) | 0, seat);

/** Marks the last of `lines`, of which there is at least one. @type {(lines: ChatLine[]) => Bookmark} */
export function bookmarkOf(lines) {
  const index = lines.length - 1;
  return { index, checksum: checksumOf(lines[index]) };
}

/**
 * Returns the lines that came after both the last that a player read and the last that they wrote.
 * @type {(lines: ChatLine[], seat: number, read?: Bookmark) => ChatLine[]}
 */
export function unreadOf(lines, seat, read) {
  /** @type {(line: ChatLine, index: number) => unknown} */
  const isSeen = (line, index) =>
    line.seat === seat || (read && index <= read.index && checksumOf(line) === read.checksum);
  return lines.slice(lines.findLastIndex(isSeen) + 1);
}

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
