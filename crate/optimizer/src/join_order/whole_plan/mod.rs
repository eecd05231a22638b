//! Under a cost model that chooses every operator, a query is planned a level at a time, the innermost first.
//! Each level is one search. It leaves the joins ordered for the executor, and the plan as EXPLAIN would show it.

mod gaps;
mod guesses;
mod names;
mod subplans;

use plan::physical::Node;
use plan::{BufferId, ColumnId, ColumnSet, Name, Op, Plan, Result, SortKey};
use search::RelSet;
use smallvec::SmallVec;

pub use self::gaps::Gap;
use super::{JoinOrder, SearchedBlock};
use crate::fork::is_block;
use crate::physical::{
    KeptCte, Level, LevelName, Planned, PlannedSubplans, Reader, clauses_of, filters_over,
};
use crate::properties::columns::reads;
use crate::properties::order::RequiredOrder;

/// A query's plan, with every operator chosen and priced.
pub struct WholePlan {
    pub root: Node,
    /// What the model does not cover in it. If there is any, the plan is not to be taken for PostgreSQL's.
    pub gaps: Vec<Gap>,
}

pub(super) fn plan(pass: &mut JoinOrder, root: &Plan) -> Result<(Plan, WholePlan)> {
    let needed = pass.cx.result_columns();
    let mut levels = Levels {
        gaps: gaps::of_query(root, pass.cx),
        pass,
        subplans: PlannedSubplans::default(),
        ctes: Vec::new(),
        work_tables: Vec::new(),
        count: 0,
        owner: 0,
        name: LevelName::Main,
    };
    let (ordered, Planned { mut node, .. }) = levels.plan(root, &needed, Reader::All)?;
    names::make_unique(&mut node);
    let mut gaps = levels.gaps;
    gaps.sort();
    gaps.dedup();
    Ok((ordered, WholePlan { root: node, gaps }))
}

struct Levels<'p, 'a, 'cx> {
    pass: &'p mut JoinOrder<'a, 'cx>,
    subplans: PlannedSubplans,
    ctes: Vec<KeptCte>,
    work_tables: Vec<BufferId>,
    gaps: Vec<Gap>,
    /// The levels that have been begun.
    count: u32,
    /// 0 in the main query, and otherwise the number of the subplan or CTE that is being planned.
    owner: u32,
    /// That of the level that is being planned.
    name: LevelName,
}

