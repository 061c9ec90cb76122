//! What a recogniser decided with its own threshold.

use std::iter::Sum;
use std::ops::Add;

use crate::Rate;

/// Counts of decisions. One probe makes one, and they add up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Decisions {
    members: usize,
    first: usize,
    named: usize,
    misnamed: usize,
    strangers: usize,
    false_alarms: usize,
}

impl Decisions {
    /// A probe of an enrolled person: whether the best candidate is right, and whether a name was given.
    pub fn of_member(is_right: bool, is_named: bool) -> Self {
        Self {
            members: 1,
            first: is_right.into(),
            named: (is_named && is_right).into(),
            misnamed: (is_named && !is_right).into(),
            ..Self::default()
        }
    }

    /// A probe of somebody who is not enrolled.
    pub fn of_stranger(is_named: bool) -> Self {
        Self {
            strangers: 1,
            false_alarms: is_named.into(),
            ..Self::default()
        }
    }

    /// Members' probes whose best candidate is right, whether or not they were named.
    pub fn rank1(&self) -> Rate {
        self.of_members(self.first)
    }

    /// Members' probes that got the right name: the detection and identification rate (DIR).
    pub fn named(&self) -> Rate {
        self.of_members(self.named)
    }

    /// Members' probes that got another's name.
    pub fn misnamed(&self) -> Rate {
        self.of_members(self.misnamed)
    }

    /// Strangers' probes that got any name: the false positive identification rate (FPIR).
    pub fn false_alarms(&self) -> Rate {
        Rate {
            hits: self.false_alarms,
            total: self.strangers,
        }
    }

    fn of_members(&self, hits: usize) -> Rate {
        Rate {
            hits,
            total: self.members,
        }
    }
}

impl Add for Decisions {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            members: self.members + other.members,
            first: self.first + other.first,
            named: self.named + other.named,
            misnamed: self.misnamed + other.misnamed,
            strangers: self.strangers + other.strangers,
            false_alarms: self.false_alarms + other.false_alarms,
        }
    }
}

impl Sum for Decisions {
    fn sum<Each: Iterator<Item = Self>>(each: Each) -> Self {
        each.fold(Self::default(), Add::add)
    }
}
