//! Philox4x32-10, from Salmon, Moraes, Dror and Shaw, "Parallel Random Numbers: As Easy as 1, 2, 3".

use super::Block;

pub(super) const ROUNDS: usize = 10;
pub(super) const MULTIPLIERS: [u64; 2] = [0xD251_1F53, 0xCD9E_8D57];
pub(super) const KEY_STEPS: [u32; 2] = [0x9E37_79B9, 0xBB67_AE85];

#[inline(always)]
pub(super) fn round_key(key: u64, round: usize) -> [u32; 2] {
    [
        (key as u32).wrapping_add(KEY_STEPS[0].wrapping_mul(round as u32)),
        ((key >> 32) as u32).wrapping_add(KEY_STEPS[1].wrapping_mul(round as u32)),
    ]
}

#[inline]
pub(super) fn philox(key: u64, mut words: Block) -> Block {
    for round in 0..ROUNDS {
        let key = round_key(key, round);
        let first = u64::from(words[0]) * MULTIPLIERS[0];
        let second = u64::from(words[2]) * MULTIPLIERS[1];
        words = [
            (second >> 32) as u32 ^ words[1] ^ key[0],
            second as u32,
            (first >> 32) as u32 ^ words[3] ^ key[1],
            first as u32,
        ];
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The known answers published with Random123.
    #[test]
    fn known_answers() {
        assert_eq!(philox(0, [0; 4]), [0x6627_e8d5, 0xe169_c58d, 0xbc57_ac4c, 0x9b00_dbd8]);
        assert_eq!(
            philox(u64::MAX, [u32::MAX; 4]),
            [0x408f_276d, 0x41c8_3b0e, 0xa20b_c7c6, 0x6d54_51fd]
        );
        assert_eq!(
            philox(0x299f_31d0_a409_3822, [0x243f_6a88, 0x85a3_08d3, 0x1319_8a2e, 0x0370_7344]),
            [0xd16c_fe09, 0x94fd_cceb, 0x5001_e420, 0x2412_6ea1]
        );
    }
}
