//! Exports records in formats that other programs read: SGF, Piskvork's `.psq`, and `h8` notation.

use std::fmt::Write;
use std::str::FromStr;
use std::time::{Duration, UNIX_EPOCH};

use inarow_protocol::http::GameRecord;
use inarow_protocol::{
    Cell, DrawReason, Mark, Phase, Refusal, RetireReason, Side, Timestamp, Why, WinReason,
};

use crate::base::refusals::bad_field;

/// The letter for each coordinate in SGF. `h8` uses only the lower-case ones.
const LETTERS: &[u8; 52] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// A file format in which a game can be exported.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Export {
    Sgf,
    Psq,
    H8,
}

/// How a downloaded file is labelled.
pub(crate) struct FileType {
    pub(crate) extension: &'static str,
    pub(crate) media_type: &'static str,
}

/// The tournament that a game was played in, which SGF calls its event.
pub(crate) struct SgfEvent {
    pub(crate) name: String,
    /// From 1. `None` if the tournament was ended during the game's round, and so dropped that round.
    pub(crate) round: Option<usize>,
}

impl FromStr for Export {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        match text.trim_start_matches('.').to_ascii_lowercase().as_str() {
            "sgf" => Ok(Self::Sgf),
            "psq" => Ok(Self::Psq),
            "h8" => Ok(Self::H8),
            _ => Err(bad_field("format", Why::WrongValue, "must be `sgf`, `psq` or `h8`")),
        }
    }
}

impl Export {
    pub(crate) fn file_type(self) -> FileType {
        let (extension, media_type) = match self {
            Self::Sgf => ("sgf", "application/x-go-sgf; charset=utf-8"),
            Self::Psq => ("psq", "text/plain; charset=utf-8"),
            Self::H8 => ("txt", "text/plain; charset=utf-8"),
        };
        FileType { extension, media_type }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Sgf => "sgf",
            Self::Psq => "psq",
            Self::H8 => "h8",
        }
    }

    /// Writes the game in this format, or refuses if the format cannot represent it.
    pub(crate) fn write(
        self,
        record: &GameRecord,
        event: Option<&SgfEvent>,
    ) -> Result<String, Refusal> {
        let text = TwoColourGame::from_record(record).and_then(|game| match self {
            Self::Sgf => game.to_sgf(event),
            Self::Psq => game.to_piskvork_psq(),
            Self::H8 => game.to_h8_notation(),
        });
        text.map_err(|cause| {
            let problem = format_args!("{} cannot hold this game: {cause}", self.name());
            bad_field("format", Why::DoesNotFit, problem)
        })
    }
}

/// The side that export formats call black.
fn black_side(record: &GameRecord) -> Side {
    record.black.unwrap_or(Side(1))
}

/// The names of black's players and of white's, in a game of two sides.
pub(crate) fn black_and_white_names(record: &GameRecord) -> [String; 2] {
    [true, false].map(|is_black| {
        let side = record.players.iter().filter(|it| (it.side == black_side(record)) == is_black);
        Vec::from_iter(side.map(|player| player.name.as_str())).join(", ")
    })
}

/// The exported text, or why the format cannot represent the game.
type Exported = Result<String, &'static str>;

/// A two-sided game, with the sides named as export formats name them: black places the first mark.
struct TwoColourGame<'a> {
    record: &'a GameRecord,
    black: Side,
    moves: &'a [Mark],
}

impl<'a> TwoColourGame<'a> {
    fn from_record(record: &'a GameRecord) -> Result<Self, &'static str> {
        if record.players.iter().map(|player| player.side).max() != Some(Side(2)) {
            return Err("it does not have two sides");
        }
        let moves = record.moves.as_ref().and_then(Option::as_deref);
        let moves = moves.ok_or("its moves were not kept")?;
        Ok(Self { record, black: black_side(record), moves })
    }

    /// Yields each mark's cell, and whether the mark is black.
    fn stones(&self) -> impl Iterator<Item = (Cell, bool)> {
        let rules = &self.record.rules;
        self.moves.iter().enumerate().map(|(index, mark)| match rules.opening() {
            Some(_) => (mark.cell, index % 2 == 0),
            None => (mark.cell, rules.side_of(mark.seat) == Some(self.black)),
        })
    }

    /// The cells in order, for formats that assume that black and white alternate.
    fn alternating(&self) -> Result<impl Iterator<Item = Cell>, &'static str> {
        match self.stones().enumerate().all(|(index, (_, is_black))| is_black == (index % 2 == 0)) {
            true => Ok(self.moves.iter().map(|mark| mark.cell)),
            false => Err("its colours do not alternate"),
        }
    }

