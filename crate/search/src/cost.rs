//! What the search asks of an estimator and of a cost model.

use crate::{EdgeKind, Hypergraph, Joint, Path, RelSet};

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

    /// Writes what the block's reader adds to a complete plan: a sort, if it needs an order that the plan
    /// lacks. The plan with the least such total wins.
    fn price_result(&self, _result: &Input, _path: &Path, _bill: &mut Bill) {}

    /// Adds the priced ways to read a relation. At least one must have no parameters.
    fn scans(&self, relation: &Input, paths: &mut Vec<Path>) {
        let path = Path::scan(relation.set);
        let cost = Bill::sum(|bill| self.price_scan(relation, &path, bill));
        paths.push(Path { cost, ..path });
    }

    /// Adds the priced ways to make a join. Unless it is a mirror, one must have no parameters.
    fn joins(&self, join: &Join, paths: &mut Vec<Path>) {
        if !join.is_mirror || self.chooses_sides() {
            paths.push(join.of_cheapest(self));
        }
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
    /// The plans that the memo keeps for it, the cheapest first.
    pub paths: &'a [Path],
}

impl<'a> Input<'a> {
    /// An input that has only this plan.
    #[inline]
    pub fn of(path: &'a Path, rows: f64) -> Input<'a> {
        Input {
            set: path.set,
            rows,
            width: 0.0,
            paths: std::slice::from_ref(path),
        }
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
        }
    }

    /// Whether the outer rows could be looked up in an index of the inner input, if it has one.
    #[inline]
    pub fn can_look_up(&self) -> bool {
        self.inner.set.is_single() && !self.joint.reversed && self.joint.kind != EdgeKind::Full
    }

    /// The priced join of each input's cheapest plan, with its method left open.
    pub fn of_cheapest(&self, coster: &(impl Coster + ?Sized)) -> Path {
        let inputs = [&self.outer.paths[0], &self.inner.paths[0]];
        let path = Path::join(inputs[0], inputs[1]);
        let cost = Bill::sum(|bill| coster.price_join(self, &path, inputs, bill));
        Path { cost, ..path }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cost {
    /// The part that is spent before the first row comes out.
    pub startup: f64,
    pub total: f64,
}

/// `times × amount`, spent on `purpose`.
#[derive(Clone, Copy, Debug)]
pub struct Term {
    pub purpose: &'static str,
    pub times: f64,
    pub amount: f64,
    /// The id of the path whose whole cost `amount` is, if the term is an input's.
    pub input: Option<usize>,
}

impl Term {
    pub fn cost(&self) -> f64 {
        self.times * self.amount
    }
}

/// Adds up the terms of a cost, and keeps them if someone wants to read them.
#[derive(Default)]
pub struct Bill {
    cost: Cost,
    terms: Option<Vec<Term>>,
}

impl Bill {
    #[inline]
    pub fn sum(price: impl FnOnce(&mut Bill)) -> Cost {
        let mut bill = Bill::default();
        price(&mut bill);
        bill.cost
    }

    pub fn itemize(price: impl FnOnce(&mut Bill)) -> Vec<Term> {
        let mut bill = Bill {
            terms: Some(Vec::new()),
            ..Bill::default()
        };
        price(&mut bill);
        bill.terms.unwrap_or_default()
    }

    #[inline]
    pub fn add(&mut self, purpose: &'static str, times: f64, amount: f64) {
        self.write(Term {
            purpose,
            times,
            amount,
            input: None,
        });
    }

    /// Runs an input `times` over.
    #[inline]
    pub fn add_input(&mut self, purpose: &'static str, times: f64, input: &Path) {
        self.cost.startup += input.cost.startup;
        self.write(Term {
            purpose,
            times,
            amount: input.cost.total,
            input: Some(input.id),
        });
    }

    /// Runs each input of a join once.
    #[inline]
    pub fn add_inputs(&mut self, [outer, inner]: [&Path; 2]) {
        self.add_input("produce the outer input", 1.0, outer);
        self.add_input("produce the inner input", 1.0, inner);
    }

    /// Says that no row comes out until all the terms so far have been spent.
    pub fn block(&mut self) {
        self.cost.startup = self.cost.total;
    }

    #[inline]
    fn write(&mut self, term: Term) {
        self.cost.total += term.cost();
        if let Some(terms) = &mut self.terms {
            terms.push(term);
        }
    }
}
