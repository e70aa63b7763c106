//! What a duel does not play, and which command does.

use sconce_lab::duel::LeftOut;

pub(super) fn warnings(left_out: &[LeftOut]) -> Vec<String> {
    let warning = |left_out: &LeftOut| {
        let (what, how) = match left_out {
            LeftOut::Use(thing) => (
                format!("Nobody uses {thing} in a duel, so only its traits count."),
                "with a policy that uses it",
            ),
            LeftOut::Rule(host) => {
                (format!("A duel leaves out the rules of {host}."), "of this fight")
            }
            LeftOut::Formula(setting) => {
                (format!("A duel leaves out the formula in rules.{setting}."), "of this fight")
            }
        };
        format!("{what} To count that, give `sconce solve` or `sconce sim` a scenario {how}.")
    };
    left_out.iter().map(warning).collect()
}
