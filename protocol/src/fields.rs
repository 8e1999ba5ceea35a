//! Reads a JSON object field by field, so that every refusal can name its field.
//!
//! A parser derived by serde would not do: it would lose a field's path inside a tagged enum, lose the `id`
//! of a bad request, and refuse `2.0` as an integer.

use std::borrow::Cow;
use std::fmt::{self, Display};

use serde::de::value::{Error as WordError, StrDeserializer};
use serde::de::{DeserializeOwned, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use crate::{ErrorCode, Refusal, Why};

/// The greatest integer that every JSON reader holds exactly.
const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;
/// The most characters of a client's input that an error message quotes.
const MAX_EXCERPT_CHARS: usize = 40;

/// A string that borrows from the message unless it has escapes.
#[derive(Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

/// An object's entries in the order written, with their values still unread.
struct Entries<'a>(Vec<(Text<'a>, &'a RawValue)>);

impl<'de> Deserialize<'de> for Entries<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::with_capacity(8)))
    }
}

impl<'de> Visitor<'de> for Entries<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<M: MapAccess<'de>>(mut self, mut map: M) -> Result<Self, M::Error> {
        while let Some(entry) = map.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}

/// The start of `text`, short enough to quote in a refusal.
pub(crate) fn excerpt(text: &str) -> String {
    text.chars().take(MAX_EXCERPT_CHARS).collect()
}

/// The fields of one object.
pub(crate) struct Fields<'a> {
    /// The path that error messages put before a field's name, such as `rules.`. Empty at the top level.
    prefix: &'static str,
    entries: Entries<'a>,
}

impl<'a> Fields<'a> {
    /// Splits a request's JSON text into its fields. Refuses text that is not a JSON object.
    pub(crate) fn of_request(text: &'a str) -> Result<Self, Refusal> {
        let entries = serde_json::from_str(text).map_err(|error| {
            let message = match error.is_data() {
                true => "a request must be a JSON object".to_owned(),
                false => format!("the request is not valid JSON: {error}"),
            };
            Refusal::new(ErrorCode::BadRequest, message).because(Why::NotJson)
        })?;
        Ok(Self { prefix: "", entries })
    }

    /// Returns the fields called `names`, in that order. Refuses an unknown or repeated field.
    pub(crate) fn exactly<const N: usize>(
        &self,
        names: [&'static str; N],
    ) -> Result<[Field<'a>; N], Refusal> {
        let mut fields = names.map(|name| Field { prefix: self.prefix, name, raw: None });
        for (Text(name), raw) in &self.entries.0 {
            let Some(field) = fields.iter_mut().find(|field| field.name == name) else {
                let problem = format_args!("is not a known field; expected {}", names.join(", "));
                return Err(field_refusal(self.prefix, &excerpt(name), Why::UnknownField, problem));
            };
            if field.raw.replace(raw).is_some() {
                return Err(field.refuse(Why::Conflicting, "is given twice"));
            }
        }
        Ok(fields)
    }

    /// Looks up one field, without checking the others.
    pub(crate) fn peek(&self, name: &'static str) -> Field<'a> {
        let raw = self.entries.0.iter().find(|(key, _)| key.0 == name).map(|(_, raw)| *raw);
        Field { prefix: self.prefix, name, raw }
    }
}

fn field_refusal(prefix: &str, name: &str, why: Why, problem: impl Display) -> Refusal {
    let field = format!("{prefix}{name}");
    let in_rules = field == "rules" || prefix.starts_with("rules.");
    let code = if in_rules { ErrorCode::BadRules } else { ErrorCode::BadRequest };
    Refusal::of_field(code, &field, problem).because(why)
}

/// One field of a JSON object. The methods that read its value return `None` if it is missing or null.
#[derive(Clone, Copy)]
pub(crate) struct Field<'a> {
    prefix: &'static str,
    name: &'static str,
    raw: Option<&'a RawValue>,
}

/// The result of reading a field.
pub(crate) type Read<T> = Result<Option<T>, Refusal>;

impl<'a> Field<'a> {
    pub(crate) fn refuse(self, why: Why, problem: impl Display) -> Refusal {
        field_refusal(self.prefix, self.name, why, problem)
    }

