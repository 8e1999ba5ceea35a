//! The JavaScript client, for a server to hand out.

/// The client's ES modules, by path. The entries are `inarow.js` and `board.js`, which import the
/// others by relative paths. A debug build reads them from this crate's source each time.
#[derive(rust_embed::Embed)]
#[folder = "js"]
#[include = "*.js"]
#[exclude = "tests/*"]
pub struct JsClient;
