//! What each access path and join method costs in pages. A formula reports its terms one by one, so
//! that the same code gives the number and its explanation.

use super::{IndexShape, Method, PageModel, Storage};
use crate::RelSet;

/// `times × pages`, spent on `purpose`.
#[derive(Clone, Copy, Debug)]
pub struct Term {
    pub purpose: &'static str,
    pub times: f64,
    pub pages: f64,
    /// The input of a join, 0 or 1, whose whole cost `pages` is.
    pub input: Option<usize>,
}

impl Term {
    fn new(purpose: &'static str, times: f64, pages: f64) -> Term {
        Term {
            purpose,
            times,
            pages,
            input: None,
        }
    }
}

/// The size of a set's result, and what sorting it takes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stream {
    pub set: RelSet,
    pub rows: f64,
    pub pages: f64,
    /// The passes of an external sort after the first has made its runs.
    pub merge_passes: f64,
    /// The runs that the last of those merges.
    last_runs: f64,
}

/// Pages are whole. The slack keeps 3,000 × 0.05 from becoming 151.
fn whole(pages: f64) -> f64 {
    (pages * (1.0 - 1e-12)).ceil()
}

impl PageModel {
    /// A joined row is as wide as the rows of the `visible` relations together.
    pub(super) fn stream(&self, set: RelSet, visible: RelSet, rows: f64) -> Stream {
        let width = |relation: usize| {
            self.relations[relation].pages / self.relations[relation].rows.max(f64::MIN_POSITIVE)
        };
        let pages = whole((rows * visible.iter().map(width).sum::<f64>()).min(1e140));
        let (mut runs, mut last_runs, mut merge_passes) =
            (whole(pages / self.buffer_pages), 1.0, 0.0);
        while runs > 1.0 {
            (last_runs, runs) = (runs, whole(runs / (self.buffer_pages - 1.0)));
            merge_passes += 1.0;
        }
        Stream {
            set,
            rows,
            pages,
            merge_passes,
            last_runs,
        }
    }

    /// Reads `share` of an index's entries, and their rows, `times` over.
    fn read_index(
        &self,
        table: &Storage,
        index: &IndexShape,
        share: f64,
        times: f64,
        term: &mut impl FnMut(Term),
    ) {
        if self.descend_index {
            term(Term::new("descend the index", times, index.height));
        }
        term(Term::new(
            "read its share of the leaves",
            times,
            whole(share * index.leaves),
        ));
        term(match index.clustered {
            true => Term::new(
                "read its share of the table's pages",
                times,
                whole(share * table.pages),
            ),
            false => Term::new(
                "read one page for each row",
                times,
                whole(share * table.rows),
            ),
        });
    }

    pub fn access(&self, relation: usize, method: Method, term: &mut impl FnMut(Term)) {
        let table = &self.relations[relation];
        match method {
            Method::IndexScan(index) => {
                let index = &table.indexes[index as usize];
                self.read_index(table, index, index.range, 1.0, term);
            }
            _ => term(Term::new("read every page", 1.0, table.pages)),
        }
    }

    /// The whole cost of a join, given each input and the cost of its plan.
    #[inline]
    pub fn join(
        &self,
        method: Method,
        outer: (&Stream, f64),
        inner: (&Stream, f64),
        term: &mut impl FnMut(Term),
    ) {
        let ((outer, outer_cost), (inner, inner_cost)) = (outer, inner);
        let once = |purpose, pages| Term::new(purpose, 1.0, pages);
        let produce_inner = Term {
            input: Some(1),
            ..once("produce the inner input", inner_cost)
        };
        term(Term {
            input: Some(0),
            ..once("produce the outer input", outer_cost)
        });
        match method {
            Method::IndexLoop(index) => {
                let table = &self.relations[inner.set.lowest()];
                let index = &table.indexes[index as usize];
                self.read_index(table, index, index.one_value, outer.rows.min(1e140), term);
            }
            Method::Merge { sorts, .. } => {
                let [outer_passes, inner_passes] = self.merge_passes([outer, inner], sorts);
                if sorts[0] {
                    term(once("write the outer's sorted runs", outer.pages));
                    term(Term::new(
                        "merge them, reading and writing",
                        outer_passes,
                        2.0 * outer.pages,
                    ));
                    term(once("read the sorted outer", outer.pages));
                }
                term(produce_inner);
                if sorts[1] {
                    term(once("write the inner's sorted runs", inner.pages));
                    term(Term::new(
                        "merge them, reading and writing",
                        inner_passes,
                        2.0 * inner.pages,
                    ));
                    term(once("read the sorted inner", inner.pages));
                }
            }
            Method::Hash => {
                let (mut partition, mut times) = (
                    outer.pages.min(inner.pages) / (self.buffer_pages - 1.0),
                    1.0,
                );
                while whole(partition) > self.buffer_pages - 2.0 {
                    (partition, times) = (partition / (self.buffer_pages - 1.0), times + 1.0);
                }
                term(produce_inner);
                term(Term::new(
                    "partition both, writing and reading",
                    times,
                    2.0 * (outer.pages + inner.pages),
                ));
            }
            _ => {
                let (purpose, times) = match method {
                    Method::PageLoop => ("read the inner for each outer page", outer.pages),
                    _ => (
                        "read the inner for each block of outer pages",
                        whole(outer.pages / (self.buffer_pages - 2.0)),
                    ),
                };
                // A join cannot be read again unless it has been stored.
                if self.materialize_inner || !inner.set.is_single() {
                    term(produce_inner);
                    term(once("write it out", inner.pages));
                    term(Term::new(purpose, times, inner.pages));
                } else {
                    term(Term {
                        purpose,
                        times,
                        ..produce_inner
                    });
                }
            }
        }
    }

    /// The join can take over a sort's last pass if it has a buffer for each run of both inputs.
    fn merge_passes(&self, inputs: [&Stream; 2], sorts: [bool; 2]) -> [f64; 2] {
        let mut passes = inputs.map(|input| input.merge_passes);
        let mut spare_buffers = self.buffer_pages - 3.0;
        for side in if inputs[0].pages >= inputs[1].pages {
            [0, 1]
        } else {
            [1, 0]
        } {
            let further_runs = inputs[side].last_runs - 1.0;
            if self.merge_last_pass
                && sorts[side]
                && passes[side] > 0.0
                && further_runs <= spare_buffers
            {
                spare_buffers -= further_runs;
                passes[side] -= 1.0;
            }
        }
        passes
    }

    /// Sorting the result. Its rows arrive from the plan, and writing them at the end is free.
    pub fn final_sort(&self, result: &Stream) -> Term {
        Term::new(
            "sort the result, writing and reading",
            result.merge_passes,
            2.0 * result.pages,
        )
    }
}
