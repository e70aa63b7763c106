use std::hint::select_unpredictable;

use crate::Settings;

/// Health, Calm or Alertness: a value held between 0 and a maximum (1.2).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Meter<T = i32> {
    pub value: T,
    pub maximum: T,
}

impl<T: Copy + Ord + Default + Into<i64>> Meter<T> {
    /// A meter is low below a fraction of its maximum; exactly that fraction is not low (1.4).
    #[inline]
    pub fn is_low(self, settings: &Settings) -> bool {
        self.value.into() * i64::from(settings.low_divisor) < self.maximum.into()
    }

    #[inline]
    pub fn is_full(self) -> bool {
        self.value == self.maximum
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.value == T::default()
    }

    /// What this meter adds to each attribute (1.5).
    #[inline]
    pub fn sway(self, settings: &Settings) -> i32 {
        select_unpredictable(self.is_full(), settings.full_bonus, 0)
            - select_unpredictable(self.is_low(settings), settings.low_penalty, 0)
    }

    /// The value falls with its maximum, but does not rise with it (1.8).
    #[inline]
    pub fn resize(&mut self, maximum: T) {
        self.maximum = maximum;
        self.value = self.value.min(maximum);
    }

    pub fn holds(self, value: T) -> bool {
        (T::default()..=self.maximum).contains(&value)
    }
}

/// An attribute is raised to 1 after the whole sum of base, meters and traits (1.6).
#[inline]
pub fn effective(sum: i32) -> i32 {
    sum.max(1)
}
