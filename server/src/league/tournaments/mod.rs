//! Tournaments: the requests that change and read them, and the background task that runs their rounds.

mod director;
mod downloads;
mod entering;
mod organising;
mod series;
mod spectating;
mod spreadsheet;

pub(crate) use self::downloads::TournamentExport;
pub(super) use self::entering::NameLocks;
pub(crate) use self::entering::WantedName;
pub(crate) use self::organising::MAX_TOURNAMENT_NAME;
pub(super) use self::spectating::TOURNAMENTS_PER_PAGE;
