//! Sets of cards, one bit each.

// A power of two, so that a mask keeps an index in bounds.
const WORDS: usize = 1 << 14;
const _: () = assert!((crate::CARD.max as usize) < 64 * WORDS);

pub(crate) struct Set {
    words: Box<[u64; WORDS]>,
    // How many members precede each word.
    before: Vec<u32>,
}

impl Set {
    pub fn new() -> Self {
        Self { words: vec![0; WORDS].try_into().expect("the lengths agree"), before: Vec::new() }
    }

    /// Inserts `numbers` up to the first that is already there, and returns its index.
    pub fn insert(&mut self, numbers: &[u32]) -> Option<usize> {
        let words = &mut *self.words;
        numbers.iter().position(|&number| {
            let (word, bit) = (&mut words[number as usize / 64 % WORDS], 1 << (number % 64));
            std::mem::replace(word, *word | bit) & bit != 0
        })
    }

    // Meaningless for a number too large to be a card.
    #[inline(always)]
    pub fn contains(&self, number: u32) -> bool {
        self.words[number as usize / 64 % WORDS] >> (number % 64) & 1 != 0
    }

    /// Prepares [`Self::rank`] for numbers up to `highest`.
    #[inline(always)]
    pub fn count_up_to(&mut self, highest: u32) {
        self.before = vec![0; highest as usize / 64 + 1];
        let mut count = 0;
        for (before, word) in self.before.iter_mut().zip(&*self.words) {
            *before = count;
            count += word.count_ones();
        }
    }

    /// How many members are below `number`: its place in a table without gaps.
    #[inline(always)]
    pub fn rank(&self, number: u32) -> usize {
        let index = number as usize / 64 % WORDS;
        let below = self.words[index] & ((1 << (number % 64)) - 1);
        (self.before[index] + below.count_ones()) as usize
    }
}
