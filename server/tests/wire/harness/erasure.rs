//! A guest who leaves their name, id and chat wherever one can, and the search for those afterwards.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{API_KEY, Client, Cup, Server, mark};

const NAME: &str = "Zacharias";
const CHAT: &str = "my phone is 555 0100";
/// What their opponent said, which must stay.
const REPLY: &str = "good luck to you";

/// A guest's credential and id.
pub(crate) fn guest(number: usize) -> (String, String) {
    let credential = format!("g_{number:022}");
    let id = format!("guest:{}", hex::encode(&Sha256::digest(&credential)[..10]));
    (credential, id)
}

/// Whether any file under `path` holds `text`, in any letter case.
pub(crate) fn files_hold(path: &Path, text: &str) -> bool {
    match fs::read_dir(path) {
        Ok(mut entries) => entries.any(|entry| files_hold(&entry.unwrap().path(), text)),
        // A file may go while the server runs.
        Err(_) => fs::read(path).is_ok_and(|bytes| {
            memchr::memmem::find(&bytes.to_ascii_lowercase(), text.to_lowercase().as_bytes())
                .is_some()
        }),
    }
}

pub(crate) struct Traces {
    pub(crate) credential: String,
    pub(crate) id: String,
    /// Their connections, which are still open.
    pub(crate) sockets: Vec<Client>,
    /// Their opponent, in a game that is running.
    pub(crate) opponent: Client,
    pub(crate) invitation: String,
    rooms: Vec<String>,
    cups: Vec<Cup>,
}

fn say(client: &mut Client, text: &str) {
    assert_eq!(client.act(json!({"type": "chat", "text": text}))["type"], "said");
}

impl Traces {
    pub(crate) fn leave(server: &Server) -> Self {
        let ((credential, id), mut sockets) = (guest(1), Vec::new());
        let enter = |mut request: Value| {
            let mut client = server.greet(&credential);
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

        let cup = Cup::of(server, &["bo"], json!({"public": true}));
        let entry = cup.route("PUT", &format!("/players/{id}"));
        assert_eq!(server.call_as(&credential, &entry, json!({"name": NAME})).0, 204);
        let cup = cup.start(server);
        sockets.push(enter(json!({"type": "join", "room": cup.round(server, 0)[0]["room"]})));
        let body = json!({"name": "Own", "system": "round-robin", "public": true,
            "rules": {"clock": {"initial_ms": 600_000}}});
        let own = server.call_as(&credential, "POST /v1/tournaments", body).1;
        let cups = vec![cup, Cup { id: own["id"].as_str().unwrap().into() }];

        let invited = invitation.room().to_owned();
        sockets.extend([running, invitation, with_bot, alone]);
        rooms.extend(sockets.iter().map(|socket| socket.room().to_owned()));
        sockets.push(left);
        Self { credential, id, sockets, opponent, invitation: invited, rooms, cups }
    }

    pub(crate) fn erase(&self, server: &Server) {
        let route = format!("DELETE /v1/players/{}", self.id);
        assert_eq!(server.call_as(&self.credential, &route, Value::Null).0, 204);
    }

    fn needles(&self) -> [&str; 3] {
        [NAME, CHAT, &self.id]
    }

    /// Which of their name, chat and id the files under `folder` hold.
    pub(crate) fn in_files(&self, folder: &Path) -> [bool; 3] {
        assert!(files_hold(folder, REPLY));
        self.needles().map(|text| files_hold(folder, text))
    }

    /// Which of them the host is shown, by any route of the API or by a socket.
    pub(crate) fn shown_by(&self, server: &Server) -> [bool; 3] {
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
                "tournaments" => self.cups.iter().map(|cup| cup.id.as_str()).collect(),
                "leaderboards" => vec!["tic-tac-toe"],
                _ => panic!("nothing to fill {pattern} with"),
            };
            for value in values {
                // A second variable is the number of a room's game.
                let mut fillings = [value, "1"].into_iter();
                let fill = |part| {
                    if str::starts_with(part, '{') { fillings.next().unwrap() } else { part }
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
        self.needles().map(|text| all.contains(text))
    }
}
