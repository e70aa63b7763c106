use std::fmt;

/// A handful of equal dice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Dice {
    pub count: u32,
    pub sides: u32,
}

impl Dice {
    /// For each count, the most sides whose outcomes fit one word.
    const NARROW_SIDES: [u32; 9] = [0, 4096, 64, 16, 8, 5, 4, 3, 2];

    /// Whether one 32-bit word gives all the faces fairly.
    #[inline(always)]
    pub fn is_narrow(self) -> bool {
        Self::NARROW_SIDES.get(self.count as usize).is_some_and(|&most| self.sides <= most)
    }

    /// The most sides with which so many dice are narrow.
    #[inline(always)]
    pub fn most_narrow_sides(count: u32) -> u32 {
        Self::NARROW_SIDES.get(count as usize).copied().unwrap_or(0)
    }

    /// The sum of narrow dice, whose faces are shown to `see`. The word `bits` is read as a
    /// fraction, and the faces are its first digits in base `sides`.
    #[inline(always)]
    pub fn read(self, bits: u32, mut see: impl FnMut(u32)) -> i32 {
        let (mut fraction, mut sum) = (bits, 0);
        let mut throw = |_| {
            let scaled = u64::from(fraction) * u64::from(self.sides);
            let face = (scaled >> 32) as u32 + 1;
            fraction = scaled as u32;
            see(face);
            sum += face;
        };
        // The usual number of dice needs no loop.
        if self.count == 3 {
            (0..3).for_each(&mut throw)
        } else {
            (0..self.count).for_each(&mut throw)
        }
        sum as i32
    }

    pub fn lowest(self) -> i32 {
        self.count as i32
    }

    pub fn highest(self) -> i32 {
        (self.count * self.sides) as i32
    }

    /// Whether these dice could have shown `faces`.
    pub fn fit(self, faces: &[u32]) -> bool {
        faces.len() == self.count as usize
            && faces.iter().all(|face| (1..=self.sides).contains(face))
    }
}

impl fmt::Display for Dice {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}d{}", self.count, self.sides)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::luck::NARROW;

    #[test]
    fn narrow_means_few_enough_outcomes() {
        for count in 1..=8 {
            for sides in 1..=5000_u32 {
                let few = u128::from(sides).pow(count) <= u128::from(NARROW);
                assert_eq!(Dice { count, sides }.is_narrow(), few);
            }
        }
    }
}
