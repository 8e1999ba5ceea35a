//! Tournaments: the requests that change and read them, and the background task that runs their rounds.

mod director;
mod organising;
mod spectating;

pub(crate) use self::organising::MAX_TOURNAMENT_NAME;
