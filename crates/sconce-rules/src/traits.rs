//! Standing modifiers (section 2), and the rules that read them.

use crate::{Halves, Tenths, keywords};

keywords! {
    pub enum Attribute {
        Strength = "strength",
        Skill = "skill",
        Acuity = "acuity",
    }
}

keywords! {
    /// A part of 3.6 that a trait can lift.
    pub enum Permit {
        Move = "move",
        Talismans = "talismans",
        Ordinances = "ordinances",
        Attack = "attack",
    }
}

keywords! {
    /// A trait that may be a formula (L2.5). The first three are in the order of [`Attribute`].
    pub enum Trait {
        Strength = "strength",
        Skill = "skill",
        Acuity = "acuity",
        RollBonus = "roll_bonus",
        DamageDealt = "damage_dealt",
        DamageTaken = "damage_taken",
        HealthGain = "health_gain",
        VotePower = "vote_power",
        SpendDiscount = "spend_discount",
    }
}

impl Trait {
    /// How many of this trait's units make one.
    pub fn parts(self) -> i64 {
        match self {
            Self::DamageDealt | Self::DamageTaken | Self::HealthGain => Halves::PARTS.into(),
            Self::VotePower => Tenths::PARTS.into(),
            _ => 1,
        }
    }
}

impl From<Attribute> for Trait {
    #[inline]
    fn from(attribute: Attribute) -> Self {
        match attribute {
            Attribute::Strength => Self::Strength,
            Attribute::Skill => Self::Skill,
            Attribute::Acuity => Self::Acuity,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Permits(u8);

impl Permits {
    #[inline]
    pub fn allow(self, permit: Permit) -> bool {
        self.0 & (1 << permit as u8) != 0
    }
}

impl FromIterator<Permit> for Permits {
    fn from_iter<I: IntoIterator<Item = Permit>>(permits: I) -> Self {
        Self(permits.into_iter().fold(0, |set, permit| set | (1 << permit as u8)))
    }
}

/// The traits of one source, or the sum of several.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Traits {
    /// Indexed by [`Attribute`].
    pub attributes: [i32; 3],
    pub max_health: Halves,
    pub roll_bonus: i32,
    pub damage_dealt: Halves,
    pub damage_taken: Halves,
    pub health_gain: Halves,
    pub vote_power: Tenths,
    pub spend_discount: i32,
    pub permits: Permits,
}

impl Traits {
    /// Traits add up, copy by copy.
    #[inline]
    pub fn add(&mut self, other: &Traits, copies: u32) {
        let copies = copies as i32;
        for (sum, attribute) in self.attributes.iter_mut().zip(other.attributes) {
            *sum += attribute * copies;
        }
        self.max_health += other.max_health * copies;
        self.roll_bonus += other.roll_bonus * copies;
        self.damage_dealt += other.damage_dealt * copies;
        self.damage_taken += other.damage_taken * copies;
        self.health_gain += other.health_gain * copies;
        self.vote_power += other.vote_power * copies;
        self.spend_discount += other.spend_discount * copies;
        self.permits.0 |= other.permits.0;
    }

    /// One trait, in its units.
    #[inline]
    pub fn get(&self, which: Trait) -> i32 {
        match which {
            Trait::Strength | Trait::Skill | Trait::Acuity => self.attributes[which as usize],
            Trait::RollBonus => self.roll_bonus,
            Trait::DamageDealt => self.damage_dealt.0,
            Trait::DamageTaken => self.damage_taken.0,
            Trait::HealthGain => self.health_gain.0,
            Trait::VotePower => self.vote_power.0,
            Trait::SpendDiscount => self.spend_discount,
        }
    }

    /// The size of the largest trait, rounded up. See [`crate::limits::TRAIT_LOAD`].
    pub fn load(&self) -> i64 {
        let whole = [self.roll_bonus, self.spend_discount];
        let halves = [self.max_health, self.damage_dealt, self.damage_taken, self.health_gain];
        let sizes = (self.attributes.into_iter().chain(whole).map(f64::from))
            .chain(halves.map(Halves::to_f64))
            .chain([self.vote_power.to_f64()]);
        sizes.map(f64::abs).fold(0.0, f64::max).ceil() as i64
    }

    /// Maximum Health is at least 1 (1.8).
    #[inline]
    pub fn maximum_health(&self, base: Halves) -> Halves {
        (base + self.max_health).max(Halves::whole(1))
    }
}
