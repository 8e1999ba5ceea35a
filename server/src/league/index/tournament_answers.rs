//! The answers about one version of a tournament: all of it, or only the parts that a follower lacks.
//!
//! A follower names the parts that it has by digests of their contents. So no node needs any history, and a
//! correction, an erasure or a restored backup needs no handling of its own.

use std::sync::Arc;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use bytes::Bytes;
use foldhash::HashSet;
use hashlink::LruCache;
use inarow_protocol::http::TournamentParts;
use inarow_protocol::{Refusal, Why};
use parking_lot::Mutex;
use serde::Serialize;
use sha2::{Digest as _, Sha256};
use tokio::sync::OnceCell;

use crate::base::refusals::bad_field;
use crate::base::usage::Usage;
use crate::league::encoding::{encode_json, write_in_background};

const DIGEST_BYTES: usize = 6;
/// How many different answers are kept for one version. Most followers lack the same parts.
const MAX_ANSWERS: usize = 8;
/// An answer is small but may have to be compressed, so its parts count as this many times their JSON.
const COST_FACTOR: usize = 2;

type Digest = [u8; DIGEST_BYTES];

/// A follower's request for the parts that it lacks.
pub(crate) struct PartsRequest<'a> {
    have: HashSet<Digest>,
    reader: &'a Usage,
}

impl<'a> PartsRequest<'a> {
    /// Reads the parameter `have`. The answer will count against `reader`'s download limit.
    pub(crate) fn new(have: &str, reader: &'a Usage) -> Result<Self, Refusal> {
        let is_first = have.eq_ignore_ascii_case(TournamentParts::HAVE_NONE);
        let bytes = BASE64_URL_SAFE_NO_PAD.decode(if is_first { "" } else { have });
        match bytes.as_deref().map(<[u8]>::as_chunks) {
            Ok((digests, [])) => Ok(Self { have: digests.iter().copied().collect(), reader }),
            _ => Err(bad_field(
                "have",
                Why::WrongValue,
                "must be `none`, or the last answer's `have`",
            )),
        }
    }
}

/// Everything that makes one answer of a version differ from another.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Variant {
    /// Whether each part is sent, in the order of [`Answers::digests`].
    is_sent: Vec<bool>,
    gzip: bool,
}

/// One version of a tournament, with the answers that have been made from it.
pub(in crate::league) struct Answers {
    all: Arc<TournamentParts>,
    /// Each part's digest and the length of its JSON: first the people, then the pairings, then the results.
    digests: Vec<(Digest, usize)>,
    /// The length of the standings' JSON, which every answer has.
    standings_bytes: usize,
    /// The whole tournament, plain and compressed.
    whole: [OnceCell<Bytes>; 2],
    in_parts: Mutex<LruCache<Variant, Arc<OnceCell<Bytes>>>>,
}

impl Answers {
    pub(in crate::league) fn new(mut all: TournamentParts) -> Self {
        let digests =
            [digests_of(&all.people), digests_of(&all.pairings), digests_of(&all.results)].concat();
        all.have = match &digests[..] {
            [] => TournamentParts::HAVE_NONE.into(),
            _ => BASE64_URL_SAFE_NO_PAD.encode(Vec::from_iter(digests.iter().flat_map(|it| it.0))),
        };
        let in_parts = Mutex::new(LruCache::new(MAX_ANSWERS));
        let standings = serde_json::to_vec(&all.standings).expect("standings are valid JSON");
        let standings_bytes = standings.len();
        Self { all: Arc::new(all), digests, standings_bytes, whole: Default::default(), in_parts }
    }

    pub(in crate::league) async fn whole(&self, gzip: bool) -> Bytes {
        let encode = move |all: &TournamentParts| {
            encode_json(&all.join().expect("no part has been left out"), gzip)
        };
        self.encode_once(&self.whole[usize::from(gzip)], encode).await
    }

    /// Returns the parts that a follower lacks. They are encoded once for all who lack the same.
    pub(in crate::league) async fn parts(
        &self,
        PartsRequest { have, reader }: PartsRequest<'_>,
        gzip: bool,
    ) -> Bytes {
        let is_sent = Vec::from_iter(self.digests.iter().map(|(digest, _)| !have.contains(digest)));
        let lengths =
            self.digests.iter().zip(&is_sent).filter(|it| *it.1).map(|((_, length), _)| length);
        let bytes = self.standings_bytes + lengths.sum::<usize>();
        reader.throttle_download(COST_FACTOR * bytes).await;
        let variant = Variant { is_sent, gzip };
        let answer =
            self.in_parts.lock().entry(variant.clone()).or_insert_with(Arc::default).clone();
        self.encode_once(&answer, move |all| encode(all, &variant)).await
    }

    async fn encode_once(
        &self,
        answer: &OnceCell<Bytes>,
        encode: impl FnOnce(&TournamentParts) -> anyhow::Result<Vec<u8>> + Send + 'static,
    ) -> Bytes {
        let all = self.all.clone();
        let write = || async { write_in_background(move || encode(&all)).await.into() };
        answer.get_or_init(write).await.clone()
    }
}

