// Reads the home screen's lists, and the server's lobby.

import { until } from "../../../../scripts/js/harness/waiting.js";

/** Returns the text of each row of the list with this title, with the lines separated by `|`. */
export async function rowsIn(tab, name) {
  const rows = tab.page.getByRole("region", { name }).getByRole("listitem");
  return (await rows.allInnerTexts()).map((text) =>
    text
      .trim()
      .split(/\s*\n\s*/)
      .join("|"),
  );
}

/** Waits until someone is in a seek with this win length, and returns its listing. */
export const seekOn = (server, winLength = 3) =>
  until(async () => {
    const { rooms } = await (await fetch(`${server.url}/v1/rooms`)).json();
    return rooms.find(
      ({ seek, seats, rules }) => seek && seats.length && rules.win_length === winLength,
    );
  });
