//! CREATE_BF and USE_BF.
//!
//! A filter's two ends lie in different branches of the plan. USE_BF asks for its filter, which runs
//! the CREATE_BF's input there and then; those rows are kept until their own parent wants them.

use std::cell::RefCell;
use std::rc::Rc;

use plan::{ColumnSet, Error, FilterKind, KeyFilter, NodeId, Result};
use vector::Batch;

use super::{Context, FilterMetrics, Node, Operator, Reservation, evaluate_all, pending};
use crate::filter::KeySet;

/// A Bloom filter is given up once it has passed nine tenths of at least this many rows.
const TRIAL_ROWS: u64 = 16_384;

/// A CREATE_BF's input, which the filters' users may run as well as its parent.
pub(super) struct Source {
    node: NodeId,
    input: Node,
    filters: Vec<KeyFilter>,
    /// Those that have been built, in the same order.
    sets: Vec<Option<Rc<RefCell<KeySet>>>>,
    memory: Reservation,
}

impl Source {
    /// Takes one step towards a filter.
    fn build(
        &mut self,
        wanted: &KeyFilter,
        cx: &mut Context,
    ) -> Result<Option<Rc<RefCell<KeySet>>>> {
        let Some(rows) = self.input.materialize(cx)? else {
            return Ok(None);
        };
        let index = self
            .filters
            .iter()
            .position(|filter| filter.id == wanted.id)
            .unwrap_or_default();
        if self.sets[index].is_none() {
            let filter = &self.filters[index];
            let mut building = cx.memory.reserve();
            building.resize(rows.len().saturating_mul(8 + 16 * filter.keys.len()))?;
            let set = KeySet::new(&evaluate_all(&filter.keys, &rows)?, filter);
            self.memory.grow(set.bytes())?;
            cx.metrics.operator_mut(self.node).built += rows.len() as u64;
            cx.metrics.filter_work += rows.len() as u64;
            self.sets[index] = Some(Rc::new(RefCell::new(set)));
        }
        Ok(self.sets[index].clone())
    }
}

pub(super) struct CreateFilters {
    source: Rc<RefCell<Source>>,
    output: Option<super::Pieces>,
}

impl CreateFilters {
    pub fn new(
        node: NodeId,
        input: Node,
        filters: &[KeyFilter],
        cx: &mut Context,
    ) -> CreateFilters {
        let sets = filters.iter().map(|_| None).collect();
        let source = Source {
            node,
            input,
            filters: filters.to_vec(),
            sets,
            memory: cx.memory.reserve(),
        };
        let source = Rc::new(RefCell::new(source));
        cx.filters
            .extend(filters.iter().map(|filter| (filter.id, source.clone())));
        CreateFilters {
            source,
            output: None,
        }
    }
}

impl Operator for CreateFilters {
    fn next(&mut self, cx: &mut Context) -> Result<Option<Batch>> {
        if let Some(pieces) = &mut self.output {
            return Ok(pieces.next());
        }
        self.output = self
            .source
            .borrow_mut()
            .input
            .materialize(cx)?
            .map(super::Pieces::new);
        pending()
    }
}

struct Applied {
    spec: KeyFilter,
    set: Rc<RefCell<KeySet>>,
    /// Its place in the metrics.
    record: usize,
}

pub(super) struct UseFilters {
    input: Node,
    /// The filters that are not built yet, last first.
    awaited: Vec<KeyFilter>,
    applied: Vec<Applied>,
    wanted: ColumnSet,
}

impl UseFilters {
    pub fn new(input: Node, filters: &[KeyFilter], wanted: &ColumnSet) -> UseFilters {
        UseFilters {
            input,
            awaited: filters.iter().rev().cloned().collect(),
            applied: Vec::new(),
            wanted: wanted.clone(),
        }
    }
}

impl Operator for UseFilters {
    fn next(&mut self, cx: &mut Context) -> Result<Option<Batch>> {
        if let Some(spec) = self.awaited.last() {
            let unready = || {
                Error::internal(format!(
                    "the filter from {} cannot be built in time",
                    spec.peer
                ))
            };
            let source = cx.filters.get(&spec.id).cloned().ok_or_else(unready)?;
            if let Some(set) = source
                .try_borrow_mut()
                .map_err(|_| unready())?
                .build(spec, cx)?
            {
                let (form, bytes, filters) = (
                    set.borrow().form(),
                    set.borrow().bytes(),
                    &mut cx.metrics.filters,
                );
                let record = filters
                    .iter()
                    .position(|known| (known.node, known.filter) == (cx.node, spec.id.0))
                    .unwrap_or_else(|| {
                        filters.push(FilterMetrics {
                            node: cx.node,
                            filter: spec.id.0,
                            form,
                            bytes,
                            probed: 0,
                            passed: 0,
                        });
                        filters.len() - 1
                    });
                self.applied
                    .extend(self.awaited.pop().map(|spec| Applied { spec, set, record }));
            }
            return pending();
        }
        let Some(mut batch) = self.input.next(cx)? else {
            return Ok(None);
        };
        for filter in &mut self.applied {
            if !batch.is_empty() {
                let passing = filter
                    .set
                    .borrow_mut()
                    .passing(&evaluate_all(&filter.spec.keys, &batch)?);
                cx.counters().probed += batch.len() as u64;
                cx.metrics.filter_work += batch.len() as u64;
                let record = &mut cx.metrics.filters[filter.record];
                record.probed += batch.len() as u64;
                record.passed += passing.len() as u64;
                batch = batch.filter(&passing);
            }
        }
        let records = &cx.metrics.filters;
        let useless = |filter: &FilterMetrics| {
            filter.probed >= TRIAL_ROWS && filter.passed * 10 > filter.probed * 9
        };
        self.applied.retain(|filter| {
            filter.spec.kind == FilterKind::Exact || !useless(&records[filter.record])
        });
        // The filter that has dropped the most goes first.
        self.applied.sort_by_key(|filter| {
            records[filter.record].passed * 64 / records[filter.record].probed.max(1)
        });
        Ok(Some(batch.keeping(&self.wanted)))
    }
}
