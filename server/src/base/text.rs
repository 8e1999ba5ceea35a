//! Cleans names and chat, so that they cannot be invisible or disturb the text around them.

use icu_normalizer::ComposingNormalizerBorrowed;
use icu_properties::props::{BidiControl, DefaultIgnorableCodePoint, GeneralCategory};
use icu_properties::{CodePointMapData, CodePointSetData};

/// Symbols that render as blank, although Unicode does not mark them as invisible: the blank Braille
/// pattern, two Egyptian blanks, the Khitan filler and the null notehead.
const BLANK_SYMBOLS: [char; 5] = ['\u{2800}', '\u{13441}', '\u{13442}', '\u{16FE4}', '\u{1D159}'];

fn unicode_category(character: char) -> GeneralCategory {
    CodePointMapData::<GeneralCategory>::new().get(character)
}

fn is_bidi_control_or_line_separator(character: char) -> bool {
    use GeneralCategory::{LineSeparator, ParagraphSeparator};
    CodePointSetData::new::<BidiControl>().contains(character)
        || matches!(unicode_category(character), LineSeparator | ParagraphSeparator)
}

fn is_invisible(character: char) -> bool {
    character.is_whitespace()
        || unicode_category(character) == GeneralCategory::Format
        || CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(character)
        || BLANK_SYMBOLS.contains(&character)
}

/// Trims `text`, and removes the characters that change text direction or break lines. Other invisible
/// characters are kept, because emoji, flags, and Persian and Indic words need them.
pub(crate) fn clean(text: &str) -> String {
    text.replace(is_bidi_control_or_line_separator, "").trim().to_owned()
}

/// Whether `text` has no visible characters.
pub(crate) fn is_blank(text: &str) -> bool {
    text.chars().all(is_invisible)
}

/// Returns a form of `name` that is equal for names that differ only in letter case, blanks or encoding.
pub(crate) fn comparable(name: &str) -> String {
    let composed = ComposingNormalizerBorrowed::new_nfkc().normalize(name);
    // Upper case comes first, so that `ß` equals `ss`.
    composed.replace(is_invisible, "").to_uppercase().to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_compared_without_case_blanks_or_encoding() {
        for name in ["ZOË  STRAUSS", "zoe\u{308}\u{a0}strauß", "Zo\u{200B}ëStrauss", "Ｚoë Strauss"]
        {
            assert_eq!(comparable(name), comparable("Zoë Strauss"));
        }
        assert_ne!(comparable("Zoe"), comparable("Zoë"));
    }

    #[test]
    fn what_reorders_text_or_breaks_lines_is_removed() {
        let removed = "\u{61C}\u{200E}\u{200F}\u{202A}\u{202B}\u{202C}\u{202D}\u{202E}\
            \u{2066}\u{2067}\u{2068}\u{2069}\u{2028}\u{2029}";
        for character in removed.chars() {
            assert_eq!(clean(&format!("{character} A{character}nn {character}")), "Ann");
        }
    }

    #[test]
    fn text_with_nothing_visible_is_blank() {
        let invisible = "\u{200B}\u{2060}\u{AD}\u{3164}\u{2800}\u{115F}\u{FFA0}\u{34F}\u{FE0F}\
            \u{FEFF}\u{180E}\u{17B4}\u{E0041}\u{FFF9}\u{3000}\u{1D159}";
        assert!(is_blank(invisible) && is_blank(""));
        assert!(!is_blank(&format!("{invisible}.")));
    }

    #[test]
    fn joined_emoji_flags_and_joiners_in_words_stay_whole() {
        for text in [
            "👩\u{200D}👩\u{200D}👧",
            "❤\u{FE0F}",
            "🇳🇴",
            "🏴\u{E0067}\u{E0062}\u{E0073}\u{E0063}\u{E0074}\u{E007F}",
            "می\u{200C}خواهم",
            "क्\u{200D}ष",
            "שלום",
        ] {
            assert_eq!((clean(text).as_str(), is_blank(text)), (text, false));
        }
    }
}
