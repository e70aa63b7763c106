//! The distribution of some numbers, in bounded memory.

const MOST_BUCKETS: usize = 1_024;

/// Counts each value, and drops as few low bits from all of them as leave few enough distinct.
/// That number of bits depends on the values alone, not on their order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Histogram {
    pub dropped_bits: u8,
    /// Keys and counts, sorted.
    pub buckets: Vec<(i64, u64)>,
}

/// Turns the bits of a float into an integer of the same order, and back.
fn ordered(bits: i64) -> i64 {
    if bits < 0 { bits ^ i64::MAX } else { bits }
}

impl Histogram {
    #[inline]
    pub fn add(&mut self, value: f64) {
        self.count(ordered(value.to_bits() as i64) >> self.dropped_bits, 1);
        self.shrink_to_fit();
    }

    pub fn merge(&mut self, other: &Self) {
        self.drop_bits(other.dropped_bits.saturating_sub(self.dropped_bits));
        let more = self.dropped_bits - other.dropped_bits;
        other.buckets.iter().for_each(|&(key, count)| self.count(key >> more, count));
        self.shrink_to_fit();
    }

    #[inline]
    fn count(&mut self, key: i64, count: u64) {
        match self.buckets.binary_search_by_key(&key, |bucket| bucket.0) {
            Ok(at) => self.buckets[at].1 += count,
            Err(at) => self.buckets.insert(at, (key, count)),
        }
    }

    #[inline]
    fn shrink_to_fit(&mut self) {
        while self.buckets.len() > MOST_BUCKETS {
            self.drop_bits(1);
        }
    }

    fn drop_bits(&mut self, bits: u8) {
        self.dropped_bits += bits;
        self.buckets.iter_mut().for_each(|bucket| bucket.0 >>= bits);
        self.buckets.dedup_by(|next, kept| {
            kept.1 += if next.0 == kept.0 { next.1 } else { 0 };
            next.0 == kept.0
        });
    }

    pub fn is_exact(&self) -> bool {
        self.dropped_bits == 0
    }

    /// The end of each bucket that is nearer to zero, which is its roundest value, and its count.
    pub fn buckets(&self) -> impl Iterator<Item = (f64, u64)> {
        let low_bits = (1_i64 << self.dropped_bits) - 1;
        self.buckets.iter().map(move |&(key, count)| {
            (f64::from_bits((ordered(key << self.dropped_bits) & !low_bits) as u64), count)
        })
    }

    pub fn is_of(&self, values: u64) -> bool {
        let counted = self.buckets.iter().try_fold(0_u64, |sum, bucket| sum.checked_add(bucket.1));
        self.dropped_bits < 60 && self.buckets.is_sorted() && counted == Some(values)
    }
}
