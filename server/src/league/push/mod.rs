//! Web Push: calls players back to their games with messages that their browsers show as notifications.
//!
//! Rooms decide whom to notify, and put the messages in a queue. The server's key and the browsers'
//! subscriptions are in the ledger, so any node can send to anyone.

mod delivery;
mod encryption;
mod endpoints;
mod sender;
mod subscriptions;
mod vapid;

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use tokio::sync::{OnceCell, Semaphore};

use self::vapid::VapidKey;
use super::Index;
use crate::rooms::Services;
use crate::settings::config::PushOptions;

/// The most requests to one push service that are under way at once.
const MAX_REQUESTS: usize = 64;

/// Keeps players' push subscriptions, and sends them the messages that rooms have queued.
pub(crate) struct WebPush {
    index: Arc<Index>,
    services: Arc<Services>,
    options: PushOptions,
    /// Empty until the key has been read from the ledger.
    key: OnceLock<VapidKey>,
    /// Created for the first message, because reading the system's certificates would slow the server's start.
    client: OnceCell<reqwest::Client>,
    /// Each push service has its own permits, so that a slow one delays only its own users.
    request_permits: HashMap<String, Semaphore>,
}

impl WebPush {
    pub(crate) fn new(index: Arc<Index>, services: Arc<Services>, options: PushOptions) -> Self {
        let with_permits = |service| (service, Semaphore::new(MAX_REQUESTS));
        let request_permits =
            endpoints::services(&options.push_origins).map(with_permits).collect();
        let (key, client) = Default::default();
        Self { index, services, options, key, client, request_permits }
    }
}
