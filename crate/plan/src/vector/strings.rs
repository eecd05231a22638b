//! Strings packed into one allocation, and named by number.

use std::hash::Hasher;
use std::ops::Range;

use rustc_hash::FxHasher;

#[derive(Clone, Debug)]
pub struct Strings {
    text: String,
    /// String `i` lies between offsets `i` and `i + 1`.
    offsets: Vec<u32>,
}

/// Code 0 is always the empty string, so that there is something to read under a NULL.
impl Default for Strings {
    fn default() -> Strings {
        Strings {
            text: String::new(),
            offsets: vec![0, 0],
        }
    }
}

impl Strings {
    pub fn count(&self) -> usize {
        self.offsets.len() - 1
    }

    #[inline]
    pub fn get(&self, code: u32) -> &str {
        &self.text[self.offsets[code as usize] as usize..self.offsets[code as usize + 1] as usize]
    }

    /// Quicker than `get`, which checks for character boundaries.
    #[inline]
    pub fn get_bytes(&self, code: u32) -> &[u8] {
        &self.text.as_bytes()
            [self.offsets[code as usize] as usize..self.offsets[code as usize + 1] as usize]
    }

    /// The codes in `codes` whose strings may contain what `find` finds. One search of their
    /// joined text is much quicker than a search of each.
    pub fn search(&self, codes: Range<u32>, find: impl Fn(&[u8]) -> Option<usize>) -> Vec<u32> {
        let offset = |code: u32| self.offsets[code as usize] as usize;
        let (mut code, mut found) = (codes.start, Vec::new());
        while code < codes.end
            && let Some(at) = find(&self.text.as_bytes()[offset(code)..offset(codes.end)])
        {
            let at = offset(code) + at;
            while code + 1 < codes.end && offset(code + 1) <= at {
                code += 1;
            }
            found.push(code);
            code += 1;
        }
        found
    }

    pub fn push(&mut self, text: &str) -> u32 {
        self.text.push_str(text);
        self.offsets.push(self.text.len() as u32);
        self.count() as u32 - 1
    }

    pub fn bytes(&self) -> usize {
        self.text.len() + 4 * self.offsets.len()
    }
}

/// Gives equal strings the same code.
#[derive(Clone, Debug, Default)]
pub struct Dictionary {
    strings: Strings,
    /// An open-addressed table of codes, in which 0 is a free slot.
    slots: Vec<u32>,
}

impl Dictionary {
    pub fn strings(&self) -> &Strings {
        &self.strings
    }

    pub fn find(&self, text: &str) -> Option<u32> {
        if text.is_empty() {
            return Some(0);
        }
        if self.slots.is_empty() {
            return None;
        }
        let code = self.slots[self.slot(text.as_bytes())];
        if code == 0 { None } else { Some(code) }
    }

    pub fn intern(&mut self, text: &str) -> u32 {
        if text.is_empty() {
            return 0;
        }
        if self.strings.count() * 2 > self.slots.len() {
            self.grow();
        }
        let slot = self.slot(text.as_bytes());
        if self.slots[slot] == 0 {
            self.slots[slot] = self.strings.push(text);
        }
        self.slots[slot]
    }

    pub fn bytes(&self) -> usize {
        self.strings.bytes() + 4 * self.slots.len()
    }

    /// Adds a string without looking for it. `find` and `intern` may not be used afterwards.
    pub(super) fn append(&mut self, text: &str) -> u32 {
        self.strings.push(text)
    }

    pub(super) fn reserve_times(&mut self, factor: f64) {
        let Strings { text, offsets } = &mut self.strings;
        text.reserve_exact((text.len() as f64 * (factor - 1.0)) as usize);
        offsets.reserve_exact((offsets.len() as f64 * (factor - 1.0)) as usize);
    }

    pub(super) fn finish(mut self) -> Strings {
        self.strings.text.shrink_to_fit();
        self.strings.offsets.shrink_to_fit();
        self.strings
    }

    /// The slot that holds the text, or the free one where it belongs.
    fn slot(&self, text: &[u8]) -> usize {
        let mask = self.slots.len() - 1;
        let mut hasher = FxHasher::default();
        hasher.write(text);
        let mut slot = hasher.finish() as usize & mask;
        while self.slots[slot] != 0 && self.strings.get_bytes(self.slots[slot]) != text {
            slot = (slot + 1) & mask;
        }
        slot
    }

    fn grow(&mut self) {
        self.slots = vec![0; (self.slots.len() * 4).max(16)];
        for code in 1..self.strings.count() as u32 {
            let slot = self.slot(self.strings.get_bytes(code));
            self.slots[slot] = code;
        }
    }
}
