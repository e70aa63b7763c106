//! Which loads can wait until their value is needed.
//!
//! Such a load *floats*, as arithmetic does. It is then not made on the ways that do not need it, and
//! takes no register meanwhile.

use std::ops::Range;

use crate::function::{Function, Node, Statement, Value};
use crate::memory::Region;

/// A load that is needed after more writes than this is taken to be changed by one of them.
const MOST_WRITES: usize = 64;

/// Some bytes past the address that a node gives.
#[derive(Clone)]
struct Bytes(u32, Range<u32>);

enum Write {
    Store(Bytes),
    Call { writes_columns: bool },
}

/// A *time* is the place of a statement among all those of the function.
struct Timeline<'a> {
    function: &'a Function,
    needed: &'a (Vec<bool>, Vec<bool>),
    now: u32,
    defined: Vec<u32>,
    last_used: Vec<u32>,
    writes: Vec<(u32, Write)>,
    loops: Vec<Range<u32>>,
}

/// For each node, whether it must be worked out just where it is defined.
pub fn pinned(function: &Function, needed: &(Vec<bool>, Vec<bool>)) -> Vec<bool> {
    let count = function.nodes.len();
    let (defined, last_used) = (vec![0; count], vec![0; count]);
    let (writes, loops) = Default::default();
    let mut timeline = Timeline { function, needed, now: 0, defined, last_used, writes, loops };
    timeline.follow(&function.body);
    timeline.note_uses([function.result], u32::MAX);
    let mut pinned = vec![false; count];
    // A node comes after its operands, so all its uses are known by its turn.
    for (at, node) in function.nodes.iter().enumerate().rev().filter(|it| needed.0[it.0]) {
        pinned[at] = match *node {
            Node::Load { address, offset, width } => {
                timeline.may_change(at, &Bytes(address, offset..offset + width.bytes()))
            }
            Node::Matches { address, offset, fours, .. } => {
                timeline.may_change(at, &Bytes(address, offset..offset + 16 * u32::from(fours)))
            }
            Node::WordsIn(_) | Node::Variable(_) | Node::Call(_) | Node::CallOut { .. } => true,
            _ => false,
        };
        let time = if pinned[at] { timeline.defined[at] } else { timeline.last_used[at] };
        timeline.note_uses(node.operands(), time);
    }
    pinned
}

impl Timeline<'_> {
    fn note_uses<const N: usize>(&mut self, values: [Value; N], time: u32) {
        for value in values {
            if let Value::Node(node) = value {
                self.last_used[node as usize] = self.last_used[node as usize].max(time);
            }
        }
    }

    fn follow(&mut self, body: &[Statement]) {
        for statement in body {
            self.now += 1;
            let now = self.now;
            match *statement {
                Statement::Define(node) => {
                    self.defined[node as usize] = now;
                    let writes_columns = match self.function.nodes[node as usize] {
                        Node::Call(_) => true,
                        Node::CallOut { writes_columns, .. } => writes_columns,
                        _ => continue,
                    };
                    self.writes.push((now, Write::Call { writes_columns }));
                }
                Statement::Store { address, offset, width, value, condition } => {
                    self.note_uses([Value::Node(address), value, condition], now);
                    let bytes = Bytes(address, offset..offset + width.bytes());
                    self.writes.push((now, Write::Store(bytes)));
                }
                Statement::Set(variable, value) if self.needed.1[variable as usize] => {
                    self.note_uses([value], now)
                }
                Statement::If { condition, ref arms, .. } => {
                    self.note_uses([condition], now);
                    arms.iter().for_each(|arm| self.follow(arm));
                }
                Statement::Scope(_, ref body) => self.follow(body),
                Statement::Loop { ref body, .. } => {
                    self.follow(body);
                    self.loops.push(now..self.now + 1);
                }
                Statement::Set(..) | Statement::Leave(_) => {}
            }
        }
    }

    /// Whether what a load has read may be written before its last use.
    fn may_change(&self, load: usize, read: &Bytes) -> bool {
        let (defined, used) = (self.defined[load], self.last_used[load]);
        // A use in a later loop comes again after all of that loop.
        let around = self.loops.iter().filter(|it| it.start > defined && it.contains(&used));
        let end = around.map(|it| it.end).fold(used, u32::max);
        let [first, end] =
            [defined, end].map(|time| self.writes.partition_point(|write| write.0 < time));
        let between = self.writes.get(first..end).unwrap_or_default();
        between.len() > MOST_WRITES || between.iter().any(|write| self.reaches(&write.1, read))
    }

    fn reaches(&self, write: &Write, read: &Bytes) -> bool {
        let rows_of = |bytes: &Bytes| match self.function.nodes[bytes.0 as usize] {
            Node::Address { region, stride, .. } => (region, stride),
            _ => unreachable!("only an address is read or written"),
        };
        let (region, stride) = rows_of(read);
        let written = match write {
            Write::Call { writes_columns } => {
                return *writes_columns || !matches!(region, Region::Column(_));
            }
            Write::Store(written) => written,
        };
        let overlap = |a: &Range<u32>, b: &Range<u32>| a.start < b.end && b.start < a.end;
        let in_row = |bytes: &Range<u32>| {
            let end = bytes.start % stride + bytes.len() as u32;
            if end <= stride { bytes.start % stride..end } else { 0..stride }
        };
        match rows_of(written) {
            _ if written.0 == read.0 => overlap(&written.1, &read.1),
            same if same == (region, stride) => overlap(&in_row(&written.1), &in_row(&read.1)),
            other => other.0 == region,
        }
    }
}
