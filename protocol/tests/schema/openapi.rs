//! The HTTP routes, as OpenAPI. Their bodies are the definitions of `schema.json`.

use serde_json::{Value, json};

/// Who may call a route.
#[derive(Clone, Copy, PartialEq)]
enum Access {
    /// Everyone. A credential makes no difference.
    Public,
    /// Everyone, but a caller with a credential may be shown more.
    OptionalCredential,
    /// A player, or the host on their behalf.
    PlayerOrHost,
    PlayerOnly,
    HostOnly,
}

/// Returns a parameter's OpenAPI description. A suffix such as `=version` distinguishes two
/// parameters with the same name.
fn parameter(name: &str) -> Value {
    let text = json!({"type": "string"});
    let (place, schema, description) = match name {
        "code" => ("path", schema_ref("RoomCode"), "The room's code."),
        "number" => {
            ("path", json!({"type": "integer", "minimum": 1}), "1 for the room's first game.")
        }
        "game" => ("path", schema_ref("GameId"), "The game's id."),
        "player" => ("path", schema_ref("PlayerId"), "The player's id."),
        "other" => ("path", schema_ref("PlayerId"), "The other player's id."),
        "pool" => ("path", text, "The pool's name."),
        "tournament" => ("path", schema_ref("TournamentId"), "The tournament's id."),
        "after=version" => {
            ("query", json!({"type": "integer", "minimum": 0}), "The `version` that you have.")
        }
        "have" => (
            "query",
            text,
            "Asks for `TournamentParts`, without the parts that you have. It is `none` at first, \
             and then the `have` of the last answer.",
        ),
        "format=tournament" => (
            "query",
            json!({"enum": ["json", "sgf", "zip", "xlsx"]}),
            "`sgf` returns the ended games as one collection, and `zip` as an SGF file each. \
             `xlsx` returns the standings and results as a spreadsheet.",
        ),
        "after" | "before" => ("query", text, "The `next` of an earlier page."),
        "tag" => ("query", text, "Returns only the games that were hosted with this tag."),
        "wait" => (
            "query",
            text,
            "How long to wait for something new before answering, such as `30s`; up to 50 s.",
        ),
        "format" => {
            ("query", json!({"enum": ["json", "sgf", "psq", "h8"]}), "The format of the answer.")
        }
        _ => ("header", text, "Up to 255 characters. A repeat with the same body is harmless."),
    };
    json!({"name": name.split('=').next(), "in": place, "required": place == "path", "schema": schema,
        "description": description})
}

fn schema_ref(name: &str) -> Value {
    json!({"$ref": format!("#/$defs/{name}")})
}

fn body(name: &str) -> Value {
    match name {
        "RoomEvent" => json!({"application/x-ndjson": {}}),
        "GameRecord" => json!({"application/json": {"schema": schema_ref(name)},
            "application/x-go-sgf": {}, "text/plain": {}}),
        "Tournament" => json!({
            "application/json": {"schema": {"oneOf": [schema_ref(name), schema_ref("TournamentParts")]}},
            "application/x-go-sgf": {}, "application/zip": {},
            "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet": {}}),
        _ => json!({"application/json": {"schema": schema_ref(name)}}),
    }
}

