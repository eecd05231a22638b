//! Joins of every kind, with either side building.
//!
//! A matcher finds pairs. The join outputs them, if its kind does, and marks the rows that had one.
//! The marks then say which rows to output alone: after each batch for the probe side, and at the
//! end for the build side. A nested loop is the same with no keys, so that every pair is a candidate.

mod lookup;
mod matcher;
mod table;

use lookup::Lookup;
use matcher::{Candidates, Matcher, Pairs};
use plan::vector::{NO_ROW, Vector};
use plan::{ColumnSet, Domain, Error, JoinKind, JoinMethod, Plan, Result, Side};
use table::JoinTable;
use vector::Batch;

use super::{Context, Node, Operator, Pieces, Reservation, columns_of, pending};
use crate::key::{Groups, positions_where};

/// Whether a row has a match. Further pairs can only raise it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Mark {
    False,
    Unknown,
    True,
}

type Marks = Vec<Mark>;

pub(super) struct Join {
    kind: JoinKind,
    build_side: Side,
    /// Left, right.
    inputs: [Node; 2],
    wanted: ColumnSet,
    /// Until it has been computed.
    domain: Option<Domain>,
    /// Stands in for the right input of an index join.
    lookup: Option<Lookup>,
    matchers: Vec<Matcher>,
    /// One for each matcher, made when first needed.
    tables: Vec<Option<JoinTable>>,
    build: Option<Marked>,
    probing: Option<Probing>,
    /// The build rows that are output alone, once the probe side has ended.
    leftovers: Option<Pieces>,
    memory: Reservation,
}

/// Rows, with a mark for each if the join's kind needs them.
struct Marked {
    rows: Batch,
    marks: Option<Marks>,
}

struct Probing {
    probe: Marked,
    matcher: usize,
    candidates: Option<Candidates>,
}

impl Join {
    pub fn new(
        plan: &Plan,
        join: &plan::Join,
        inputs: [Node; 2],
        wanted: &ColumnSet,
        cx: &Context,
    ) -> Result<Join> {
        if join.dependent {
            return Err(Error::unsupported(
                "running a correlated subquery that has not been decorrelated",
            ));
        }
        let lookup = match join.method {
            JoinMethod::Index => Some(Lookup::new(&plan.inputs[1], cx)?),
            _ => None,
        };
        let matchers = Matcher::plan(plan, join, lookup.as_ref());
        let mut operator = Join {
            lookup,
            kind: join.kind,
            build_side: join.build,
            inputs,
            wanted: wanted.clone(),
            domain: join.domain.clone(),
            tables: matchers.iter().map(|_| None).collect(),
            matchers,
            build: None,
            probing: None,
            leftovers: None,
            memory: cx.memory.reserve(),
        };
        if let Some(lookup) = &operator.lookup {
            if join.build == Side::Left || operator.marks(Side::Right) {
                let message = format!("a {} join cannot use an index", join.kind.name());
                return Err(Error::internal(message));
            }
            let keys = operator.matchers[0].key_count();
            operator.tables[0] = Some(JoinTable::indexed(lookup.index.clone(), keys));
            operator.build = Some(operator.marked(Side::Right, lookup.rows.clone()));
        }
        Ok(operator)
    }

    /// Whether the join outputs some of this side's rows alone, and so must know which had a match.
    fn marks(&self, side: Side) -> bool {
        self.kind.pads(side.other()) || (side == Side::Left && !self.kind.outputs_right())
    }

    fn marked(&self, side: Side, rows: Batch) -> Marked {
        Marked {
            marks: self.marks(side).then(|| vec![Mark::False; rows.len()]),
            rows,
        }
    }

    /// Publishes the distinct values of the left rows, for the right input to read.
    fn publish(&mut self, domain: Domain, left: &Batch, cx: &mut Context) -> Result<()> {
        self.memory
            .grow(left.len().saturating_mul(16 * domain.columns.len() + 8))?;
        let (_, distinct) =
            Groups::new(domain.columns.len()).add(&columns_of(left, &domain.columns)?, left.len());
        cx.counters().built += left.len() as u64;
        cx.buffers
            .insert(domain.buffer, (left.pick(&distinct), domain.columns));
        Ok(())
    }

    /// Takes the probe batch one step further.
    fn probe(
        &mut self,
        probing: &mut Probing,
        build: &mut Marked,
        cx: &mut Context,
    ) -> Result<Batch> {
        let (matcher, probe) = (&self.matchers[probing.matcher], &mut probing.probe);
        let table = match &mut self.tables[probing.matcher] {
            Some(table) => table,
            absent => {
                // Claimed before it is used, so that the limit stops the query before the allocator does.
                let mut building = cx.memory.reserve();
                let row_bytes = 16 + 20 * matcher.key_count();
                building.resize(build.rows.len().saturating_mul(row_bytes))?;
                let table = absent.insert(matcher.table(&build.rows)?);
                drop(building);
                self.memory.grow(table.bytes())?;
                table
            }
        };
        let mut candidates = match probing.candidates.take() {
            Some(candidates) => candidates,
            None => matcher.candidates(table, &probe.rows, cx.counters())?,
        };
        let outputs_pairs = self.kind.outputs_right();
        if !outputs_pairs
            && self.lookup.is_none()
            && let Some(mark) = matcher.certain()
        {
            // No pair need be listed: whole groups are marked, each once.
            if let Some(marks) = &mut probe.marks {
                raise(marks, &candidates.found.positions, mark);
            }
            if let Some(marks) = &mut build.marks {
                for &group in &candidates.found.groups {
                    if table.first_visit(group) {
                        raise(marks, table.lists.of(group), mark);
                    }
                }
            }
            probing.matcher += 1;
            return Ok(Batch::default());
        }
        let settled = if outputs_pairs { &None } else { &probe.marks };
        let mut pairs = candidates.pairs(table, settled.as_ref());
        if matcher.key_count() == 0 {
            cx.counters().probed += pairs.probe.len() as u64;
        }
        if let Some(lookup) = &self.lookup {
            pairs = pairs.at(&lookup.fetch(&pairs.build, cx)?);
        }
        let pairs = matcher.check(pairs, &probe.rows, &build.rows)?;
        if probe.marks.is_some() || build.marks.is_some() {
            let proofs = matcher.proofs(&pairs, &probe.rows, &build.rows)?;
            if let Some(marks) = &mut probe.marks {
                record(marks, &pairs.probe, &proofs, self.kind)?;
            }
            if let Some(marks) = &mut build.marks {
                record(marks, &pairs.build, &proofs, self.kind)?;
            }
        }
        let unique = table.lists.unique().is_some();
        if candidates.is_exhausted() {
            probing.matcher += 1;
        } else {
            probing.candidates = Some(candidates);
        }
        Ok(self.paired(&pairs, unique, &probe.rows, &build.rows))
    }

