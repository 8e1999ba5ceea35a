//! A server's address, as people write or paste it.

use std::str::FromStr;

use anyhow::{Context, Error, Result, bail};
use inarow_protocol::{RoomCode, Token, TournamentId};
use url::Url;

pub(crate) struct Address {
    /// An `http` or `https` URL that ends in `/`, under which the server's routes are.
    pub(crate) base: Url,
    /// What the link of a room or a tournament adds.
    pub(crate) room: Option<RoomCode>,
    pub(crate) token: Option<Token>,
    pub(crate) tournament: Option<TournamentId>,
}

impl FromStr for Address {
    type Err = Error;

    /// No error repeats the text, which may hold a token.
    fn from_str(text: &str) -> Result<Self> {
        let (scheme, rest) = text.trim().split_once("://").unwrap_or(("http", text.trim()));
        let scheme = match scheme.to_ascii_lowercase().as_str() {
            "http" | "ws" => "http",
            "https" | "wss" => "https",
            _ => bail!("the server's URL must begin with http://, https://, ws:// or wss://"),
        };
        let mut base =
            Url::parse(&format!("{scheme}://{rest}")).context("cannot read the server's URL")?;
        let value = |name, pairs: Option<&str>| {
            let mut pairs = url::form_urlencoded::parse(pairs?.as_bytes());
            pairs.find(|(key, _)| key == name).map(|(_, value)| value.into_owned())
        };
        let room = value("room", base.query()).map(|code| code.parse()).transpose()?;
        let tournament = value("tournament", base.query()).map(|id| id.parse()).transpose()?;
        let token = value("token", base.fragment()).map(Token);
        let path = format!("{}/", base.path().trim_end_matches('/').trim_end_matches("/v1/ws"));
        base.set_path(&path);
        base.set_query(None);
        base.set_fragment(None);
        Ok(Self { base, room, token, tournament })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_to_write_a_server_means_the_same() {
        for (text, base) in [
            ("localhost:8080", "http://localhost:8080/"),
            (" HTTP://LocalHost:8080/ ", "http://localhost:8080/"),
            ("ws://localhost:8080/v1/ws", "http://localhost:8080/"),
            ("wss://games.example/club/v1/ws/", "https://games.example/club/"),
        ] {
            assert_eq!(text.parse::<Address>().unwrap().base.as_str(), base);
        }
        assert!("ftp://games.example".parse::<Address>().is_err());
    }

    #[test]
    fn a_link_names_its_room_and_seat() {
        let link: Address = "https://games.example/?room=7kq2m-9xd4t#token=abc".parse().unwrap();
        assert_eq!(link.base.as_str(), "https://games.example/");
        assert_eq!((link.room, link.token), ("7KQ2M9XD4T".parse().ok(), Some(Token("abc".into()))));
    }
}
