//! Predicate transfer: a forward and a backward pass of filters, before any join runs.

use plan::{FilterKind, Op, Plan};

use super::graph::JoinGraph;
use super::place::Sinking;
use super::schedule::Schedule;
use super::{BACKWARD, FORWARD, Pass, Planner, Route};

/// A table that nothing has filtered sends no filter that is expected to keep this share of the rows.
const USELESS: f64 = 0.9;

/// A filter that has been scheduled.
struct Sent {
    from: usize,
    to: usize,
    keeps: f64,
}

impl Planner<'_, '_> {
    pub(super) fn transfer(
        &mut self,
        root: &Plan,
        graph: &JoinGraph,
        schedule: &Schedule,
        route: &mut Route,
    ) -> Plan {
        let mut tops: Vec<Plan> = graph
            .relations
            .iter()
            .map(|relation| relation.plan.clone())
            .collect();
        let mut sent = Vec::new();
        for &from in &schedule.order {
            for &(_, to) in schedule.links.iter().filter(|link| link.0 == from) {
                self.send(
                    (from, to),
                    Pass::Forward,
                    graph,
                    &mut tops,
                    &mut sent,
                    route,
                );
            }
        }
        for &from in schedule.order.iter().rev() {
            for &(to, _) in schedule.links.iter().filter(|link| link.1 == from) {
                self.send(
                    (from, to),
                    Pass::Backward,
                    graph,
                    &mut tops,
                    &mut sent,
                    route,
                );
            }
        }
        self.reassemble(root, graph, &tops, &sent, &mut 0)
    }

    fn send(
        &mut self,
        (from, to): (usize, usize),
        pass: Pass,
        graph: &JoinGraph,
        tops: &mut [Plan],
        sent: &mut Vec<Sent>,
        route: &mut Route,
    ) {
        let (source, target) = (&graph.relations[from], &graph.relations[to]);
        let rule = if pass == Pass::Forward {
            &FORWARD
        } else {
            &BACKWARD
        };
        if let Some(join) = graph
            .shared(from, to)
            .find(|class| class.only_from == Some(to))
            .and_then(|class| class.join.as_ref())
        {
            let sentence = "{} may not filter {}: {} needs those rows with or without a match.";
            return self
                .cx
                .declined(rule, join, sentence, &[&source.alias, &target.alias, join]);
        }
        let (sources, targets) = graph.keys(from, to);
        // What the target itself removed from the source is no news to the target.
        let news = || {
            sent.iter()
                .filter(|earlier| earlier.to == from && earlier.from != to)
        };
        let left = news().map(|earlier| earlier.keeps).product();
        let domain = self.domain([(&source.plan, &sources), (&target.plan, &targets)]);
        let keeps = self.share(&source.plan, &sources, left, domain);
        let untouched = matches!(source.plan.op, Op::Scan(_)) && news().next().is_none();
        if untouched
            && keeps >= USELESS
            && self.cx.env.settings.transfer.kind() != FilterKind::Exact
        {
            let sentence =
                "{} sends no filter to {}: nothing has filtered it, and it holds nearly every key.";
            return self.cx.declined(
                rule,
                &source.plan,
                sentence,
                &[&source.alias, &target.alias],
            );
        }
        let null_safe = graph.shared(from, to).any(|class| class.null_safe);
        let (created, used) = self.ends(
            (source.alias.clone(), sources),
            (target.alias.clone(), targets),
            null_safe,
        );
        let sinking = Sinking {
            filter: used,
            keeps,
            least_rows: 0.0,
            relation: Some(to),
        };
        let mut landings = Vec::new();
        // A filter must not reach below one that the relation has already sent, which it may depend on.
        let filtered = match sent.iter().any(|earlier| earlier.from == to) {
            true => self.apply(&tops[to], &sinking, &mut landings),
            false => self.sink(&tops[to], &sinking, &[], &mut landings),
        };
        route.note(&created, from, pass, keeps, &landings);
        sent.push(Sent { from, to, keeps });
        let (keys, rows) = (created.keys.clone(), self.rows(&filtered));
        let creating = self.create(&tops[from], created);
        self.cx.graft(tops[from].id, &creating);
        tops[from] = creating;
        let direction = if pass == Pass::Forward {
            "Forward"
        } else {
            "Backward"
        };
        let sentence = "{} pass: {} sends a filter on {} to {}, which should keep about {} rows.";
        tops[to] = self.cx.applied(
            rule,
            &tops[to],
            filtered,
            sentence,
            &[&direction, &source.alias, &keys, &target.alias, &rows],
        );
    }

    /// Puts the filtered relations back. A join shrinks by the filters that reach it from outside.
    fn reassemble(
        &mut self,
        plan: &Plan,
        graph: &JoinGraph,
        tops: &[Plan],
        sent: &[Sent],
        next: &mut usize,
    ) -> Plan {
        let first = *next;
        if graph.relations[first].plan.id == plan.id {
            *next += 1;
            return tops[first].clone();
        }
        let rows = self.rows(plan);
        let plan = plan.map_inputs(&mut |input| self.reassemble(input, graph, tops, sent, next));
        let inside = first..*next;
        let entering = sent
            .iter()
            .filter(|filter| inside.contains(&filter.to) && !inside.contains(&filter.from));
        self.cx.findings.notes.set_rows(
            plan.id,
            rows * entering.map(|filter| filter.keeps).product::<f64>(),
        );
        plan
    }
}
