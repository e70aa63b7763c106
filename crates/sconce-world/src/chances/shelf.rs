//! Strings of bytes, each kept once and known by its number.

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use xxhash_rust::xxh3::xxh3_64;

/// They are numbered in the order in which they came.
#[derive(Default)]
pub struct Shelf {
    bytes: Vec<u8>,
    ends: Vec<usize>,
    /// Each number with half of its hash, which spares most looks at the bytes.
    numbers: HashTable<[u32; 2]>,
}

#[inline]
fn spread(half: u32) -> u64 {
    u64::from(half).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

#[inline]
fn item<'a>(bytes: &'a [u8], ends: &[usize], at: usize) -> &'a [u8] {
    &bytes[at.checked_sub(1).map_or(0, |before| ends[before])..ends[at]]
}

impl Shelf {
    pub fn count(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn get(&self, number: usize) -> &[u8] {
        item(&self.bytes, &self.ends, number)
    }

    /// The number of these bytes, which are added if they are new.
    #[inline]
    pub fn number(&mut self, wanted: &[u8]) -> usize {
        let (Self { bytes, ends, numbers }, half) = (self, xxh3_64(wanted) as u32);
        let is_it = |it: &[u32; 2]| it[1] == half && item(bytes, ends, it[0] as usize) == wanted;
        match numbers.entry(spread(half), is_it, |it| spread(it[1])) {
            Entry::Occupied(known) => known.get()[0] as usize,
            Entry::Vacant(place) => {
                place.insert([ends.len() as u32, half]);
                bytes.extend_from_slice(wanted);
                ends.push(bytes.len());
                ends.len() - 1
            }
        }
    }

    pub fn clear(&mut self) {
        self.bytes.clear();
        self.ends.clear();
        self.numbers.clear();
    }

    /// Frees the memory by which items are found. No more may be added.
    pub fn close(&mut self) {
        self.numbers = HashTable::new();
    }

    /// The bytes of memory that it takes.
    pub fn size(&self) -> usize {
        self.bytes.len() + size_of_val(&self.ends[..]) + 10 * self.numbers.capacity()
    }
}