impl Levels<'_, '_, '_> {
    /// `plan` with its joins ordered, and how it is done. `needed` may hold columns of other plans too.
    fn plan(&mut self, plan: &Plan, needed: &ColumnSet, reader: Reader) -> Result<(Plan, Planned)> {
        match &plan.op {
            Op::With(cte) => self.plan_with(plan, cte, needed, reader),
            Op::SetOperation(_) | Op::TopN { .. } => self.guess(plan, needed),
            Op::Join(_) if !self.is_searchable(plan) => self.guess(plan, needed),
            _ => self.plan_level(plan, needed, reader),
        }
    }

    fn plan_inner(
        &mut self,
        name: LevelName,
        plan: &Plan,
        needed: &ColumnSet,
        reader: Reader,
    ) -> Result<(Plan, Planned)> {
        let outer = std::mem::replace(&mut self.name, name);
        let planned = self.plan(plan, needed, reader);
        self.name = outer;
        planned
    }

    fn is_searchable(&self, plan: &Plan) -> bool {
        is_block(plan, &self.pass.cx.env.settings.search) && !self.pass.is_overgrown(plan)
    }

    fn plan_level(
        &mut self,
        top: &Plan,
        needed: &ColumnSet,
        reader: Reader,
    ) -> Result<(Plan, Planned)> {
        self.count += 1;
        let place = (self.owner, self.count);
        let (operators, root) = clauses_of(top);
        let outputs = top
            .output()
            .iter()
            .filter(|&column| needed.contains(column));
        let mut level = Level::of(
            &operators,
            outputs.map(|column| self.pass.cx.ids.reference(column)),
        );
        level.drop_determined_keys(root);
        level.name = self.name.clone();
        (level.reader, level.leftovers) = (reader, self.pass.cx.findings.notes.leftovers.clone());
        let mut read = ColumnSet::default();
        level.for_each_expr(&mut |expr| read.add_all(&expr.columns()));
        let root = self.plan_relations(root, read, &mut level)?;
        (level.subplans, level.work_tables) = (self.subplans.clone(), self.work_tables.clone());
        level.ctes.clone_from(&self.ctes);

        let (joined, searched) = self.pass.order(&root, RequiredOrder::Any, level)?;
        gaps::of_level(&searched, self.pass.cx.env, &mut self.gaps);
        let ordered = operators
            .iter()
            .rev()
            .fold(joined, |input, operator| operator.with_inputs([input]));
        let mut planned = planned(&searched);
        planned.select_list = self.select_list(top, &searched.layout.level);
        self.settle(&mut planned.node, &searched, place);
        subplans::attach(&mut planned.node, &self.subplans);
        self.pass
            .cx
            .findings
            .notes
            .set_rows(ordered.id, planned.node.rows);
        Ok((ordered, planned))
    }

    /// Plans those of a block's relations that are levels of their own. `read` is what is read above `plan`.
    fn plan_relations(
        &mut self,
        plan: &Plan,
        mut read: ColumnSet,
        level: &mut Level,
    ) -> Result<Plan> {
        let is_relation = filters_over(plan).1.same(plan) && !self.is_searchable(plan);
        if is_relation && !plan.inputs.is_empty() {
            let alias = self.alias_of(plan);
            let name = alias.clone().map_or(LevelName::None, LevelName::Written);
            let (ordered, mut planned) = self.plan_inner(name, plan, &read, Reader::All)?;
            planned.alias = alias;
            level.subqueries.insert(ordered.id, planned);
            return Ok(ordered);
        }
        read.add_all(&reads(plan));
        let inputs = plan
            .inputs
            .iter()
            .map(|input| self.plan_relations(input, read.clone(), level));
        Ok(plan.with_inputs(inputs.collect::<Result<SmallVec<[Plan; 2]>>>()?))
    }

    /// That of the innermost subquery in FROM that the operator was part of.
    fn alias_of(&self, top: &Plan) -> Option<Name> {
        let (cx, mut found) = (&*self.pass.cx, None);
        cx.findings.passes().first()?.plan.walk(&mut |node| {
            let named = cx.ids.subqueries.iter().find(|(id, _)| *id == node.id);
            if let Some((_, alias)) =
                named.filter(|_| node.find(&mut |it| it.id == top.id).is_some())
            {
                found = Some(alias.clone());
            }
        });
        found
    }

    /// Rewrites drop and merge projections, so this looks in the plan from before them.
    fn select_list(&self, top: &Plan, level: &Level) -> Option<Vec<ColumnId>> {
        let keys = level.grouping.iter().flat_map(|it| &it.written_keys);
        let mut keys = keys.chain(level.order.iter().map(|key| &key.expr));
        keys.try_for_each(|key| level.output_for(key).map(drop))?;
        let mut lowest = top;
        self.pass
            .cx
            .findings
            .passes()
            .first()?
            .plan
            .walk(&mut |node| {
                let has_all = level
                    .outputs
                    .iter()
                    .all(|it| node.output().contains(it.column));
                if has_all && matches!(node.op, Op::Project(_) | Op::BufferScan(_)) {
                    lowest = node;
                }
            });
        let mut columns = Vec::new();
        lowest
            .op
            .for_each_own_column(&mut |column| columns.push(column));
        Some(columns)
    }

    /// Ties the level's own operators to the executor's, and gives those their rows.
    fn settle(&mut self, node: &mut Node, searched: &SearchedBlock, place: (u32, u32)) {
        if node.level != (0, 0) {
            return;
        }
        node.level = place;
        if node.join.is_some() {
            node.counterpart = searched.join_of(RelSet(node.relations));
        } else if let Some(counterpart) = node.counterpart.filter(|_| node.relations == 0) {
            self.pass.cx.findings.notes.set_rows(counterpart, node.rows);
        }
        node.children
            .iter_mut()
            .for_each(|child| self.settle(child, searched, place));
    }
}

fn planned(searched: &SearchedBlock) -> Planned {
    let (coster, level, tree) = (
        &searched.coster,
        &searched.layout.level,
        &searched.solution.tree,
    );
    let output = |key: SortKey| {
        Some(SortKey {
            expr: level.output_for(&key.expr)?,
            ..key
        })
    };
    let order = coster.describe_order(&tree.top()).unwrap_or_default();
    Planned {
        node: coster
            .describe(&searched.block.graph, tree)
            .unwrap_or_default(),
        order: order.into_iter().map_while(output).collect(),
        unique_key: level.unique_key(),
        needs_leader: tree.top().needs_leader,
        select_list: None,
        alias: None,
    }
}
