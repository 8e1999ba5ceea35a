// Reads the home screen's lists.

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
