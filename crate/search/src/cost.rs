//! What the search asks of an estimator and of a cost model.

use plan::SortKey;
use plan::physical::Node;

use crate::{Bill, EdgeKind, Hypergraph, JoinTree, Joint, Offers, Path, Pruning, RelSet};

/// Tells the search how many rows a set of relations gives. It is asked once for each set.
pub trait Cardinalities {
    fn rows(&mut self, set: RelSet) -> f64;
}

impl<F: FnMut(RelSet) -> f64> Cardinalities for F {
    fn rows(&mut self, set: RelSet) -> f64 {
        self(set)
    }
}

/// A cost model at work on one join block. It offers the ways to read a relation and to join two sets,
/// and prices each as named terms, so that a cost and its derivation come from the same code.
pub trait Coster {
    /// Writes the whole cost of a join: its own terms, and its inputs'.
    fn price_join(&self, join: &Join, path: &Path, inputs: [&Path; 2], bill: &mut Bill);

    /// Writes the cost of reading a relation.
    fn price_scan(&self, _relation: &Input, _path: &Path, _bill: &mut Bill) {}

    /// Writes the whole cost of an operator over one input, such as a sort.
    fn price_above(&self, _set: &Input, _path: &Path, _input: &Path, _bill: &mut Bill) {}

    /// Writes what the block's reader adds to a complete plan: a sort, if it needs an order that the plan
    /// lacks. The plan with the least such total wins.
    fn price_result(&self, _result: &Input, _path: &Path, _bill: &mut Bill) {}

    /// Adds the priced ways to read a relation. At least one must have no parameters.
    fn scans(&self, relation: &Input, paths: &mut Offers) {
        let path = Path::scan(relation.set);
        let cost = Bill::sum(|bill| self.price_scan(relation, &path, bill));
        paths.push(Path { cost, ..path });
    }

    /// Adds the priced ways to make a join. Unless it is a mirror, one must have no parameters.
    fn joins(&self, join: &Join, paths: &mut Offers) {
        if !join.is_mirror || self.chooses_sides() {
            paths.push(join.of_cheapest(self));
        }
    }

    /// Adds the paths that build on a set's own, once all its joins are known.
    fn complete(&self, _set: RelSet, _rows: f64, _paths: &mut Offers) {}

    /// In how many stages it plans the operators above the joins. The plan is one of the last stage's paths.
    fn stages(&self) -> u8 {
        0
    }

    /// What a stage does, such as "Grouping".
    fn stage_name(&self, _stage: u8) -> &'static str {
        ""
    }

    /// Adds the paths of a stage. `below` has the paths of the joins, and then those of each earlier stage.
    fn offer_stage(&self, _stage: u8, _below: &[Input], _paths: &mut Offers) {}

    /// The share of the result's `rows` that its reader is expected to take.
    fn share_read(&self, _rows: f64) -> f64 {
        1.0
    }

    /// Its own rule for pruning paths, if it has one.
    fn pruning(&self) -> Option<Pruning> {
        None
    }

    /// A plan as EXPLAIN would show it, if the model chooses all of its operators.
    fn describe(&self, _graph: &Hypergraph, _tree: &JoinTree) -> Option<Node> {
        None
    }

    /// The keys of a path's order, likewise.
    fn describe_order(&self, _path: &Path) -> Option<Vec<SortKey>> {
        None
    }

    /// The size of one row of a set, in whatever unit the model counts.
    fn width(&self, _set: RelSet) -> f64 {
        0.0
    }

    /// The size of all of them.
    fn size(&self, input: &Input) -> f64 {
        input.rows * input.width
    }

    /// Whether it matters which input of a join is the outer one.
    fn chooses_sides(&self) -> bool {
        true
    }

    /// Whether its paths name indexes, join methods and orders. If not, a set needs only its cheapest
    /// plan, and a join must cost its inputs plus an amount that does not depend on their plans.
    fn chooses_methods(&self) -> bool {
        false
    }

    /// Whether a join costs exactly its rows plus its inputs. The memo then adds those up itself.
    fn is_cout(&self) -> bool {
        false
    }
}

/// Cout: the sum of the rows of all joins.
pub struct Cout;

impl Coster for Cout {
    fn price_join(&self, join: &Join, _: &Path, inputs: [&Path; 2], bill: &mut Bill) {
        bill.add("", 1.0, join.rows);
        bill.add_inputs(inputs);
    }

    fn chooses_sides(&self) -> bool {
        false
    }

    fn is_cout(&self) -> bool {
        true
    }
}

/// A set of relations as a cost model sees it.
#[derive(Clone, Copy, Debug)]
pub struct Input<'a> {
    pub set: RelSet,
    pub rows: f64,
    /// What [`Coster::width`] said, if the model chooses methods.
    pub width: f64,
    /// The plans that the memo keeps for it.
    pub paths: &'a [Path],
    /// Those of which each parallel worker runs a part, the cheapest first.
    pub partial: &'a [Path],
    pub(crate) cheapest: usize,
}

impl<'a> Input<'a> {
    /// An input that has only this plan.
    #[inline]
    pub fn of(path: &'a Path, rows: f64) -> Input<'a> {
        Input {
            paths: std::slice::from_ref(path),
            ..Input::without_paths(path.set, rows, 0.0)
        }
    }

    #[inline]
    pub fn without_paths(set: RelSet, rows: f64, width: f64) -> Input<'a> {
        Input {
            set,
            rows,
            width,
            paths: &[],
            partial: &[],
            cheapest: 0,
        }
    }

    /// The cheapest plan that needs no parameters.
    #[inline]
    pub fn cheapest(&self) -> &'a Path {
        &self.paths[self.cheapest]
    }
}

/// A pair, one way round. In a hash join the outer input probes, and the inner one builds.
#[derive(Clone, Copy, Debug)]
pub struct Join<'a> {
    pub outer: Input<'a>,
    pub inner: Input<'a>,
    pub joint: Joint,
    /// The rows that it gives.
    pub rows: f64,
    /// It joins all the relations of the block.
    pub is_final: bool,
    /// The pair has been offered the other way round already.
    pub is_mirror: bool,
    /// It will be offered the other way round next.
    pub has_mirror: bool,
}

impl<'a> Join<'a> {
    #[inline]
    pub fn new(graph: &Hypergraph, outer: Input<'a>, inner: Input<'a>, rows: f64) -> Join<'a> {
        Join {
            outer,
            inner,
            joint: graph.joint(outer.set, inner.set).unwrap_or(Joint::INNER),
            rows,
            is_final: outer.set | inner.set == graph.all(),
            is_mirror: false,
            has_mirror: false,
        }
    }

    /// Whether the outer rows could be looked up in an index of the inner input, if it has one.
    #[inline]
    pub fn can_look_up(&self) -> bool {
        self.inner.set.is_single() && !self.joint.reversed && self.joint.kind != EdgeKind::Full
    }

    /// The priced join of each input's cheapest plan, with its method left open.
    pub fn of_cheapest(&self, coster: &(impl Coster + ?Sized)) -> Path {
        let inputs = [self.outer.cheapest(), self.inner.cheapest()];
        let path = Path::join(inputs[0], inputs[1]);
        let cost = Bill::sum(|bill| coster.price_join(self, &path, inputs, bill));
        Path { cost, ..path }
    }
}
