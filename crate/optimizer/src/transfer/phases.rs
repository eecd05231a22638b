//! Predicate transfer: a forward and a backward phase of filters, before any join runs.

use plan::{FilterKind, Op, Plan};

use super::graph::JoinGraph;
use super::place::Pushdown;
use super::schedule::Schedule;
use super::{BACKWARD, FORWARD, Phase, Planner, Route};
use crate::pipeline::AboutRows;

/// A table that nothing has filtered sends no filter with a selectivity as high as this.
const USELESS: f64 = 0.9;

struct Transfer<'t, 'a, 'cx> {
    planner: &'t mut Planner<'a, 'cx>,
    graph: &'t JoinGraph,
    /// Each relation, under the filters that it has created and used so far.
    tops: Vec<Plan>,
    sent: Vec<Sent>,
}

struct Sent {
    from: usize,
    to: usize,
    selectivity: f64,
}

pub(super) fn transfer(
    planner: &mut Planner,
    root: &Plan,
    graph: &JoinGraph,
    schedule: &Schedule,
    route: &mut Route,
) -> Plan {
    let mut transfer = Transfer {
        planner,
        graph,
        tops: graph.relations.iter().map(|it| it.plan.clone()).collect(),
        sent: Vec::new(),
    };
    for &from in &schedule.order {
        for &(_, to) in schedule.links.iter().filter(|link| link.0 == from) {
            transfer.send(from, to, Phase::Forward, route);
        }
    }
    for &from in schedule.order.iter().rev() {
        for &(to, _) in schedule.links.iter().filter(|link| link.1 == from) {
            transfer.send(from, to, Phase::Backward, route);
        }
    }
    transfer.reassemble(root, &mut 0)
}

impl Transfer<'_, '_, '_> {
    fn send(&mut self, from: usize, to: usize, phase: Phase, route: &mut Route) {
        let (planner, graph) = (&mut *self.planner, self.graph);
        let (source, target) = (&graph.relations[from], &graph.relations[to]);
        let (sender, receiver) = (&source.alias, &target.alias);
        let (rule, direction) = match phase {
            Phase::Forward => (&FORWARD, "Forward"),
            _ => (&BACKWARD, "Backward"),
        };
        if let Some(class) = graph.shared(from, to).find(|it| it.only_from == Some(to))
            && let Some(join) = &class.join
        {
            let sentence = "{} may not filter {}: {} needs those rows with or without a match.";
            planner
                .cx
                .declined(rule, join, sentence, &[sender, receiver, join]);
            return;
        }

        // What the target itself removed from the source is no news to the target.
        let news = || self.sent.iter().filter(|it| it.to == from && it.from != to);
        let left = news().map(|earlier| earlier.selectivity).product();
        let keys = graph.keys(from, to);
        let selectivity = planner.selectivity(&source.plan, &target.plan, &keys, left);
        let untouched = matches!(source.plan.op, Op::Scan(_)) && news().next().is_none();
        let exact = planner.cx.env.settings.transfer.kind() == FilterKind::Exact;
        if untouched && selectivity >= USELESS && !exact {
            let sentence =
                "{} sends no filter to {}: nothing has filtered it, and it holds nearly every key.";
            planner
                .cx
                .declined(rule, &source.plan, sentence, &[sender, receiver]);
            return;
        }

        let [created, used] = planner.new_filter(sender, receiver, keys);
        let keys = used.keys.clone();
        let mut pushdown = Pushdown {
            filter: used,
            selectivity,
            least_rows: 0.0,
            relations: &[],
            arrivals: Vec::new(),
        };
        // A filter must not reach below one that the relation has already sent, which it may depend on.
        let filtered = if self.sent.iter().any(|earlier| earlier.from == to) {
            planner.apply(&self.tops[to], &mut pushdown, keys, Some(to))
        } else {
            planner.push_down(&self.tops[to], &mut pushdown, keys, Some(to))
        };
        route.note(&created, from, phase, pushdown.arrivals);
        self.sent.push(Sent {
            from,
            to,
            selectivity,
        });

        let (keys, rows) = (created.keys.clone(), planner.rows(&filtered));
        let creating = planner.create(&self.tops[from], created);
        planner.cx.graft(self.tops[from].id, &creating);
        self.tops[from] = creating;
        let sentence = "{} pass: {} sends a filter on {} to {}, which should keep {}.";
        self.tops[to] = planner.cx.applied(
            rule,
            &self.tops[to],
            filtered,
            sentence,
            &[&direction, sender, &keys, receiver, &AboutRows(rows)],
        );
    }

    /// Puts the filtered relations back, from relation `next` on. A join shrinks by the filters that
    /// reach it from outside.
    fn reassemble(&mut self, plan: &Plan, next: &mut usize) -> Plan {
        let first = *next;
        if self.graph.relations[first].plan.id == plan.id {
            *next += 1;
            return self.tops[first].clone();
        }
        let rows = self.planner.rows(plan);
        let plan = plan.map_inputs(&mut |input| self.reassemble(input, next));
        let inside = first..*next;
        let mut selectivity = 1.0;
        for sent in &self.sent {
            if inside.contains(&sent.to) && !inside.contains(&sent.from) {
                selectivity *= sent.selectivity;
            }
        }
        self.planner.set_rows(&plan, rows * selectivity);
        plan
    }
}
