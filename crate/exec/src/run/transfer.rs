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

type SharedSet = Rc<RefCell<KeySet>>;

/// A CREATE_BF's input, which the filters' users may run as well as its parent.
pub(super) struct Source {
    node: NodeId,
    input: Node,
    filters: Vec<KeyFilter>,
    /// Those that have been built, in the same order.
    sets: Vec<Option<SharedSet>>,
    memory: Reservation,
}

impl Source {
    /// Takes one step towards a filter.
    fn build(&mut self, wanted: &KeyFilter, cx: &mut Context) -> Result<Option<SharedSet>> {
        let Some(rows) = self.input.materialize(cx)? else {
            return Ok(None);
        };
        let index = self.filters.iter().position(|own| own.id == wanted.id);
        let index = index.unwrap_or_default();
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
        let rows = self.source.borrow_mut().input.materialize(cx)?;
        self.output = rows.map(super::Pieces::new);
        pending()
    }
}

struct Applied {
    spec: KeyFilter,
    set: SharedSet,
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

/// Takes one step towards a filter, and returns it once it is built.
fn prepare(spec: &KeyFilter, cx: &mut Context) -> Result<Option<Applied>> {
    let message = || format!("the filter from {} cannot be built in time", spec.peer);
    let source = cx.filters.get(&spec.id).cloned();
    let Some(Ok(mut source)) = source.as_deref().map(RefCell::try_borrow_mut) else {
        return Err(Error::internal(message()));
    };
    let Some(set) = source.build(spec, cx)? else {
        return Ok(None);
    };
    let records = &mut cx.metrics.filters;
    let is_own = |known: &FilterMetrics| (known.node, known.filter) == (cx.node, spec.id.0);
    let record = records.iter().position(is_own).unwrap_or(records.len());
    if record == records.len() {
        records.push(FilterMetrics {
            node: cx.node,
            filter: spec.id.0,
            form: set.borrow().form(),
            bytes: set.borrow().bytes(),
            probed: 0,
            passed: 0,
        });
    }
    let spec = spec.clone();
    Ok(Some(Applied { spec, set, record }))
}

impl Operator for UseFilters {
    fn next(&mut self, cx: &mut Context) -> Result<Option<Batch>> {
        if let Some(spec) = self.awaited.last() {
            if let Some(filter) = prepare(spec, cx)? {
                self.applied.push(filter);
                self.awaited.pop();
            }
            return pending();
        }
        let Some(mut batch) = self.input.next(cx)? else {
            return Ok(None);
        };
        for filter in &mut self.applied {
            if !batch.is_empty() {
                let keys = evaluate_all(&filter.spec.keys, &batch)?;
                let passing = filter.set.borrow_mut().passing(&keys);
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