    /// Reads the field with `reader`, and refuses if it is missing.
    pub(crate) fn required<T>(self, reader: impl FnOnce(Self) -> Read<T>) -> Result<T, Refusal> {
        reader(self)?.ok_or_else(|| self.refuse(Why::Missing, "is required"))
    }

    fn read_as<T>(self, expected: &str, convert: impl FnOnce(&'a str) -> Option<T>) -> Read<T> {
        let json = self.raw.map(RawValue::get).filter(|json| *json != "null");
        json.map(|json| {
            convert(json).ok_or_else(|| self.refuse(Why::WrongValue, format!("must be {expected}")))
        })
        .transpose()
    }

    /// Whether the object has this field, even with the value null.
    pub(crate) fn is_given(self) -> bool {
        self.raw.is_some()
    }

    pub(crate) fn number(self) -> Read<f64> {
        self.read_as("a number", |json| json.parse().ok())
    }

    pub(crate) fn boolean(self) -> Read<bool> {
        self.read_as("true or false", |json| json.parse().ok())
    }

    pub(crate) fn text(self) -> Read<Cow<'a, str>> {
        let Some((json, inside)) = self
            .read_as("a string", |json| Some((json, json.strip_prefix('"')?.strip_suffix('"')?)))?
        else {
            return Ok(None);
        };
        // The JSON has been validated, so a string without escapes needs no second parse. Parsing a string
        // with escapes can fail only on a lone surrogate.
        if !inside.contains('\\') {
            return Ok(Some(inside.into()));
        }
        serde_json::from_str(json).map(|Text(text)| Some(text)).map_err(|_| {
            let problem = "holds half of a surrogate pair; was an emoji cut in two?";
            self.refuse(Why::HalfCharacter, problem)
        })
    }

    /// Reads the name of one of an enum's variants.
    pub(crate) fn word<T: DeserializeOwned>(self) -> Read<T> {
        let word = |text: Cow<'_, str>| {
            T::deserialize(StrDeserializer::<WordError>::new(&excerpt(&text)))
                .map_err(|error| self.refuse(Why::WrongValue, format_args!("has an {error}")))
        };
        self.text()?.map(word).transpose()
    }

    /// Reads an integer. A value outside the range of `i64` is clamped to that range.
    pub(crate) fn integer(self) -> Read<i64> {
        self.read_as("a whole number", whole_number)
    }

    /// Reads a non-negative integer. A value above `u32::MAX` is clamped to `u32::MAX`.
    pub(crate) fn count(self) -> Read<u32> {
        self.read_as("a whole number that is not negative", |json| {
            u32::try_from(whole_number(json)?.min(u32::MAX.into())).ok()
        })
    }

    /// Reads an integer from 0 to 2⁵³−1, which JavaScript can hold exactly.
    pub(crate) fn safe_integer(self) -> Read<u64> {
        self.read_as("a whole number from 0 to 9007199254740991", |json| {
            u64::try_from(whole_number(json)?).ok().filter(|number| *number <= MAX_SAFE_INTEGER)
        })
    }

    /// Reads a list, calling `reader` for each item. An error in an item is reported under the list's name.
    pub(crate) fn list<T>(self, reader: impl Fn(Self) -> Read<T>) -> Read<Vec<T>> {
        let items: Option<Vec<&RawValue>> =
            self.read_as("a list", |json| serde_json::from_str(json).ok())?;
        let item = |raw| {
            reader(Self { raw: Some(raw), ..self })?
                .ok_or_else(|| self.refuse(Why::WrongValue, "cannot hold null"))
        };
        items.map(|items| items.into_iter().map(item).collect()).transpose()
    }

    /// Reads a nested object. Errors in the object's fields put `prefix` before the field's name.
    pub(crate) fn object(self, prefix: &'static str) -> Read<Fields<'a>> {
        self.read_as("an object", |json| {
            serde_json::from_str(json).ok().map(|entries| Fields { prefix, entries })
        })
    }
}

fn whole_number(json: &str) -> Option<i64> {
    json.parse().ok().or_else(|| {
        let number: f64 = json.parse().ok()?;
        (number.trunc() == number).then_some(number as i64)
    })
}
