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
    let mut views: Vec<_> = run
        .findings()
        .routes()
        .iter()
        .map(|route| transfer(run, route, metrics))
        .collect();
    views.sort_by_key(|view| std::cmp::Reverse(view.relations.len()));
    views
}

fn transfer(run: &Run, route: &Route, metrics: &Metrics) -> TransferView {
    let output = |node: NodeId| metrics.operator(node).map(|operator| operator.rows);
    let entering = |node: NodeId| {
        run.plan()
            .find(&mut |plan| plan.id == node)
            .and_then(|plan| output(plan.input().id))
    };
    let lies_within = |node: NodeId, relation: &Plan| {
        run.plan()
            .find(&mut |plan| plan.id == relation.id)
            .is_some_and(|top| top.find(&mut |plan| plan.id == node).is_some())
    };
    let arrivals = |relation: usize| {
        route
            .shipments
            .iter()
            .filter(move |shipment| shipment.to == relation)
    };
    let own = |relation: usize| output(route.relations[relation].plan.id);
    // A filter that sank below the relation's own operators sees more rows than the relation gives.
    let first = |relation: usize| {
        arrivals(relation)
            .filter_map(|shipment| entering(shipment.node))
            .chain(own(relation))
            .max()
    };
    let mut rows: Vec<Option<u64>> = (0..route.relations.len()).map(first).collect();
    let start = rows.clone();
    let mut frames = vec![TransferFrame {
        caption: opening(route),
        travel: None,
        rows: start.clone(),
    }];
    for (index, shipment) in route.shipments.iter().enumerate() {
        let &Shipment {
            from,
            to,
            phase,
            node,
            ..
        } = shipment;
        let record = |shipment: &Shipment| {
            metrics
                .filters
                .iter()
                .find(|record| (record.node, record.filter) == (shipment.node, shipment.filter.0))
        };
        let dropped = |shipment: &Shipment| {
            record(shipment).map_or(0, |record| record.probed - record.passed)
        };
        let earlier: u64 = route.shipments[..index]
            .iter()
            .filter(|other| other.node == node)
            .map(dropped)
            .sum();
        let before = entering(node).map(|rows| rows.saturating_sub(earlier));
        let after = before.map(|rows| rows.saturating_sub(dropped(shipment)));
        let caption = arrival(
            run,
            route,
            shipment,
            record(shipment).map(|record| record.form),
        );
        let is_last_inside = lies_within(node, &route.relations[to].plan)
            && route.shipments[index + 1..]
                .iter()
                .all(|later| later.node != node);
        rows[to] = [rows[to], after, own(to).filter(|_| is_last_inside)]
            .into_iter()
            .flatten()
            .min();
        let caption = match before.zip(after) {
            Some((before, after)) => caption
                .text(": ")
                .number(before as f64)
                .text(" rows become ")
                .number_as(Role::Strong, after as f64),
            None => caption.text(", but the run ended before it was needed"),
        };
        let caption = match rows[to].filter(|&left| Some(left) < after) {
            Some(left) => caption
                .text(", and then its own conditions leave ")
                .number(left as f64),
            None => caption,
        };
        frames.push(TransferFrame {
            caption: caption.text("."),
            travel: Some(Travel {
                from,
                to,
                pass: phase,
                node,
            }),
            rows: rows.clone(),
        });
    }
    if !route.shipments.is_empty() {
        let total = |rows: &[Option<u64>]| rows.iter().flatten().sum::<u64>() as f64;
        let caption = Caption::new("Of ")
            .number(total(&start))
            .text(" rows, ")
            .number_as(Role::Strong, total(&rows));
        frames.push(TransferFrame {
            caption: caption.text(" reach the joins."),
            travel: None,
            rows,
        });
    }
    let relations = route
        .relations
        .iter()
        .map(|relation| relation.alias.clone())
        .collect();
    TransferView {
        relations,
        links: route.links.clone(),
        acyclic: route.acyclic,
        root: route.root,
        frames,
    }
}

fn arrival(run: &Run, route: &Route, shipment: &Shipment, form: Option<FilterForm>) -> Caption {
    let listed = |keys: &[Expr]| {
        keys.iter()
            .map(|key| run.ids().bare().expr(key))
            .collect::<Vec<_>>()
            .join(", ")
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
    match (route.root, route.acyclic) {
        _ if route.shipments.is_empty() => shape.text(". No filter is both legal and worth sending here."),
        (None, _) => shape.text(". Each join’s build side filters the scans that will probe it."),
        (Some(root), acyclic) => {
            shape.text(". Filters travel to ").code(&*route.relations[root].alias).text(match acyclic {
                true => " and back. Along a tree of inner joins on equal keys, exact ones leave only rows that are in the result.",
                false => " and back. Even exact ones may leave rows that are not in the result.",
            })
        }
    }
}