    fn paired(&self, pairs: &Pairs, unique: bool, probe: &Batch, build: &Batch) -> Batch {
        if !self.kind.outputs_right() || pairs.probe.is_empty() {
            return Batch::default();
        }
        let probe = probe.clone().keeping(&self.wanted);
        let probe = if unique {
            probe.filter(&pairs.probe)
        } else {
            probe.pick(&pairs.probe)
        };
        probe.beside(build.clone().keeping(&self.wanted).pick(&pairs.build))
    }

    /// The rows of one side that are output alone. `other` has the other side's columns.
    fn alone(&self, Marked { mut rows, marks }: Marked, other: &Batch) -> Batch {
        let Some(marks) = marks else {
            return Batch::default();
        };
        if let JoinKind::Mark(column) = self.kind {
            let holds = marks.iter().map(|&mark| mark == Mark::True);
            let mut vector = Vector::from_bools(holds.collect(), None);
            if marks.contains(&Mark::Unknown) {
                vector.valid = Some(marks.iter().map(|&mark| mark != Mark::Unknown).collect());
            }
            rows.push(column, vector);
            return rows;
        }
        let positions = match self.kind {
            JoinKind::Semi => positions_where(&marks, |mark| mark == Mark::True),
            JoinKind::NullAwareAnti => positions_where(&marks, |mark| mark == Mark::False),
            _ => positions_where(&marks, |mark| mark != Mark::True),
        };
        let rows = rows.filter(&positions);
        if !self.kind.outputs_right() {
            return rows;
        }
        rows.beside(other.pick_padded(&vec![NO_ROW; positions.len()]))
    }

    /// One step, once the build side is in memory.
    fn step(&mut self, build: &mut Marked, cx: &mut Context) -> Result<Option<Batch>> {
        let probe_side = self.build_side.other();
        let mut probing = match self.probing.take() {
            Some(probing) if probing.matcher == self.matchers.len() => {
                return Ok(Some(self.alone(probing.probe, &build.rows)));
            }
            Some(probing) => probing,
            None => match self.inputs[probe_side.index()].next(cx)? {
                Some(rows) if !rows.is_empty() => {
                    if self.matchers[0].key_count() > 0
                        || self.matchers[0].certain().is_some() && !self.kind.outputs_right()
                    {
                        cx.counters().probed += rows.len() as u64;
                    }
                    Probing {
                        probe: self.marked(probe_side, rows),
                        matcher: 0,
                        candidates: None,
                    }
                }
                other => return Ok(other),
            },
        };
        let batch = self.probe(&mut probing, build, cx)?;
        self.probing = Some(probing);
        Ok(Some(batch))
    }
}

fn raise(marks: &mut Marks, rows: &[u32], mark: Mark) {
    for &row in rows {
        marks[row as usize] = marks[row as usize].max(mark);
    }
}

fn record(marks: &mut Marks, rows: &[u32], proofs: &[Mark], kind: JoinKind) -> Result<()> {
    for (&row, &proof) in rows.iter().zip(proofs) {
        let mark = &mut marks[row as usize];
        if kind == JoinKind::Single && *mark == Mark::True {
            return Err(Error::execution(
                "a subquery used as a value returned more than one row",
            ));
        }
        *mark = proof.max(*mark);
    }
    Ok(())
}

impl Operator for Join {
    fn next(&mut self, cx: &mut Context) -> Result<Option<Batch>> {
        if let Some(leftovers) = &mut self.leftovers {
            return Ok(leftovers.next());
        }
        if self.domain.is_some() {
            let Some(left) = self.inputs[0].materialize(cx)? else {
                return pending();
            };
            if let Some(domain) = self.domain.take() {
                self.publish(domain, &left, cx)?;
            }
        }
        let probe_side = self.build_side.other();
        let Some(mut build) = self.build.take() else {
            let Some(rows) = self.inputs[self.build_side.index()].materialize(cx)? else {
                return pending();
            };
            cx.counters().built += rows.len() as u64;
            if rows.is_empty() && (!self.marks(probe_side) || self.kind == JoinKind::Semi) {
                return Ok(None);
            }
            self.build = Some(self.marked(self.build_side, rows));
            return pending();
        };
        let batch = self.step(&mut build, cx)?;
        if batch.is_some() {
            self.build = Some(build);
            return Ok(batch);
        }
        let shape = cx.nulls(self.inputs[probe_side.index()].columns.iter(), 0);
        self.leftovers = Some(Pieces::new(self.alone(build, &shape)));
        pending()
    }
}