/// A digest covers the part's place in its list, because two rounds can have the same results.
fn digests_of(parts: &[impl Serialize]) -> Vec<(Digest, usize)> {
    let digest = |place_and_part| {
        let json = serde_json::to_vec(&place_and_part).expect("a part is valid JSON");
        (*Sha256::digest(&json).first_chunk().expect("a hash is longer than a digest"), json.len())
    };
    parts.iter().enumerate().map(digest).collect()
}

fn encode(all: &TournamentParts, variant: &Variant) -> anyhow::Result<Vec<u8>> {
    fn keep<T: Clone>(parts: &[Option<T>], is_sent: impl Iterator<Item = bool>) -> Vec<Option<T>> {
        parts.iter().zip(is_sent).map(|(part, is_sent)| is_sent.then(|| part.clone())?).collect()
    }
    let mut is_sent = variant.is_sent.iter().copied();
    let answer = TournamentParts {
        summary: all.summary.clone(),
        standings: all.standings.clone(),
        people: keep(&all.people, &mut is_sent),
        pairings: keep(&all.pairings, &mut is_sent),
        results: keep(&all.results, &mut is_sent),
        have: all.have.clone(),
    };
    encode_json(&answer, variant.gzip)
}

#[cfg(test)]
mod tests {
    use inarow_protocol::{GameId, RoomCode, Timestamp, TournamentId};
    use rand::prelude::*;
    use serde_json::{from_value, json};

    use super::*;
    use crate::league::model::PeopleByAlias;
    use crate::league::model::tournament::{Action, Member, Tournament};

    /// What a change may cost a follower: 20 KiB, less room for the headers.
    const BUDGET: usize = 19 * 1024;

    /// Adds a round in which lots decide who meets and who wins. Returns the id of one of its games.
    fn add_round(tournament: &mut Tournament, rng: &mut SmallRng) -> GameId {
        let mut entrants = Vec::from_iter(0..256);
        entrants.shuffle(rng);
        let games = Vec::from_iter(entrants.chunks(2).map(|pair| {
            let (room, game) = (RoomCode::new(1, rng.random()), GameId::new(rng.random()));
            let score = rng.random_range(0..=2);
            json!({"entrants": pair, "venue": {"room": room, "game": game}, "progress": {"ended": [score, 2 - score]}})
        }));
        tournament.rounds.push(Arc::new(from_value(json!({"boards": games})).unwrap()));
        from_value(games[0]["venue"]["game"].clone()).unwrap()
    }

    #[test]
    fn no_change_to_the_largest_swiss_costs_a_follower_over_20_kib() {
        let rng = &mut SmallRng::seed_from_u64(1);
        let settings = json!({"name": "Cup", "system": "swiss", "rules": {}, "rounds": 20, "games_per_pairing": 2,
            "start_within_ms": 1, "break_ms": 0, "public": false});
        let spec = json!({"id": TournamentId::new([0; 12]), "settings": settings, "edition": 1});
        let mut tournament = Tournament::new(from_value(spec).unwrap());
        let mut people = PeopleByAlias::default();
        for alias in (0..256).map(|number| number.to_string()) {
            // The longest id and name, and both as hard to compress as hex can be.
            let (id, name) =
                (hex::encode(rng.random::<[u8; 64]>()), hex::encode(rng.random::<[u8; 16]>()));
            people.insert(alias.clone(), (id.parse().unwrap(), name));
            let member = Member { digest: alias.clone(), alias };
            tournament.apply(&Action::Enter { member, by_host: true, names_seen: None }).unwrap();
        }
        tournament.apply(&Action::Start { at: Timestamp(1), revision: None }).unwrap();
        let games = Vec::from_iter((0..37).map(|_| add_round(&mut tournament, rng)));

        let mut have = HashSet::default();
        let mut cost = |tournament: &Tournament, people: &PeopleByAlias| {
            let Answers { all, digests, .. } = Answers::new(tournament.to_parts(people, |at| at));
            let is_sent = digests.iter().map(|(digest, _)| !have.contains(digest)).collect();
            have = digests.iter().map(|it| it.0).collect();
            encode(&all, &Variant { is_sent, gzip: true }).unwrap().len()
        };
        assert!(cost(&tournament, &people) > 5 * BUDGET);

        for _ in 0..3 {
            add_round(&mut tournament, rng);
        }
        let three_rounds = cost(&tournament, &people);
        for game in games {
            tournament.apply(&Action::Correct { game, points: [0, 0] }).unwrap();
        }
        let every_round_corrected = cost(&tournament, &people);
        people.remove("7");
        tournament.erase_player("7");
        let costs = [three_rounds, every_round_corrected, cost(&tournament, &people)];
        assert!(costs.iter().all(|&cost| cost < BUDGET), "{costs:?}");
    }
}
