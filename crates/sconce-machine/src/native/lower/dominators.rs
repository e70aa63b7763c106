//! The blocks that every way to the present one has gone through, and whose values it can use.

use crate::native::instructions::Block;

pub struct Dominators {
    /// The nearest block that all the jumps to each one have gone through.
    nearest: Vec<Option<Block>>,
    /// From the first block to the present one, and the place of each in it.
    path: Vec<Block>,
    depths: Vec<usize>,
}

impl Dominators {
    pub fn new() -> Self {
        Self { nearest: vec![None], path: vec![Block(0)], depths: vec![0] }
    }

    pub fn present(&self) -> Block {
        self.path[self.path.len() - 1]
    }

    pub fn contains(&self, block: Block) -> bool {
        self.path.get(self.depths[block.0]) == Some(&block)
    }

    fn back_from(&self, block: Block) -> impl Iterator<Item = Block> {
        std::iter::successors(Some(block), |&block| self.nearest[block.0])
    }

    /// The present block jumps forward to this one.
    pub fn note_jump(&mut self, to: Block) {
        let blocks = self.nearest.len().max(to.0 + 1);
        self.nearest.resize(blocks, None);
        self.depths.resize(blocks, 0);
        let earlier = self.nearest[to.0].unwrap_or(self.present());
        let common = self.back_from(earlier).find(|&block| self.contains(block));
        self.nearest[to.0] = common;
    }

    pub fn is_reached(&self, block: Block) -> bool {
        matches!(self.nearest.get(block.0), Some(Some(_)))
    }

    /// Goes on in a block to which nothing more will jump forward.
    pub fn enter(&mut self, block: Block) {
        let new = Vec::from_iter(self.back_from(block).take_while(|&it| !self.contains(it)));
        let kept = self.nearest[new[new.len() - 1].0].expect("it has been reached");
        self.path.truncate(self.depths[kept.0] + 1);
        for block in new.into_iter().rev() {
            self.depths[block.0] = self.path.len();
            self.path.push(block);
        }
    }
}
