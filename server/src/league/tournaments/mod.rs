//! Tournaments: the requests that change and read them, and the director that runs their rounds.

mod director;
mod organising;
mod spectating;

use std::sync::Arc;

pub(crate) use self::director::Director;
pub(crate) use self::organising::MAX_TOURNAMENT_NAME;
use super::archive::{Records, Registrar};
use super::index::Index;
use crate::rooms::Services;

#[derive(derive_more::Constructor)]
pub(crate) struct Tournaments {
    index: Arc<Index>,
    registrar: Arc<Registrar>,
    records: Records,
    services: Arc<Services>,
}
