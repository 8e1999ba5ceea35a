//! Keeps `schema.json` and `openapi.json` equal to what the Rust types generate.
//!
//! After changing a type, run `UPDATE_SCHEMA=1 cargo test -p inarow-protocol --test schema`.

mod openapi;

use inarow_protocol::{Envelope, Info, LobbyPage, Me, Request, ServerMessage, http};
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

fn schema() -> Value {
    let mut incoming = SchemaSettings::draft2020_12().for_deserialize().into_generator();
    let mut outgoing = SchemaSettings::draft2020_12().for_serialize().into_generator();
    incoming.subschema_for::<http::HostRequest>();
    incoming.subschema_for::<http::EntryRequest>();
    incoming.subschema_for::<http::TournamentRequest>();
    incoming.subschema_for::<http::TournamentChange>();
    incoming.subschema_for::<http::RenameRequest>();
    incoming.subschema_for::<http::Correction>();
    incoming.subschema_for::<http::PushRequest>();
    incoming.subschema_for::<http::PushRemoval>();
    incoming.subschema_for::<http::ReviewRequest>();
    let mut request = incoming.root_schema_for::<Request>().to_value();
    let server_message = outgoing.subschema_for::<Envelope<ServerMessage>>();
    outgoing.subschema_for::<http::LiveList<'_>>();
    outgoing.subschema_for::<LobbyPage>();
    outgoing.subschema_for::<Info>();
    outgoing.subschema_for::<Me>();
    outgoing.subschema_for::<http::BansPage>();
    outgoing.subschema_for::<http::BlocksPage>();
    outgoing.subschema_for::<http::GamesPage>();
    outgoing.subschema_for::<http::HostedRoom>();
    outgoing.subschema_for::<http::PlayerRoomsPage>();
    outgoing.subschema_for::<http::Profile>();
    outgoing.subschema_for::<http::RoomReportsPage>();
    outgoing.subschema_for::<http::RoomSnapshot>();
    outgoing.subschema_for::<http::Leaderboard>();
    outgoing.subschema_for::<http::PoolsPage>();
    outgoing.subschema_for::<http::NewTournament>();
    outgoing.subschema_for::<http::Tournament>();
    outgoing.subschema_for::<http::TournamentParts>();
    outgoing.subschema_for::<http::TournamentsPage>();
    outgoing.subschema_for::<http::Series>();
    outgoing.subschema_for::<http::PushMessage>();
    outgoing.subschema_for::<http::Review>();

    // A schema that forbids extra fields must list all of them in one place, so the envelope's `id`
    // is added to each request.
    let id = json!({"type": ["integer", "null"], "minimum": 0, "maximum": (1u64 << 53) - 1});
    for variant in request["oneOf"].as_array_mut().unwrap() {
        variant["properties"]["id"] = id.clone();
    }
    let mut definitions = outgoing.take_definitions(true);
    definitions.extend(request["$defs"].as_object().unwrap().clone());
    definitions.insert(
        "Request".into(),
        json!({"description": request["description"], "oneOf": request["oneOf"]}),
    );
    assert_eq!(server_message, json!({"$ref": "#/$defs/Envelope"}));
    let envelope = definitions.remove("Envelope").unwrap();
    definitions.insert("ServerMessage".into(), envelope);
    definitions.sort_keys();
    json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "inarow wire protocol, version 1",
        "anyOf": [
            {"$ref": "#/$defs/Request"},
            {"$ref": "#/$defs/ServerMessage"},
            {"$ref": "#/$defs/LiveList"},
        ],
        "$defs": definitions,
    })
}

fn assert_committed(name: &str, generated: &Value) {
    let path = format!("{}/{name}", env!("CARGO_MANIFEST_DIR"));
    if std::env::var_os("UPDATE_SCHEMA").is_some() {
        std::fs::write(&path, format!("{generated:#}\n")).unwrap();
    }
    let committed: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    assert!(committed == *generated, "{name} has drifted; rerun with UPDATE_SCHEMA=1");
}

#[test]
fn the_committed_schema_matches_the_types() {
    assert_committed("schema.json", &schema());
}

#[test]
fn the_committed_description_of_the_routes_matches_the_types() {
    assert_committed("openapi.json", &openapi::document(&schema()["$defs"]));
}
