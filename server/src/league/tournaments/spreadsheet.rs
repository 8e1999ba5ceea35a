//! Writes a tournament's standings and results as an `.xlsx` workbook.
//!
//! Each cell is stored as a number or as text, so the workbook reads the same in every locale, and no name can
//! become a formula or a date. A CSV file can promise neither.

use std::collections::HashMap;

use inarow_protocol::http::{
    EntrantStatus, PairingSystem, Standing, Tournament, TournamentGame, TournamentState,
};
use rust_xlsxwriter::{Format, Workbook, Worksheet, XlsxError};

const STANDINGS_HEADINGS: [&str; 5] = ["Rank", "Name", "Points", "Tiebreak", "Status"];
const GAMES_HEADINGS: [&str; 6] =
    ["Round", "Player 1", "Player 2", "Points 1", "Points 2", "Notes"];

pub(super) fn write(tournament: &Tournament) -> anyhow::Result<Vec<u8>> {
    let mut workbook = Workbook::new();
    for mut sheet in [standings_sheet(tournament)?, games_sheet(tournament)?] {
        sheet.set_row_format(0, &Format::new().set_bold())?.set_freeze_panes(1, 0)?.autofit();
        workbook.push_worksheet(sheet);
    }
    Ok(workbook.save_to_buffer()?)
}

/// The points for a bye, or `None` if a bye does not count.
fn bye_points(tournament: &Tournament) -> Option<f64> {
    (tournament.summary.settings.system == PairingSystem::Swiss).then_some(1.0)
}

/// A row for each entrant. The columns after the status have the points that each round added to their total.
fn standings_sheet(tournament: &Tournament) -> Result<Worksheet, XlsxError> {
    let mut sheet = Worksheet::new();
    sheet.set_name("Standings")?.write_row(0, 0, STANDINGS_HEADINGS)?;
    let mut rows = HashMap::new();
    for (row, Standing { person, placing }) in (1..).zip(&tournament.standings) {
        rows.insert(placing.entrant, row);
        let status = match placing.status {
            EntrantStatus::Withdrawn => "withdrawn",
            EntrantStatus::Removed => "removed",
            EntrantStatus::Absent => "absent",
            _ if tournament.summary.state == TournamentState::Finished => "finished",
            _ => "playing",
        };
        sheet.write(row, 0, placing.rank as f64)?.write(row, 1, &person.name)?;
        sheet.write_row(row, 2, [placing.points, placing.tiebreak])?.write(row, 4, status)?;
    }
    for (number, round) in (1..).zip(&tournament.rounds) {
        let column = STANDINGS_HEADINGS.len() as u16 + number - 1;
        sheet.write(0, column, format!("Round {number}"))?;
        let counted = round.games.iter().filter(|game| !game.result.annulled);
        let scores = counted
            .filter_map(|game| Some(game.pairing.entrants.into_iter().zip(game.result.points?)));
        for (entrant, points) in
            scores.flatten().chain(round.bye_entrant.zip(bye_points(tournament)))
        {
            sheet.write(rows[&entrant], column, points)?;
        }
    }
    Ok(sheet)
}

/// A row for each game and each bye.
fn games_sheet(tournament: &Tournament) -> Result<Worksheet, XlsxError> {
    let names: HashMap<_, _> =
        tournament.standings.iter().map(|it| (it.placing.entrant, &it.person.name)).collect();
    let mut sheet = Worksheet::new();
    sheet.set_name("Games")?.write_row(0, 0, GAMES_HEADINGS)?;
    let mut row = 0;
    for (number, round) in (1..).zip(&tournament.rounds) {
        for TournamentGame { pairing, result, .. } in &round.games {
            row += 1;
            let notes = [
                result.forfeit.then_some("forfeit"),
                result.corrected.then_some("corrected"),
                result.annulled.then_some("annulled"),
            ];
            sheet.write(row, 0, number)?;
            sheet.write_row(row, 1, pairing.entrants.map(|entrant| names[&entrant]))?;
            sheet.write_row(row, 3, result.points.into_iter().flatten())?;
            sheet.write(row, 5, Vec::from_iter(notes.into_iter().flatten()).join(", "))?;
        }
        if let Some(entrant) = round.bye_entrant {
            row += 1;
            sheet.write(row, 0, number)?.write(row, 1, names[&entrant])?;
            sheet.write(row, 3, bye_points(tournament))?.write(row, 5, "bye")?;
        }
    }
    Ok(sheet)
}
