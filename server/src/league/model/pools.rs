//! Names the rating pools. Games that have the same rules on the board share a pool.

use inarow_protocol::{Preset, Rules};
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::base::wire_name::wire_name;

/// The presets whose ratings are stored under the preset's name. Add none: its existing ratings would be lost.
const NAMED_POOLS: [Preset; 7] = [
    Preset::TicTacToe,
    Preset::Gomoku,
    Preset::GomokuExact,
    Preset::FourInARow,
    Preset::Connect6,
    Preset::Renju,
    Preset::GomokuSwap2,
];

/// Names the rating pool for these rules. The names must never change, because ratings are keyed by them.
pub(crate) fn pool_name(rules: &Rules) -> String {
    pool_name_with_hash(rules, 6)
}

/// Names the rating pool for a layout of teams whose [`pool_name`] already belongs to another layout.
pub(crate) fn long_pool_name(rules: &Rules) -> String {
    pool_name_with_hash(rules, Sha256::output_size())
}

/// Names a rating pool. Any teams are represented by the first `hash_bytes` bytes of their hash.
fn pool_name_with_hash(rules: &Rules, hash_bytes: usize) -> String {
    let rules = rules.on_the_board();
    if let Some(preset) = NAMED_POOLS.into_iter().find(|&preset| Rules::from(preset) == rules) {
        return wire_name(preset);
    }
    let teams = rules.teams().map(|teams| Sha256::digest(json!(teams).to_string()));
    let parts = [
        Some(format!("{}x{}-k{}", rules.rows(), rules.cols(), rules.win_length())),
        (rules.players() != 2).then(|| format!("p{}", rules.players())),
        (rules.marks_per_turn() != 1).then(|| format!("m{}", rules.marks_per_turn())),
        (!rules.overline()).then(|| "exact".into()),
        rules.gravity().then(|| "gravity".into()),
        rules.renju().then(|| "renju".into()),
        rules.opening().map(wire_name),
        teams.map(|digest| format!("t{}", hex::encode(&digest[..hash_bytes]))),
    ];
    Vec::from_iter(parts.into_iter().flatten()).join("-")
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    fn rules_from_json(spec: Value) -> Rules {
        Rules::new(serde_json::from_value(spec).unwrap()).unwrap()
    }

    #[test]
    fn a_rating_pools_name_depends_only_on_the_board_rules() {
        let clock = json!({"initial_ms": 1000});
        for (spec, name) in [
            (json!({"size": 15, "win_length": 5, "rated": true, "clock": clock}), "gomoku"),
            (json!({"preset": "connect6", "teams": [[2], [1]], "undo": "free"}), "connect6"),
            (json!({"preset": "renju", "opening": "swap2"}), "15x15-k5-renju-swap2"),
            (
                json!({"preset": "four-in-a-row", "players": 3, "overline": false}),
                "6x7-k4-p3-exact-gravity",
            ),
        ] {
            assert_eq!(pool_name(&rules_from_json(spec)), name);
        }
        let teams = |teams| pool_name(&rules_from_json(json!({"players": 4, "teams": teams})));
        assert_eq!(teams(json!([[1, 3], [2, 4]])), teams(json!([[4, 2], [3, 1]])));
        assert_ne!(teams(json!([[1, 3], [2, 4]])), teams(json!([[1, 2], [3, 4]])));
    }
}