    fn to_piskvork_psq(&self) -> Exported {
        let rules = &self.record.rules;
        let line = |Cell { row, col }| format!("{},{},0\r\n", col + 1, row + 1);
        let marks: String = self.alternating()?.map(line).collect();
        Ok(format!("Piskvorky {}x{}, 0:0, 0\r\n{marks}-1\r\n", rules.cols(), rules.rows()))
    }

    fn to_h8_notation(&self) -> Exported {
        let rules = &self.record.rules;
        if rules.cols() > 26 {
            return Err("it has more than 26 columns");
        }
        let name = |Cell { row, col }| format!("{}{}", axis_letter(col), rules.rows() - row);
        Ok(self.alternating()?.map(name).collect())
    }

    fn to_sgf(&self, event: Option<&SgfEvent>) -> Exported {
        let rules = &self.record.rules;
        let size = match (rules.cols(), rules.rows()) {
            (53.., _) | (_, 53..) => return Err("its board is larger than 52×52"),
            (cols, rows) if cols == rows => cols.to_string(),
            (cols, rows) => format!("{cols}:{rows}"),
        };
        let [black, white] = black_and_white_names(self.record);
        let properties = [
            ("SZ", Some(size)),
            ("RU", rules.gomocup_rule().map(|rule| rule.to_string())),
            ("DT", Some(sgf_date(self.record.started_at))),
            ("EV", event.map(|event| event.name.clone())),
            ("RO", event.and_then(|event| event.round).map(|round| round.to_string())),
            ("PB", Some(black)),
            ("PW", Some(white)),
            ("RE", Some(self.sgf_result_text())),
        ];
        let mut text = String::from("(;FF[4]GM[4]CA[UTF-8]");
        for (name, value) in properties {
            text.extend(value.map(|value| format!("{name}[{}]", sgf_text(&value))));
        }
        for (Cell { row, col }, is_black) in self.stones() {
            let _ =
                write!(text, ";{}[{}{}]", sgf_colour(is_black), axis_letter(col), axis_letter(row));
        }
        Ok(text + ")")
    }

    fn sgf_result_text(&self) -> String {
        let Phase::Won { winner, reason, .. } = self.record.status.phase else {
            let is_void = self.record.status.phase == Phase::Drawn { reason: DrawReason::Aborted };
            return if is_void { "Void" } else { "0" }.into();
        };
        let all_lost_by = |cause| {
            let mut losers = self.record.players.iter().filter(|player| player.side != winner);
            losers.all(|player| player.retired == Some(cause))
        };
        let how = match reason {
            WinReason::Line => "",
            _ if all_lost_by(RetireReason::Resigned) => "R",
            _ if all_lost_by(RetireReason::Timeout) => "T",
            _ => "F",
        };
        format!("{}+{how}", sgf_colour(winner == self.black))
    }
}

/// Makes text safe as an SGF value. The RenLib program knows no escapes: it starts a new node at any `;`, and
/// ends a value at any `]`, after which a parenthesis ends the game. So those characters are replaced.
fn sgf_text(text: &str) -> String {
    text.replace('\\', r"\\").replace('[', "(").replace(']', ")").replace(';', ",")
}

/// The day in UTC, as `YYYY-MM-DD`.
fn sgf_date(at: Timestamp) -> String {
    let time = humantime::format_rfc3339(UNIX_EPOCH + Duration::from_millis(at.0));
    format!("{:.10}", time.to_string())
}

fn axis_letter(coordinate: u32) -> char {
    LETTERS[coordinate as usize].into()
}

fn sgf_colour(is_black: bool) -> char {
    if is_black { 'B' } else { 'W' }
}
