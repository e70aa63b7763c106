//! What a duel does not play, and which command does.

use sconce_lab::duel::LeftOut;

pub(super) fn warnings(left_out: &[LeftOut]) -> Vec<String> {
    let warning = |LeftOut(thing): &LeftOut| {
        format!(
            "Nobody uses {thing} in a duel, so only its traits count. To count that, give \
            `sconce solve` or `sconce sim` a scenario with a policy that uses it."
        )
    };
    left_out.iter().map(warning).collect()
}
