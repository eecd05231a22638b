//! Filters travelling over the join graph, as the page shows them.

mod bloom;

use engine::Run;
use exec::{FilterForm, Metrics};
use optimizer::transfer::{Phase, Route, Shipment};
use plan::{Caption, Expr, Link, Name, NodeId, Plan, Role};
use serde::Serialize;
use ts_rs::TS;

pub use self::bloom::{BloomExample, FalsePositives, bloom_example, false_positives};

/// One tree of joins, after it has run.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TransferView {
    pub relations: Vec<Name>,
    pub links: Vec<(usize, usize)>,
    pub acyclic: bool,
    pub root: Option<usize>,
    /// The start, each filter's arrival, and the end.
    pub frames: Vec<TransferFrame>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TransferFrame {
    pub caption: Caption,
    pub travel: Option<Travel>,
    /// What each relation has left. `None` for one that the run never read.
    pub rows: Vec<Option<u64>>,
}

#[derive(Clone, Copy, Debug, Serialize, TS)]
pub struct Travel {
    pub from: usize,
    pub to: usize,
    pub pass: Phase,
    /// The USE_BF.
    pub node: NodeId,
}

/// The largest tree first. There are none while `transfer.mode` is off.
pub fn transfers(run: &Run, metrics: &Metrics) -> Vec<TransferView> {
    let mut views = Vec::new();
    for route in run.findings().routes() {
        views.push(
            Replay {
                run,
                route,
                metrics,
            }
            .view(),
        );
    }
    views.sort_by_key(|view| std::cmp::Reverse(view.relations.len()));
    views
}

/// A route's filters, one after another, with the rows that an execution counted.
struct Replay<'a> {
    run: &'a Run,
    route: &'a Route,
    metrics: &'a Metrics,
}

impl Replay<'_> {
    fn view(&self) -> TransferView {
        let route = self.route;
        let mut rows: Vec<_> = route
            .relations
            .iter()
            .map(|one| self.output(one.plan.id))
            .collect();
        // A filter that sank below the relation's own operators sees more rows than the relation gives.
        for shipment in &route.shipments {
            rows[shipment.to] = rows[shipment.to].max(self.entering(shipment.node));
        }
        let total = |rows: &[Option<u64>]| rows.iter().flatten().sum::<u64>() as f64;
        let at_start = total(&rows);
        let still = |caption, rows| TransferFrame {
            caption,
            travel: None,
            rows,
        };
        let mut frames = vec![still(opening(route), rows.clone())];
        for index in 0..route.shipments.len() {
            frames.push(self.frame(index, &mut rows));
        }
        if !route.shipments.is_empty() {
            let caption = Caption::new("Of ").rows(at_start).text(", ");
            let caption = caption.number_as(Role::Strong, total(&rows));
            frames.push(still(caption.text(" reach the joins."), rows));
        }
        TransferView {
            relations: route.relations.iter().map(|r| r.alias.clone()).collect(),
            links: route.links.clone(),
            acyclic: route.acyclic,
            root: route.root,
            frames,
        }
    }

    /// One filter's arrival, which lowers the `rows` of its relation.
    fn frame(&self, index: usize, rows: &mut [Option<u64>]) -> TransferFrame {
        let shipments = &self.route.shipments;
        let shipment = &shipments[index];
        let (to, node) = (shipment.to, shipment.node);
        let is_here = |other: &&Shipment| other.node == node;
        let earlier = shipments[..index].iter().filter(is_here);
        let dropped: u64 = earlier.map(|other| self.counted(other).0).sum();
        let (dropping, form) = self.counted(shipment);
        let before = self.entering(node).map(|rows| rows.saturating_sub(dropped));
        let after = before.map(|rows| rows.saturating_sub(dropping));

        let mut limits = vec![rows[to], after];
        let top = self.route.relations[to].plan.id;
        let is_inside = find(self.run.plan(), top).is_some_and(|top| find(top, node).is_some());
        if is_inside && !shipments[index + 1..].iter().any(|later| is_here(&later)) {
            limits.push(self.output(top));
        }
        rows[to] = limits.into_iter().flatten().min();

        let mut caption = arrival(self.run, self.route, shipment, form);
        if let (Some(before), Some(after)) = (before, after) {
            caption = caption.text(": ").rows(before as f64).text(if before == 1 {
                " becomes "
            } else {
                " become "
            });
            caption = caption.number_as(Role::Strong, after as f64);
            if let Some(left) = rows[to]
                && left < after
            {
                caption = caption.text(", and then its own conditions leave ");
                caption = caption.number(left as f64);
            }
        } else {
            caption = caption.text(", but the run ended before it was needed");
        }
        TransferFrame {
            caption: caption.text("."),
            travel: Some(Travel {
                from: shipment.from,
                to,
                pass: shipment.phase,
                node,
            }),
            rows: rows.to_vec(),
        }
    }

    fn output(&self, node: NodeId) -> Option<u64> {
        Some(self.metrics.operator(node)?.rows)
    }

    fn entering(&self, node: NodeId) -> Option<u64> {
        self.output(find(self.run.plan(), node)?.input().id)
    }

    /// The rows that a filter dropped, and the form that it took if it was used.
    fn counted(&self, shipment: &Shipment) -> (u64, Option<FilterForm>) {
        for used in &self.metrics.filters {
            if (used.node, used.filter) == (shipment.node, shipment.filter.0) {
                return (used.probed - used.passed, Some(used.form));
            }
        }
        (0, None)
    }
}

fn find(plan: &Plan, node: NodeId) -> Option<&Plan> {
    plan.find(&mut |plan| plan.id == node)
}

fn arrival(run: &Run, route: &Route, shipment: &Shipment, form: Option<FilterForm>) -> Caption {
    let listed = |keys: &[Expr]| {
        let texts = keys.iter().map(|key| run.ids().bare().expr(key));
        texts.collect::<Vec<_>>().join(", ")
    };
    let phase = match shipment.phase {
        Phase::Forward => "Forward: ",
        Phase::Backward => "Backward: ",
        Phase::Join => "From a build side: ",
    };
    let form = match form {
        Some(FilterForm::Bloom) => "a Bloom filter",
        Some(FilterForm::Bitmap) => "a bitmap",
        Some(FilterForm::Set) => "an exact set",
        None => "a filter",
    };
    Caption::new(phase)
        .part(Role::Subgraph, &*route.relations[shipment.from].alias)
        .text(format!(" sends {form} of "))
        .code(listed(&shipment.source_keys))
        .text(" to ")
        .part(Role::Complement, &*route.relations[shipment.to].alias)
        .text(", which tests ")
        .code(listed(&shipment.keys))
        .linked(Link::Node(shipment.node))
}

fn opening(route: &Route) -> Caption {
    let shape =
        Caption::new("The query is ").strong(if route.acyclic { "acyclic" } else { "cyclic" });

    if route.shipments.is_empty() {
        return shape.text(". No filter is both legal and worth sending here.");
    }
    let Some(root) = route.root else {
        return shape.text(". Each join’s build side filters the scans that will probe it.");
    };
    let promise = if route.acyclic {
        "Along a tree of inner joins on equal keys, exact ones leave only rows that are in the result."
    } else {
        "Even exact ones may leave rows that are not in the result."
    };
    let root = &*route.relations[root].alias;
    let journey = shape.text(". Filters travel to ").code(root);
    journey.text(format!(" and back. {promise}"))
}
