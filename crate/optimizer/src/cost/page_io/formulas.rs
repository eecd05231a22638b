//! What each access path and join method costs in pages.

use plan::JoinMethod;
use search::{Bill, Input, Path};

use super::Pages;
use super::storage::{IndexShape, Storage};

/// Rows and pages are capped here, so that their product stays finite.
const MOST: f64 = 1e140;

const PRODUCE_INNER: &str = "produce the inner input";

/// The size of a set's result, and what sorting it takes.
pub struct Stream {
    rows: f64,
    pub pages: f64,
    /// The rounds of merging in an external sort, after it has made its runs.
    merge_rounds: f64,
    /// The runs that the last of those merges.
    last_runs: f64,
}

impl Stream {
    /// Its rows arrive from the plan, and writing them at the end is free.
    pub fn sort_result(&self, bill: &mut Bill) {
        bill.add(
            "sort the result, writing and reading",
            self.merge_rounds,
            2.0 * self.pages,
        );
    }
}

/// Pages are whole. The slack keeps 3,000 × 0.05 from becoming 151.
fn whole(pages: f64) -> f64 {
    (pages * (1.0 - 1e-12)).ceil()
}

impl Pages {
    fn buffers(&self) -> f64 {
        self.settings.buffer_pages.0
    }

    pub fn stream(&self, input: &Input) -> Stream {
        let pages = whole((input.rows * input.width).min(MOST));
        let mut stream = Stream {
            rows: input.rows,
            pages,
            merge_rounds: 0.0,
            last_runs: 1.0,
        };
        let mut runs = whole(pages / self.buffers());
        while runs > 1.0 {
            stream.last_runs = runs;
            stream.merge_rounds += 1.0;
            runs = whole(runs / (self.buffers() - 1.0));
        }
        stream
    }

    pub fn scan(&self, relation: usize, index: Option<u16>, bill: &mut Bill) {
        let table = &self.relations[relation];
        match index.map(|position| &table.indexes[usize::from(position)]) {
            Some(index) => self.read_index(table, index, index.range, 1.0, bill),
            None => bill.add("read every page", 1.0, table.pages),
        }
    }

    /// Reads `share` of an index's entries, and their rows, `times` over.
    #[inline]
    fn read_index(
        &self,
        table: &Storage,
        index: &IndexShape,
        share: f64,
        times: f64,
        bill: &mut Bill,
    ) {
        if self.settings.descend_index {
            bill.add("descend the index", times, index.size.height);
        }
        bill.add(
            "read its share of the leaves",
            times,
            whole(share * index.size.leaves),
        );
        if index.size.clustered {
            bill.add(
                "read its share of the table's pages",
                times,
                whole(share * table.pages),
            );
        } else {
            bill.add(
                "read one page for each row",
                times,
                whole(share * table.rows),
            );
        }
    }

    /// The whole cost of a join.
    #[inline(always)]
    pub fn join(&self, path: &Path, inputs: [&Path; 2], streams: &[Stream; 2], bill: &mut Bill) {
        let [outer, inner] = streams;
        bill.add_input("produce the outer input", 1.0, inputs[0]);
        match (path.method(), path.index) {
            (_, Some(position)) => {
                let table = &self.relations[inputs[1].set.lowest()];
                let index = &table.indexes[usize::from(position)];
                self.read_index(table, index, index.one_value, outer.rows.min(MOST), bill);
            }
            (Some(JoinMethod::Merge), _) => {
                let sorts = [path.sorts(0, inputs[0]), path.sorts(1, inputs[1])];
                self.merge(sorts, inputs[1], streams, bill);
            }
            (Some(JoinMethod::Hash), _) => self.grace_hash(inputs[1], streams, bill),
            (Some(JoinMethod::PageLoop), _) => {
                self.reread(
                    "read the inner for each outer page",
                    outer.pages,
                    inputs[1],
                    inner,
                    bill,
                );
            }
            _ => {
                let blocks = whole(outer.pages / (self.buffers() - 2.0));
                self.reread(
                    "read the inner for each block of outer pages",
                    blocks,
                    inputs[1],
                    inner,
                    bill,
                );
            }
        }
    }

    /// A nested loop's inner input. A join cannot be read again unless it has been stored.
    #[inline]
    fn reread(
        &self,
        purpose: &'static str,
        times: f64,
        path: &Path,
        inner: &Stream,
        bill: &mut Bill,
    ) {
        if self.settings.materialize_inner || !path.set.is_single() {
            bill.add_input(PRODUCE_INNER, 1.0, path);
            bill.add("write it out", 1.0, inner.pages);
            bill.add(purpose, times, inner.pages);
        } else {
            bill.add_input(purpose, times, path);
        }
    }

    #[inline]
    fn grace_hash(&self, path: &Path, [outer, inner]: &[Stream; 2], bill: &mut Bill) {
        let mut partition = outer.pages.min(inner.pages) / (self.buffers() - 1.0);
        let mut rounds = 1.0;
        while whole(partition) > self.buffers() - 2.0 {
            partition /= self.buffers() - 1.0;
            rounds += 1.0;
        }
        bill.add_input(PRODUCE_INNER, 1.0, path);
        bill.add(
            "partition both, writing and reading",
            rounds,
            2.0 * (outer.pages + inner.pages),
        );
    }

    #[inline]
    fn merge(&self, sorts: [bool; 2], path: &Path, streams: &[Stream; 2], bill: &mut Bill) {
        const MERGE: &str = "merge them, reading and writing";
        let [outer, inner] = streams;
        let [outer_rounds, inner_rounds] = self.merge_rounds(streams, sorts);
        if sorts[0] {
            bill.add("write the outer's sorted runs", 1.0, outer.pages);
            bill.add(MERGE, outer_rounds, 2.0 * outer.pages);
            bill.add("read the sorted outer", 1.0, outer.pages);
        }
        bill.add_input(PRODUCE_INNER, 1.0, path);
        if sorts[1] {
            bill.add("write the inner's sorted runs", 1.0, inner.pages);
            bill.add(MERGE, inner_rounds, 2.0 * inner.pages);
            bill.add("read the sorted inner", 1.0, inner.pages);
        }
    }

    /// The join can take over a sort's last round if it has a buffer for each run of both inputs.
    #[inline]
    fn merge_rounds(&self, streams: &[Stream; 2], sorts: [bool; 2]) -> [f64; 2] {
        let mut rounds = [streams[0].merge_rounds, streams[1].merge_rounds];
        if !self.settings.merge_last_pass {
            return rounds;
        }
        let mut spare_buffers = self.buffers() - 3.0;
        let larger_first = if streams[0].pages >= streams[1].pages {
            [0, 1]
        } else {
            [1, 0]
        };
        for side in larger_first {
            let further_runs = streams[side].last_runs - 1.0;
            if sorts[side] && rounds[side] > 0.0 && further_runs <= spare_buffers {
                spare_buffers -= further_runs;
                rounds[side] -= 1.0;
            }
        }
        rounds
    }
}
