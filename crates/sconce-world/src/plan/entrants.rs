//! The policies that a search tries. They are many and short-lived, and have most of their lines in
//! common, so each different line is compiled once, and no policy as a whole.

use std::ops::Range;

use hashbrown::HashMap;
use sconce_rules::number::{Int, Word};
use sconce_scenario::{Effect, Footprint, Line, Policy, Scenario};

pub struct Entrants {
    /// The routines of the first serve them all.
    pub policies: Range<u32>,
    pub picks: LineTable,
    pub business: LineTable,
}

/// Some lines of each entrant in turn. Books would count a shared line as the first, so they are kept only for a lone entrant.
#[derive(Default)]
pub struct LineTable {
    /// Where each entrant's begin, and where the last one's end.
    pub starts: Vec<u32>,
    /// The number of each line, and that of the same line in the first entrant that has it.
    pub lines: Vec<[u32; 2]>,
    /// The numbers of those first lines.
    pub different: Vec<u32>,
}

impl Entrants {
    pub(super) fn of(scenario: &Scenario) -> Option<Self> {
        let spares = &scenario.spare_policies;
        let policies = spares.first()?.0..spares.last()?.0 + 1;
        let table = |lines| LineTable::new(scenario, &policies, lines);
        spares.iter().map(|it| it.0).eq(policies.clone()).then(|| Self {
            picks: table(|policy| &policy.picks),
            business: table(|policy| &policy.business),
            policies: policies.clone(),
        })
    }

    /// The policy whose routines serve this one.
    pub fn first_for<W: Word>(&self, policy: Int<W>) -> Int<W> {
        policy.is_among(&self.policies).pick(self.policies.start, policy)
    }
}

impl LineTable {
    fn new(scenario: &Scenario, policies: &Range<u32>, lines: fn(&Policy) -> &[Line]) -> Self {
        let (mut table, mut firsts) = (Self { starts: vec![0], ..Self::default() }, HashMap::new());
        let draws = |part| Footprint::of_expression(scenario, part).has(Effect::Draws);
        for policy in &scenario.policies[policies.start as usize..policies.end as usize] {
            let mut own = Vec::new();
            for line in lines(policy) {
                let first = firsts.get(&(&line.text, line.lot)).copied().unwrap_or_else(|| {
                    own.push(line);
                    line.number
                });
                table.lines.push([line.number, first]);
            }
            table.different.extend(own.iter().map(|line| line.number));
            // The luck of a `chance` goes by its policy's name.
            let shared = own.into_iter().filter(|line| !line.expressions().any(draws));
            firsts.extend(shared.map(|line| ((&line.text, line.lot), line.number)));
            table.starts.push(table.lines.len() as u32);
        }
        table
    }
}
