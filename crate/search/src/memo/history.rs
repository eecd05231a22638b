//! What a recorded search remembers of its paths. A moment is given as the number of pairs costed so far.

/// A record lists no more pruned paths than this.
const MOST_LISTED: usize = 300_000;

/// A path that was offered for a set, or in a stage above the joins.
#[derive(Clone, Copy, Debug)]
pub struct Listed {
    pub id: usize,
    /// The moment at which it was offered.
    pub born: usize,
    /// The id of the path that pruned it, and the moment.
    pub(super) pruned: Option<(usize, usize)>,
}

#[derive(Default)]
pub(super) struct History {
    /// By the number of the entry.
    pub listed: Vec<Vec<Listed>>,
    /// For each pair, the id of its cheapest path.
    pub best_of_pair: Vec<usize>,
    count: usize,
    /// The entry that is being offered paths, and the moment.
    now: (usize, usize),
}

impl History {
    pub fn turn_to(&mut self, entry: usize, moment: usize) {
        if self.listed.len() <= entry {
            self.listed.resize(entry + 1, Vec::new());
        }
        self.now = (entry, moment);
    }

    pub fn has_room(&self) -> bool {
        self.count < MOST_LISTED
    }

    /// Notes an offer, and the kept paths that it has pruned.
    pub fn list(&mut self, id: usize, beaten_by: Option<usize>, dropped: &[usize]) {
        let (entry, born) = self.now;
        let listed = &mut self.listed[entry];
        for old in dropped {
            if let Some(old) = listed.iter_mut().rfind(|listed| listed.id == *old) {
                old.pruned = Some((id, born));
            }
        }
        let pruned = beaten_by.map(|by| (by, born));
        listed.push(Listed { id, born, pruned });
        self.count += 1;
    }
}
