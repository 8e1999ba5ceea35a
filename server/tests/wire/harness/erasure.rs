//! Puts a guest's name, id and chat everywhere they can be stored, and searches for them after an
//! erasure.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{API_KEY, Client, Server, Tournament, mark};

const NAME: &str = "Zacharias";
const CHAT: &str = "my phone is 555 0100";
/// The opponent's chat, which must survive the erasure.
const REPLY: &str = "good luck to you";

/// Returns a guest's credential and player id.
pub(crate) fn guest(number: usize) -> (String, String) {
    let credential = format!("g_{number:022}");
    let id = format!("guest:{}", hex::encode(&Sha256::digest(&credential)[..10]));
    (credential, id)
}

/// Whether any file under `path` contains `text`, in any letter case.
pub(crate) fn files_contain(path: &Path, text: &str) -> bool {
    match fs::read_dir(path) {
        Ok(mut entries) => entries.any(|entry| files_contain(&entry.unwrap().path(), text)),
        // The running server may delete a file during the search.
        Err(_) => fs::read(path).is_ok_and(|bytes| {
            memchr::memmem::find(&bytes.to_ascii_lowercase(), text.to_lowercase().as_bytes())
                .is_some()
        }),
    }
}

/// A guest whose personal data is in every kind of room and tournament.
pub(crate) struct GuestData {
    pub(crate) credential: String,
    pub(crate) id: String,
    /// The guest's connections, which are still open.
    pub(crate) sockets: Vec<Client>,
    /// The guest's opponent in a running game.
    pub(crate) opponent: Client,
    /// The code of a room in which the guest is waiting for an opponent.
    pub(crate) invitation: String,
    rooms: Vec<String>,
    tournaments: Vec<Tournament>,
}

fn say(client: &mut Client, text: &str) {
    assert_eq!(client.act(json!({"type": "chat", "text": text}))["type"], "said");
}

impl GuestData {
    pub(crate) fn create(server: &Server) -> Self {
        let ((credential, id), mut sockets) = (guest(1), Vec::new());
        let enter = |mut request: Value| {
            let mut client = server.connect_as(&credential);
            request["name"] = NAME.into();
            assert_eq!(client.act(request)["type"], "joined");
            say(&mut client, CHAT);
            client
        };
        let create = |rules| enter(json!({"type": "create", "public": true, "rules": rules}));
        let against_bo = |rules| {
            let mut own = create(rules);
            let mut bo = server.enter_as("bo", json!({"type": "join", "room": own.room()}));
            say(&mut bo, REPLY);
            if own.next_of("started")["status"]["turn"] == 2 {
                bo.act(mark(0, 0));
            }
            own.next_of("said");
            assert_eq!(own.act(mark(1, 1))["type"], "moved");
            bo.next_of("moved");
            (own, bo)
        };

        let (mut left, _) = against_bo(json!({"rated": true, "clock": {"initial_ms": 600_000}}));
        let mut rooms = vec![left.room().to_owned()];
        left.act(json!({"type": "leave"}));
        let (running, opponent) = against_bo(json!({}));
        let (invitation, mut with_bot) = (create(json!({})), create(json!({})));
        with_bot.act(json!({"type": "add_bot"}));
        let mut alone = create(json!({"players": 1}));
        alone.act(json!({"type": "resign"}));
        let seats = json!([{"player": id, "name": NAME}, {"player": "bo"}]);
        let hosted = server.as_host("POST /v1/rooms", json!({"seats": seats, "public": true}));
        sockets.push(enter(json!({"type": "join", "room": hosted["room"]})));

        let tournament = Tournament::create(server, &["bo"], json!({"public": true}));
        let entry = tournament.route("PUT", &format!("/players/{id}"));
        assert_eq!(server.call_as(&credential, &entry, json!({"name": NAME})).0, 204);
        let tournament = tournament.start(server);
        sockets
            .push(enter(json!({"type": "join", "room": tournament.round(server, 0)[0]["room"]})));
        let body = json!({"name": "Own", "system": "round-robin", "public": true,
            "rules": {"clock": {"initial_ms": 600_000}}});
        let own = server.call_as(&credential, "POST /v1/tournaments", body).1;
        let tournaments = vec![tournament, Tournament { id: own["id"].as_str().unwrap().into() }];

        let invited = invitation.room().to_owned();
        sockets.extend([running, invitation, with_bot, alone]);
        rooms.extend(sockets.iter().map(|socket| socket.room().to_owned()));
        sockets.push(left);
        Self { credential, id, sockets, opponent, invitation: invited, rooms, tournaments }
    }

    pub(crate) fn erase(&self, server: &Server) {
        let route = format!("DELETE /v1/players/{}", self.id);
        assert_eq!(server.call_as(&self.credential, &route, Value::Null).0, 204);
    }

    fn personal_data(&self) -> [&str; 3] {
        [NAME, CHAT, &self.id]
    }

    /// Returns whether the guest's name, chat and id are each in the files under `folder`.
    pub(crate) fn in_files(&self, folder: &Path) -> [bool; 3] {
        assert!(files_contain(folder, REPLY));
        self.personal_data().map(|text| files_contain(folder, text))
    }

    /// Returns whether the guest's name, chat and id are each visible through any `GET` route or to
    /// a spectator.
    pub(crate) fn visible_on(&self, server: &Server) -> [bool; 3] {
        let get = |path: &str| server.call_as(API_KEY, &format!("GET {path}"), Value::Null).1;
        let feed = get("/v1/games");
        let games =
            feed["games"].as_array().unwrap().iter().map(|game| game["id"].as_str().unwrap());
        let games = Vec::from_iter(games);
        let mut all = String::new();
        for (pattern, methods) in get("/v1/openapi.json")["paths"].as_object().unwrap() {
            let values = match pattern.split('/').nth(2).unwrap_or_default() {
                _ if methods.get("get").is_none() => continue,
                _ if !pattern.contains('{') => vec![""],
                "rooms" => self.rooms.iter().map(String::as_str).collect(),
                "games" => games.clone(),
                "players" => vec![&self.id, "bo"],
                "tournaments" => {
                    self.tournaments.iter().map(|tournament| tournament.id.as_str()).collect()
                }
                "leaderboards" => vec!["tic-tac-toe"],
                _ => panic!("nothing to fill {pattern} with"),
            };
            for value in values {
                // A path's second parameter is always a game number.
                let mut arguments = [value, "1"].into_iter();
                let fill = |part| {
                    if str::starts_with(part, '{') { arguments.next().unwrap() } else { part }
                };
                let path = Vec::from_iter(pattern.split('/').map(fill)).join("/");
                all.extend(
                    [get(&path), get(&format!("{path}?format=sgf"))].map(|it| it.to_string()),
                );
            }
        }
        for (room, since) in self.rooms.iter().flat_map(|room| [(room, 0), (room, 1), (room, 2)]) {
            let mut watcher = server.connect();
            watcher.send(json!({"type": "join", "room": room, "watch": true, "since": since}));
            watcher.send(json!({"type": "ping"}));
            let frames = std::iter::repeat_with(|| watcher.next_frame().to_string());
            all.extend(frames.take_while(|frame| !frame.contains(r#""type":"pong""#)));
        }
        assert!(all.contains(REPLY));
        self.personal_data().map(|text| all.contains(text))
    }
}
