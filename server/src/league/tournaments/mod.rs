//! Tournaments: what people ask of them, how they are shown, and the director that moves them on.

mod director;
mod organising;
mod spectating;

use std::sync::Arc;

pub(crate) use self::director::Director;
use super::archive::{Records, Registrar};
use super::index::Index;
use crate::rooms::Services;

pub(crate) struct Tournaments {
    index: Arc<Index>,
    registrar: Arc<Registrar>,
    records: Records,
    services: Arc<Services>,
}

impl Tournaments {
    pub(super) fn new(
        index: Arc<Index>,
        registrar: Arc<Registrar>,
        records: Records,
        services: Arc<Services>,
    ) -> Self {
        Self { index, registrar, records, services }
    }
}
