//! The protocol's names for enum variants, for use outside JSON, as in metric labels.

/// The name that a variant with no fields has in JSON.
pub(crate) fn wire_name(variant: impl serde::Serialize) -> String {
    serde_json::json!(variant).as_str().expect("such a variant is a string").into()
}