/// Each row has: the method, path and other parameters; the operation id; who may call it; the
/// request's type; the response's type; and a summary.
#[rustfmt::skip]
const ROUTES: &[(&str, &str, Access, &str, &str, &str)] = &[
    ("get /v1/info", "info", Access::Public, "", "Info", "The server's version and settings"),
    ("get /v1/me", "me", Access::PlayerOnly, "", "Me", "The id of the player whose credential the request has"),
    ("get /v1/rooms after", "lobby", Access::Public, "", "LobbyPage", "The public rooms"),
    ("post /v1/rooms Idempotency-Key", "hostRoom", Access::HostOnly, "HostRequest", "HostedRoom", "Opens a hosted room"),
    ("get /v1/rooms/{code}", "room", Access::Public, "", "RoomSnapshot", "A room's state"),
    ("delete /v1/rooms/{code}", "closeRoom", Access::HostOnly, "", "", "Closes a room and deletes its log"),
    ("get /v1/rooms/{code}/events", "history", Access::Public, "", "RoomEvent", "A room's events, one to a line"),
    ("get /v1/rooms/{code}/games/{number} format", "roomGame", Access::OptionalCredential, "", "GameRecord", "An ended game of a room, archived or not"),
    ("get /v1/games after tag wait", "feed", Access::HostOnly, "", "GamesPage", "Every record, in the order archived and with no gap"),
    ("get /v1/games/{game} format", "game", Access::OptionalCredential, "", "GameRecord", "An archived game"),
    ("post /v1/review", "review", Access::Public, "ReviewRequest", "Review", "Who wins each position of a game, where that can be proved"),
    ("get /v1/players/{player}", "player", Access::OptionalCredential, "", "Profile", "A player's profile"),
    ("put /v1/players/{player}", "setName", Access::PlayerOrHost, "RenameRequest", "", "Sets a player's public name"),
    ("delete /v1/players/{player}", "erasePlayer", Access::PlayerOrHost, "", "", "Resigns a player's games, and erases their name, id and chat"),
    ("get /v1/players/{player}/games before", "playerGames", Access::OptionalCredential, "", "GamesPage", "A player's records, newest first"),
    ("get /v1/players/{player}/rooms after", "playerRooms", Access::PlayerOrHost, "", "PlayerRoomsPage", "A player's challenges, and games that have not ended"),
    ("delete /v1/players/{player}/rooms/{code}", "declineChallenge", Access::PlayerOrHost, "", "", "Declines a challenge"),
    ("get /v1/players/{player}/blocks after", "blocks", Access::PlayerOrHost, "", "BlocksPage", "The players whom a player has blocked"),
    ("put /v1/players/{player}/blocks/{other}", "block", Access::PlayerOrHost, "", "", "Stops another player's challenges"),
    ("delete /v1/players/{player}/blocks/{other}", "unblock", Access::PlayerOrHost, "", "", "Allows another player's challenges again"),
    ("get /v1/players/{player}/tournaments after", "playerTournaments", Access::PlayerOrHost, "", "TournamentsPage", "The tournaments that a player organises or has entered"),
    ("put /v1/players/{player}/push", "subscribeToPush", Access::PlayerOrHost, "PushRequest", "", "Sends a player's push messages to a browser"),
    ("delete /v1/players/{player}/push", "unsubscribeFromPush", Access::PlayerOrHost, "PushRemoval", "", "Ends one push subscription of a player, or with no body all of them"),
    ("get /v1/leaderboards after", "pools", Access::OptionalCredential, "", "PoolsPage", "The pools of ratings"),
    ("get /v1/leaderboards/{pool}", "leaderboard", Access::OptionalCredential, "", "Leaderboard", "A pool's best players"),
    ("get /v1/tournaments after", "tournaments", Access::OptionalCredential, "", "TournamentsPage", "The public tournaments"),
    ("post /v1/tournaments", "createTournament", Access::PlayerOrHost, "TournamentRequest", "NewTournament", "Creates a tournament"),
    ("get /v1/tournaments/{tournament} after=version wait have format=tournament", "tournament", Access::OptionalCredential, "", "Tournament", "A tournament's standings and rounds"),
    ("delete /v1/tournaments/{tournament}", "endTournament", Access::PlayerOrHost, "", "", "Ends a tournament where it stands"),
    ("patch /v1/tournaments/{tournament}", "changeTournament", Access::PlayerOrHost, "TournamentChange", "", "Changes, pauses or resumes a tournament"),
    ("get /v1/tournaments/{tournament}/series", "tournamentSeries", Access::OptionalCredential, "", "Series", "The series that a tournament belongs to"),
    ("put /v1/tournaments/{tournament}/games/{game}", "correctResult", Access::PlayerOrHost, "Correction", "", "Sets a game's points in the standings"),
    ("post /v1/tournaments/{tournament}/start", "startTournament", Access::PlayerOrHost, "", "", "Pairs a tournament's first round"),
    ("put /v1/tournaments/{tournament}/players/{player}", "enterTournament", Access::PlayerOrHost, "EntryRequest", "", "Enters a player"),
    ("patch /v1/tournaments/{tournament}/players/{player}", "renameEntrant", Access::PlayerOrHost, "RenameRequest", "", "Renames an entrant"),
    ("delete /v1/tournaments/{tournament}/players/{player}", "withdraw", Access::PlayerOrHost, "", "", "Withdraws a player from later rounds"),
    ("get /v1/admin/rooms after", "allRooms", Access::HostOnly, "", "RoomReportsPage", "The rooms in memory"),
    ("get /v1/admin/tournaments after", "allTournaments", Access::HostOnly, "", "TournamentsPage", "Every tournament, public or not"),
    ("get /v1/admin/bans after", "bans", Access::HostOnly, "", "BansPage", "Who is banned"),
    ("put /v1/admin/bans", "ban", Access::HostOnly, "Ban", "", "Bans a player or an address"),
    ("delete /v1/admin/bans", "unban", Access::HostOnly, "Ban", "", "Lifts a ban"),
];

pub(crate) fn document(definitions: &Value) -> Value {
    let mut paths = json!({});
    for &(route, id, who, request_type, response_type, summary) in ROUTES {
        let [method, path, others @ ..] = &route.split(' ').collect::<Vec<_>>()[..] else {
            panic!("{route} has no path")
        };
        let in_path = path.split('/').filter_map(|part| part.strip_prefix('{')?.strip_suffix('}'));
        let parameters = Vec::from_iter(in_path.chain(others.iter().copied()).map(parameter));
        let security = match who {
            Access::Public => json!([]),
            Access::OptionalCredential => json!([{}, {"player": []}, {"host": []}]),
            Access::PlayerOrHost => json!([{"player": []}, {"host": []}]),
            Access::PlayerOnly => json!([{"player": []}]),
            Access::HostOnly => json!([{"host": []}]),
        };
        let refused = json!({"description": "A refusal.", "content": body("Refusal")});
        let mut responses = json!({"4XX": refused, "503": refused});
        match (response_type, *method) {
            ("", _) => responses["204"] = json!({"description": "It is done."}),
            (_, method) => {
                let status = if method == "post" && id != "review" { "201" } else { "200" };
                responses[status] = json!({"description": summary, "content": body(response_type)});
            }
        }
        let operation = &mut paths[path][method];
        *operation = json!({"operationId": id, "summary": summary, "parameters": parameters,
            "security": security, "responses": responses});
        if !request_type.is_empty() {
            let is_required = !matches!(request_type, "EntryRequest" | "PushRemoval");
            operation["requestBody"] =
                json!({"required": is_required, "content": body(request_type)});
        }
    }
    let bearer = |what| json!({"type": "http", "scheme": "bearer", "description": what});
    let document = json!({
        "openapi": "3.1.0",
        "info": {"title": "inarow", "version": "1",
            "description": "The HTTP routes. Games are played over the WebSocket at `/v1/ws`."},
        "paths": paths,
        "components": {"schemas": definitions, "securitySchemes": {
            "host": bearer("The server's API key."),
            "player": bearer("A guest's credential, or a site's JWT."),
        }},
    });
    serde_json::from_str(&document.to_string().replace("#/$defs/", "#/components/schemas/"))
        .unwrap()
}
