//! Finds the files that a player's browser loads for an HTML page, a JavaScript module or a style sheet.

use std::sync::LazyLock;

use regex::Regex;

static HTML: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"<(?:link|script|img)\b[^>]*?\s(?:href|src)=["']([^"']+)"#));
/// Only static imports. A statement begins a line or follows another, which leaves out the imports in JSDoc.
static JAVASCRIPT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(?m)(?:^|;)\s*(?:import|(?:import|export)[\w\s{},*$]+?from)\s*["']([./][^"']+)"#)
});
/// Of what the page loads on demand, the code and styles that any game needs.
static FOR_A_GAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#""((?:\./)?(?:background\.js|start-game\.js|screens/room/[\w-]+\.(?:js|css)))""#)
});
static CSS: LazyLock<Regex> = LazyLock::new(|| pattern(r#"@import\s+(?:url\()?["']?([^"')\s;]+)"#));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

/// Returns the links in a file, as written.
pub(super) fn find<'a>(content_type: &str, text: &'a str) -> Vec<&'a str> {
    let patterns =
        [("html", &HTML), ("javascript", &JAVASCRIPT), ("javascript", &FOR_A_GAME), ("css", &CSS)];
    let patterns = patterns.into_iter().filter(|(kind, _)| content_type.contains(kind));
    let found = patterns.flat_map(|(_, pattern)| pattern.captures_iter(text));
    found.map(|captures| captures.extract::<1>().1[0]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_loads_at_once_is_found() {
        let module = r#"
            import "./a.js";
            import {
              b, c as d,
            } from '../b.js';import*as e from"/e.js"
            export * from "./f.js";
            /** @import { G } from "./types.js" */
            // import "./old.js";
            export const later = () => import("./later.js");
            export default "./text";"#;
        assert_eq!(find("text/javascript", module), ["./a.js", "../b.js", "/e.js", "./f.js"]);
        let page = r#"<link rel="icon" href="i.svg"><a href="x"><script type="module" src="m.js">"#;
        assert_eq!(find("text/html; charset=utf-8", page), ["i.svg", "m.js"]);
        assert_eq!(find("text/css", r#"@import "a.css"; @import url(b.css);"#), ["a.css", "b.css"]);
        assert!(find("image/svg+xml", page).is_empty());
    }

    #[test]
    fn the_real_page_leads_to_a_room_and_to_no_other_screen() {
        let main = find("text/javascript", include_str!("../../../server/web/main.js"));
        for link in ["./background.js", "./screens/room/room.js", "screens/room/cards.css"] {
            assert!(main.contains(&link), "{link}");
        }
        assert!(!main.iter().any(|link| link.contains("tournament")));
        let form = include_str!("../../../server/web/screens/home/new-game.js");
        assert!(find("text/javascript", form).contains(&"./start-game.js"));
    }
}
