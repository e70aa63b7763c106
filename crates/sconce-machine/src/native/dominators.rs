//! The blocks that every way to the present one has gone through, and whose values it can use.

use cranelift_codegen::entity::SecondaryMap;
use cranelift_codegen::ir::Block;

pub struct Dominators {
    /// The nearest block that all the jumps to each one have gone through.
    nearest: SecondaryMap<Block, Option<Block>>,
    /// From the first block to the present one, and the place of each in it.
    path: Vec<Block>,
    depths: SecondaryMap<Block, usize>,
}

impl Dominators {
    pub fn new(first: Block) -> Self {
        Self { nearest: SecondaryMap::new(), path: vec![first], depths: SecondaryMap::new() }
    }

    pub fn present(&self) -> Block {
        self.path[self.path.len() - 1]
    }

    pub fn contains(&self, block: Block) -> bool {
        self.path.get(self.depths[block]) == Some(&block)
    }

    fn back_from(&self, block: Block) -> impl Iterator<Item = Block> {
        std::iter::successors(Some(block), |&block| self.nearest[block])
    }

    /// The present block jumps forward to this one.
    pub fn note_jump(&mut self, to: Block) {
        let earlier = self.nearest[to].unwrap_or(self.present());
        let common = self.back_from(earlier).find(|&block| self.contains(block));
        self.nearest[to] = common;
    }

    pub fn is_reached(&self, block: Block) -> bool {
        self.nearest[block].is_some()
    }

    /// Goes on in a block to which nothing more will jump forward.
    pub fn enter(&mut self, block: Block) {
        let new = Vec::from_iter(self.back_from(block).take_while(|&it| !self.contains(it)));
        let kept = self.nearest[new[new.len() - 1]].expect("it has been reached");
        self.path.truncate(self.depths[kept] + 1);
        for block in new.into_iter().rev() {
            self.depths[block] = self.path.len();
            self.path.push(block);
        }
    }
}
