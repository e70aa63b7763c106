//! The bytes of a moment. A number takes a byte for each seven of its bits.

/// What a moment is, which its first byte tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kind(pub(super) u8);

impl Kind {
    pub(super) const OVER: u8 = 1;
    pub(super) const CUT_SHORT: u8 = 2;
    pub(super) const FAILED: u8 = 4;
    pub(super) const QUESTION: u8 = 8;
    pub(super) const OPENS_PERIOD: u8 = 16;
    /// It has more than the numbers that most moments do with.
    pub(super) const LONG: u8 = 32;

    #[inline]
    pub fn of(moment: &[u8]) -> Self {
        Self(moment[0])
    }

    pub(super) fn has(self, bit: u8) -> bool {
        self.0 & bit != 0
    }

    /// Whether the script has run to its end, or to a failure.
    pub fn is_over(self) -> bool {
        self.has(Self::OVER)
    }

    /// Whether a `settle` or `next until` has hit its bound before its end had come.
    pub fn is_cut_short(self) -> bool {
        self.has(Self::CUT_SHORT)
    }

    pub fn has_failed(self) -> bool {
        self.has(Self::FAILED)
    }

    /// Whether a solved player has been asked something in the middle of a deed.
    pub fn is_question(self) -> bool {
        self.has(Self::QUESTION)
    }

    /// Whether it comes before a period's first picks. Every period has such a stop, if periods are counted.
    pub fn opens_period(self) -> bool {
        self.has(Self::OPENS_PERIOD)
    }
}

#[inline]
pub fn put(out: &mut Vec<u8>, number: impl Into<u64>) {
    let mut number = number.into();
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

pub fn put_all(out: &mut Vec<u8>, numbers: &[u32]) {
    put(out, numbers.len() as u64);
    numbers.iter().for_each(|&number| put(out, number));
}

pub struct Reader<'a>(pub &'a [u8]);

impl Reader<'_> {
    #[inline(always)]
    pub fn long(&mut self) -> u64 {
        if let [byte @ ..0x80, rest @ ..] = self.0 {
            self.0 = rest;
            return (*byte).into();
        }
        let (mut number, mut shift) = (0, 0);
        loop {
            let byte = *self.0.split_off_first().expect("a moment is whole");
            number |= u64::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                return number;
            }
            shift += 7;
        }
    }

    #[inline(always)]
    pub fn word(&mut self) -> u32 {
        self.long() as u32
    }

    pub fn all(&mut self, into: &mut Vec<u32>) {
        into.clear();
        (0..self.word()).for_each(|_| into.push(self.word()));
    }
}

/// The number of the era that a moment is in.
pub fn era_of(moment: &[u8]) -> u32 {
    Reader(&moment[1..]).word()
}

/// The code of the stage of a moment that is no question.
pub fn stage_of(moment: &[u8]) -> u64 {
    let mut bytes = Reader(&moment[1..]);
    bytes.word();
    bytes.long()
}

/// The side that is asked, the path to the question, and the moment at which its stage began.
pub fn question(moment: &[u8]) -> (usize, Vec<u32>, &[u8]) {
    let (mut bytes, mut path) = (Reader(&moment[1..]), Vec::new());
    let [_, side] = [bytes.word(), bytes.word()];
    bytes.all(&mut path);
    (side as usize, path, bytes.0)
}
