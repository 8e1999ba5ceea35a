//! Starts and ends browsers' subscriptions to a player's push messages.

use std::time::Duration;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use inarow_protocol::http::{PushKeys, PushRemoval, PushRequest};
use inarow_protocol::{ErrorCode, PlayerId, Refusal, Timestamp, Why};

use super::encryption::encrypt;
use super::{WebPush, endpoints};
use crate::base::refusals::bad_field;
use crate::base::usage::Usage;
use crate::league::model::facts::{BrowserKeys, Fact, PushSubscription, digest, random_key};

/// The most subscriptions that a player may make in a day. Each stays in the ledger until the player is erased.
const MAX_PER_DAY: usize = 20;
const DAY: Duration = Duration::from_secs(24 * 60 * 60);
/// A new subscription counts as this many bytes against the address's write limit, for the cost of erasing it.
const SUBSCRIPTION_BYTES: usize = 16 * 1024;
const AUTH_BYTES: usize = 16;

/// Decodes base64 in either alphabet, with or without padding.
fn decode(text: &str) -> Option<Vec<u8>> {
    let text = text.trim_end_matches('=').replace('+', "-").replace('/', "_");
    BASE64_URL_SAFE_NO_PAD.decode(text).ok()
}

fn decode_keys(PushKeys { p256dh, auth }: &PushKeys) -> Result<BrowserKeys, Refusal> {
    let auth = decode(auth).filter(|auth| auth.len() == AUTH_BYTES);
    let auth = auth
        .ok_or_else(|| bad_field("keys.auth", Why::WrongValue, "must be 16 bytes in base64url"))?;
    let keys = decode(p256dh).map(|p256dh| BrowserKeys { p256dh, auth });
    keys.filter(|keys| encrypt(&[], keys).is_ok()).ok_or_else(|| {
        bad_field("keys.p256dh", Why::WrongValue, "must be a public key of P-256 in base64url")
    })
}

/// Refuses a new subscription if the player made the `MAX_PER_DAY`th newest of theirs less than a day ago.
fn check_pace(earlier: Option<Timestamp>, now: Timestamp) -> Result<(), Refusal> {
    let wait = earlier.map_or(Duration::ZERO, |at| (at + DAY).since(now));
    if wait.is_zero() {
        return Ok(());
    }
    let message = format!("a player can make {MAX_PER_DAY} push subscriptions in a day");
    Err(Refusal::new(ErrorCode::RateLimited, message)
        .because(Why::TooManySubscriptions)
        .retry_after(wait))
}

impl WebPush {
    /// Sends `player`'s messages to a browser from now on, in place of any other player's. `site` is the https
    /// address at which the browser reached this server.
    pub(crate) async fn subscribe(
        &self,
        player: PlayerId,
        request: PushRequest,
        site: String,
        usage: &Usage,
    ) -> Result<(), Refusal> {
        let endpoint = endpoints::parse_allowed(&request.endpoint, &self.options.push_origins)?;
        let keys = decode_keys(&request.keys)?;
        // Take the time first, so that an erasure that overtakes this request also covers the subscription.
        let at = self.services.time.now();
        let (asked, address) = (player.clone(), endpoint.to_string());
        let read = self.index.client().read(move |tx| {
            Ok((tx.subscription_at(&address, &asked)?, tx.subscribed_at(&asked, MAX_PER_DAY)?))
        });
        let (current, earlier) = read.await?;
        self.index.restrictions().refuse_erased("player", &player)?;
        if let Some((key, true)) = &current
            && self.subscription(key).await?.is_some_and(|it| it.keys == keys)
        {
            return Ok(());
        }
        check_pace(earlier, at)?;
        self.services.capacity.allow_room()?;
        // The new subscription would replace this one anyway, but only until an erasure removes the new one
        // from the ledger.
        self.end_subscriptions(Vec::from_iter(current.map(|(key, _)| key))).await?;
        usage.count_write(SUBSCRIPTION_BYTES);
        let subscription = PushSubscription { endpoint: endpoint.into(), keys, site };
        let fact = Fact::Subscribed { digest: digest(&player), at, subscription };
        self.index.write(&random_key("push"), &fact).await
    }

    /// Ends one of a player's subscriptions, or all of them. Writes nothing if there is none.
    pub(crate) async fn unsubscribe(
        &self,
        player: PlayerId,
        only: Option<PushRemoval>,
    ) -> Result<(), Refusal> {
        let endpoint = only.map(|only| endpoints::parse(&only.endpoint)).transpose()?;
        let keys = self.index.client().read(move |tx| {
            let Some(endpoint) = endpoint else { return tx.subscriptions(&player) };
            let own = tx.subscription_at(endpoint.as_str(), &player)?.filter(|(_, is_own)| *is_own);
            Ok(Vec::from_iter(own.map(|(key, _)| key)))
        });
        self.end_subscriptions(keys.await?).await
    }

    pub(super) async fn end_subscriptions(&self, keys: Vec<String>) -> Result<(), Refusal> {
        if keys.is_empty() {
            return Ok(());
        }
        self.index.write(&random_key("unsubscribed"), &Fact::Unsubscribed { keys }).await
    }

    /// Returns a player's current subscriptions, each with its ledger key.
    pub(super) async fn subscriptions_of(
        &self,
        player: &PlayerId,
    ) -> Result<Vec<(String, PushSubscription)>, Refusal> {
        let (asked, mut found) = (player.clone(), Vec::new());
        for key in self.index.client().read(move |tx| tx.subscriptions(&asked)).await? {
            found.extend(self.subscription(&key).await?.map(|subscription| (key, subscription)));
        }
        Ok(found)
    }

    async fn subscription(&self, key: &str) -> Result<Option<PushSubscription>, Refusal> {
        Ok(match self.index.client().fact(key).await? {
            Some(Fact::Subscribed { subscription, .. }) => Some(subscription),
            _ => None,
        })
    }
}
