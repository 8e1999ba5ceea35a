//! Embeds the JavaScript client's files, so that a server can serve them.

/// The JavaScript client's ES modules, by path. The entry points, `inarow.js` and `board.js`, import the
/// other modules by relative paths. A debug build reads the files from disk on every access.
#[derive(rust_embed::Embed)]
#[folder = "js"]
#[include = "*.js"]
#[exclude = "tests/*"]
pub struct JsClient;
