//! The protocol's words, for names and labels outside its messages.

/// What a variant with no fields is called on the wire.
pub(crate) fn word(variant: impl serde::Serialize) -> String {
    serde_json::json!(variant).as_str().expect("such a variant is a string").into()
}
