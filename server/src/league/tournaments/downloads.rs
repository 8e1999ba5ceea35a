//! A tournament as a file: its games as one SGF collection or a zip of SGF files, or its standings as a
//! spreadsheet.

use std::io::{Cursor, Write};
use std::str::FromStr;
use std::time::Duration;

use deunicode::deunicode;
use inarow_protocol::http::GameRecord;
use inarow_protocol::{ErrorCode, Refusal, TournamentId, Why};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::spreadsheet;
use crate::base::refusals::bad_field;
use crate::base::usage::Usage;
use crate::league::archive::{Export, FileType, SgfEvent, black_and_white_names};
use crate::league::encoding::write_in_background;
use crate::league::{League, Viewer};

const GAMES_PER_BATCH: usize = 32;
/// How much of a player's name goes into a file's name. Windows limits a whole path to 260 characters.
const MAX_NAME_IN_FILE_NAME: usize = 32;
/// A spreadsheet is small but slow to make, so it counts as a download of this many times the tournament's JSON.
const SPREADSHEET_COST_FACTOR: usize = 16;

/// A file format in which a tournament can be exported.
#[derive(Clone, Copy)]
pub(crate) enum TournamentExport {
    Sgf,
    Zip,
    Xlsx,
}

impl FromStr for TournamentExport {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        match text.trim_start_matches('.').to_ascii_lowercase().as_str() {
            "sgf" => Ok(Self::Sgf),
            "zip" => Ok(Self::Zip),
            "xlsx" => Ok(Self::Xlsx),
            _ => {
                let problem = "must be `sgf`, `zip` or `xlsx` for a tournament";
                Err(bad_field("format", Why::WrongValue, problem))
            }
        }
    }
}

impl TournamentExport {
    pub(crate) fn file_type(self) -> FileType {
        match self {
            Self::Sgf => Export::Sgf.file_type(),
            Self::Zip => FileType { extension: "zip", media_type: "application/zip" },
            Self::Xlsx => FileType {
                extension: "xlsx",
                media_type: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
            },
        }
    }
}

/// One of a tournament's ended games.
struct ExportedGame {
    round: usize,
    /// Black's name, then white's.
    names: [String; 2],
    sgf: String,
}

impl League {
    /// Returns the contents of a tournament's file. The work counts against `reader`'s download limit.
    pub(crate) async fn export_tournament(
        &self,
        id: TournamentId,
        format: TournamentExport,
        reader: &Usage,
    ) -> Result<Vec<u8>, Refusal> {
        Ok(match format {
            TournamentExport::Sgf => {
                let games = self.exported_games(id, reader).await?;
                String::from_iter(games.iter().flat_map(|game| [&game.sgf, "\n"])).into()
            }
            TournamentExport::Zip => {
                let games = self.exported_games(id, reader).await?;
                write_in_background(move || zip_of(&games)).await
            }
            TournamentExport::Xlsx => {
                let json = self.tournament_json(id, 0, Duration::ZERO, None, false).await?;
                reader.throttle_download(json.len() * SPREADSHEET_COST_FACTOR).await;
                write_in_background(move || spreadsheet::write(&serde_json::from_slice(&json)?))
                    .await
            }
        })
    }

    /// The tournament and round of a game. Returns `None` if the record shows no tournament, as a private
    /// tournament's records do not to strangers.
    pub(crate) async fn sgf_event(&self, record: &GameRecord) -> Result<Option<SgfEvent>, Refusal> {
        let Some(id) = record.tournament else { return Ok(None) };
        let tournament = match self.index.client().tournament(id).await {
            Err(refusal) if refusal.code == ErrorCode::NotFound => return Ok(None),
            found => found?.tournament,
        };
        let game = tournament.ended_games().into_iter().find(|&(_, id)| Some(id) == record.id);
        let name = tournament.spec.settings.name.clone();
        Ok(Some(SgfEvent { name, round: game.map(|(round, _)| round) }))
    }

    /// A tournament's ended games in the order of their rounds, leaving out any whose moves were not kept.
    async fn exported_games(
        &self,
        id: TournamentId,
        reader: &Usage,
    ) -> Result<Vec<ExportedGame>, Refusal> {
        let tournament = self.index.client().tournament(id).await?.tournament;
        let mut games = Vec::new();
        for round_games in tournament.ended_games().chunk_by(|a, b| a.0 == b.0) {
            let round = round_games[0].0;
            let event =
                SgfEvent { name: tournament.spec.settings.name.clone(), round: Some(round) };
            for batch in round_games.chunks(GAMES_PER_BATCH) {
                let ids = batch.iter().map(|&(_, id)| id).collect();
                let records = self.records(ids, &Viewer::Anyone).await?;
                for record in records.iter().filter(|record| matches!(record.moves, Some(Some(_))))
                {
                    let sgf = Export::Sgf.write(record, Some(&event))?;
                    reader.throttle_download(sgf.len()).await;
                    games.push(ExportedGame { round, names: black_and_white_names(record), sgf });
                }
            }
        }
        Ok(games)
    }
}

/// Puts each game in a file of its own, because RenLib reads only the first game of a collection.
fn zip_of(games: &[ExportedGame]) -> anyhow::Result<Vec<u8>> {
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    let digits = games.len().to_string().len();
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (number, ExportedGame { round, names, sgf }) in (1..).zip(games) {
        let [black, white] = names.each_ref().map(|name| file_name_part(name));
        zip.start_file(format!("{number:0digits$}-round-{round}-{black}-vs-{white}.sgf"), options)?;
        zip.write_all(sgf.as_bytes())?;
    }
    Ok(zip.finish()?.into_inner())
}

/// Spells a name in ASCII letters, digits and `_`. RenLib cannot open a file whose name has a character
/// outside the system's code page.
fn file_name_part(name: &str) -> String {
    let ascii = deunicode(name);
    let words = ascii.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut part = Vec::from_iter(words).join("_");
    part.truncate(MAX_NAME_IN_FILE_NAME);
    part
}
