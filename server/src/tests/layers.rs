//! Checks that imports between modules go in one direction only.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

/// The top-level modules, highest first. Each may import only from those listed after it.
const LAYERS: [&str; 12] = [
    "cli", "server", "edge", "league", "rooms", "cluster", "store", "bot", "table", "wire",
    "settings", "base",
];

/// The folders of `league`, highest first. Its single files, such as `refusals.rs`, are below them
/// all.
const LEAGUE: [&str; 8] =
    ["push", "social", "moderation", "tournaments", "ratings", "archive", "index", "model"];

fn source() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

fn rust_files(path: PathBuf) -> Vec<PathBuf> {
    match path.is_dir() {
        true => entries(&path).flat_map(rust_files).collect(),
        false => Vec::from_iter(path.extension().is_some_and(|kind| kind == "rs").then_some(path)),
    }
}

/// Returns the top-level modules that `code` imports from and that are not `allowed`. `depth` is
/// how many `super`s lead from the code to the crate's root.
fn forbidden_imports<'a>(code: &'a str, depth: usize, allowed: &[&str]) -> Vec<&'a str> {
    let roots = ["crate::".to_owned(), "super::".repeat(depth)];
    let paths = roots.iter().flat_map(|root| code.split(root.as_str()).skip(1));
    let first_names = paths.filter_map(|path| path.split(|c: char| !c.is_alphanumeric()).next());
    first_names.filter(|name| !allowed.contains(name)).collect()
}

#[test]
fn each_layer_imports_only_from_those_below_it() {
    for (index, layer) in LAYERS.iter().enumerate() {
        for file in rust_files(source().join(layer)) {
            let modules = file.strip_prefix(source()).unwrap().components().count();
            let depth = modules - usize::from(file.ends_with("mod.rs"));
            let code = fs::read_to_string(&file).unwrap();
            let found = forbidden_imports(&code, depth, &LAYERS[index..]);
            assert!(found.is_empty(), "{} imports from {found:?}", file.display());
        }
    }
}

#[test]
fn each_part_of_the_league_imports_only_from_those_below_it() {
    for (index, part) in LEAGUE.iter().enumerate() {
        for file in rust_files(source().join("league").join(part)) {
            let modules = file.strip_prefix(source().join("league")).unwrap().components().count();
            let up = "super::".repeat(modules - usize::from(file.ends_with("mod.rs")));
            let code = fs::read_to_string(&file).unwrap();
            let roots = ["crate::league::", &up];
            let mut paths =
                LEAGUE[..index].iter().flat_map(|it| roots.map(|root| format!("{root}{it}")));
            assert_eq!(paths.find(|path| code.contains(path)), None, "in {}", file.display());
        }
    }
}

/// A call to one of `League`'s methods needs no import, so the test above cannot see it.
#[test]
fn each_part_of_the_league_calls_only_those_below_it() {
    let mut calls_upward = Vec::<String>::new();
    for part in LEAGUE {
        let files = rust_files(source().join("league").join(part));
        let code = files.iter().map(|file| fs::read_to_string(file).unwrap());
        let methods = String::from_iter(code.filter(|code| code.contains("impl League")));
        assert_eq!(calls_upward.iter().find(|call| methods.contains(*call)), None, "in {part}");
        let names = methods.split("pub(crate) async fn ").skip(1).flat_map(|it| it.split_once('('));
        calls_upward.extend(names.map(|(name, _)| format!("self.{name}(")));
    }
    assert!(calls_upward.contains(&"self.remove_rooms(".into()));
}

#[test]
fn each_module_of_the_rooms_imports_only_from_those_declared_after_it() {
    for folder in ["rooms", "rooms/room"] {
        let declarations = fs::read_to_string(source().join(folder).join("mod.rs")).unwrap();
        let name = |line| str::split_once(line, "mod ")?.1.strip_suffix(';');
        let modules = Vec::from_iter(declarations.lines().filter_map(name));
        assert_eq!(modules.len() + 1, entries(&source().join(folder)).count());
        for (index, module) in modules.iter().enumerate() {
            let path = source().join(folder).join(module);
            let mut roots = vec![format!("crate::{}::", folder.replace('/', "::"))];
            roots.extend((!path.is_dir()).then(|| "super::".to_owned()));
            for file in rust_files(if path.is_dir() { path } else { path.with_extension("rs") }) {
                let code = fs::read_to_string(&file).unwrap();
                let mut earlier = modules[..index]
                    .iter()
                    .flat_map(|it| roots.iter().map(move |root| format!("{root}{it}::")));
                assert_eq!(earlier.find(|path| code.contains(path)), None, "{}", file.display());
            }
        }
    }
}

#[test]
fn the_architecture_quotes_the_actor_as_it_is() {
    let page = fs::read_to_string(source().join("../../docs/architecture.md")).unwrap();
    let quoted = page.split_once("```rust\n").unwrap().1.split_once("```").unwrap().0;
    let actor = fs::read_to_string(source().join("rooms/actor.rs")).unwrap();
    assert!(quoted.contains("inbox.recv()") && actor.ends_with(quoted));
}

#[test]
fn nothing_lies_outside_the_layers() {
    let names = entries(&source()).map(|path| path.file_name().unwrap().display().to_string());
    let expected = LAYERS.into_iter().chain(["lib.rs", "main.rs", "tests"]).map(String::from);
    assert_eq!(BTreeSet::from_iter(names), BTreeSet::from_iter(expected));
}

#[test]
fn an_import_from_above_is_found_however_it_is_spelled() {
    let code = "use crate::base::a; use crate::edge::b; use super::c; use super::super::cli::d;";
    assert_eq!(forbidden_imports(code, 2, &["base"]), ["edge", "cli"]);
    assert_eq!(forbidden_imports("use crate::{edge, base};", 2, &["base"]), [""]);
}
