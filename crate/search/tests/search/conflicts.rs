//! Every tree that the conflict rules admit is run, by an interpreter of a few lines, on rows with NULLs
//! and duplicates.

use fastrand::Rng;
use planscope_search::{
    Conjunct, EdgeKind, Hypergraph, Operator, Origin, Query, RelSet, Shape, completes,
};

use crate::support::*;

/// One value for each relation.
type Row = [Option<u8>; 6];

#[derive(Clone, Copy, Debug)]
enum Test {
    Equal(usize, usize),
    /// Passes two NULLs.
    NotDistinct(usize, usize),
    /// `a = b OR c IS NULL`.
    EqualOrNull(usize, usize, usize),
    NotOne(usize),
}

impl Test {
    fn passes(self, row: &Row) -> bool {
        match self {
            Test::Equal(a, b) => row[a].is_some() && row[a] == row[b],
            Test::NotDistinct(a, b) => row[a] == row[b],
            Test::EqualOrNull(a, b, c) => Test::Equal(a, b).passes(row) || row[c].is_none(),
            Test::NotOne(a) => row[a] != Some(1),
        }
    }

    fn shape(self) -> (RelSet, Shape) {
        match self {
            Test::Equal(a, b) | Test::NotDistinct(a, b) => {
                (set(&[a, b]), Shape::Sides(set(&[a]), set(&[b])))
            }
            Test::EqualOrNull(a, b, c) => (set(&[a, b, c]), Shape::Opaque),
            Test::NotOne(a) => (set(&[a]), Shape::Filter),
        }
    }
}

#[derive(Debug, Default)]
struct Case {
    query: Query,
    conjuncts: Vec<Test>,
    conditions: Vec<Vec<Test>>,
    tables: Vec<Vec<Row>>,
}

fn join(kind: EdgeKind, tests: &[Test], left: &[Row], right: &[Row]) -> Vec<Row> {
    let matched = |a: &Row, b: &Row| {
        let row: Row = std::array::from_fn(|column| a[column].or(b[column]));
        tests.iter().all(|test| test.passes(&row)).then_some(row)
    };
    let has_match = |a: &Row, others: &[Row]| others.iter().any(|b| matched(a, b).is_some());
    let inner = left
        .iter()
        .flat_map(|a| right.iter().filter_map(|b| matched(a, b)));
    let lone_left = left.iter().filter(|a| !has_match(a, right)).copied();
    match kind {
        EdgeKind::Inner => inner.collect(),
        EdgeKind::Left => inner.chain(lone_left).collect(),
        EdgeKind::Full => inner
            .chain(lone_left)
            .chain(right.iter().filter(|b| !has_match(b, left)).copied())
            .collect(),
        EdgeKind::Semi => left
            .iter()
            .filter(|a| has_match(a, right))
            .copied()
            .collect(),
        EdgeKind::Anti => lone_left.collect(),
    }
}

impl Case {
    /// Writes a random tree over `first..end`, and returns its rows and its visible relations.
    fn write(&mut self, random: &mut Rng, first: usize, end: usize) -> (Vec<Row>, RelSet) {
        if end - first == 1 {
            let mut row = || {
                let value = [None, Some(0), Some(0), Some(1), Some(1), Some(2)][below(random, 6)];
                std::array::from_fn(|column| if column == first { value } else { None })
            };
            self.tables
                .push([row(), row(), row()][..1 + first % 3].to_vec());
            return (self.tables[first].clone(), set(&[first]));
        }
        let middle = first + 1 + below(random, end - first - 1);
        let (mut a, mut b) = (
            self.write(random, first, middle),
            self.write(random, middle, end),
        );
        let (mut left, mut right) = (
            (first..middle).collect::<RelSet>(),
            (middle..end).collect::<RelSet>(),
        );
        self.query.written.push((left, right));
        if random.u32(..4) == 0 {
            (a, b, left, right) = (b, a, right, left);
        }
        use EdgeKind::*;
        let kind = [Inner, Inner, Left, Left, Left, Full, Full, Semi, Anti][below(random, 9)];
        let tests: Vec<Test> = (0..[0, 1, 1, 1, 1, 1, 2, 2][below(random, 8)])
            .map(|_| {
                let [x, y, z] =
                    [a.1, b.1, a.1 | b.1].map(|visible| some_of(random, visible).highest());
                [
                    Test::NotDistinct(x, y),
                    Test::EqualOrNull(x, y, z),
                    Test::NotOne(z),
                ]
                .get(below(random, 8))
                .map_or(Test::Equal(x, y), |test| *test)
            })
            .collect();
        let mut rows = join(kind, &tests, &a.0, &b.0);
        let visible = if matches!(kind, Semi | Anti) {
            a.1
        } else {
            a.1 | b.1
        };
        if kind == Inner {
            tests
                .iter()
                .for_each(|&test| self.add_conjunct(test, left | right));
        } else {
            let reads = |tests: &mut dyn Iterator<Item = &Test>| {
                tests.fold(RelSet::EMPTY, |set, test| set | test.shape().0)
            };
            let rejects_nulls =
                reads(&mut tests.iter().filter(|test| matches!(test, Test::Equal(..))));
            self.query.operators.push(Operator {
                is_deduplicable: false,
                kind,
                left,
                right,
                reads: reads(&mut tests.iter()),
                rejects_nulls,
            });
            self.conditions.push(tests);
        }
        if random.u32(..5) == 0 {
            let filter = Test::NotOne(some_of(random, visible).highest());
            rows.retain(|row| filter.passes(row));
            self.add_conjunct(filter, left | right);
        }
        (rows, visible)
    }

    /// The scope is only where it was written, until `settle_scopes`.
    fn add_conjunct(&mut self, test: Test, scope: RelSet) {
        let (reads, shape) = test.shape();
        self.query.conjuncts.push(Conjunct {
            reads,
            shape,
            scope,
        });
        self.conjuncts.push(test);
    }

    fn settle_scopes(&mut self) {
        for index in 0..self.conjuncts.len() {
            self.query.conjuncts[index].scope =
                self.query.scope_of(self.query.conjuncts[index].scope);
        }
    }

    fn run(&self, graph: &Hypergraph, tree: &Edges, whole: RelSet) -> Vec<Row> {
        let split = tree.iter().find(|(left, right)| *left | *right == whole);
        let mut rows = match split {
            None => self.tables[whole.lowest()].clone(),
            Some(&(left, right)) => {
                let joint = graph.joint(left, right).unwrap();
                let (left, right) = if joint.reversed {
                    (right, left)
                } else {
                    (left, right)
                };
                let tests: &[Test] = match joint.edge.map(|edge| graph.edges()[edge].origin) {
                    Some(Origin::Operator(index)) => &self.conditions[index],
                    _ => &[],
                };
                join(
                    joint.kind,
                    tests,
                    &self.run(graph, tree, left),
                    &self.run(graph, tree, right),
                )
            }
        };
        for (index, test) in self.conjuncts.iter().enumerate() {
            let needs = graph.needs(index);
            if split.map_or(needs == whole, |&(left, right)| {
                completes(needs, left, right)
            }) {
                rows.retain(|row| test.passes(row));
            }
        }
        rows
    }
}

#[test]
fn every_admitted_tree_gives_the_written_trees_rows() {
    let mut reordered = 0;
    for seed in 0..30_000 {
        let n = 3 + seed as usize % 4;
        let mut case = Case::default();
        (case.query.relations, case.query.cross_products) = (n, seed % 5 == 0);
        let (mut expected, _) = case.write(&mut Rng::with_seed(seed), 0, n);
        expected.sort_unstable();
        case.settle_scopes();
        let graph = case.query.graph();
        let admitted = BruteForce::new(n, &|left, right| graph.joinable(left, right));
        assert!(
            !admitted.complete_trees().is_empty(),
            "seed {seed}: no plan for {case:#?}"
        );
        reordered += admitted.complete_trees().len() - 1;
        for tree in admitted
            .complete_trees()
            .iter()
            .chain([&case.query.written])
        {
            let mut rows = case.run(&graph, tree, graph.all());
            rows.sort_unstable();
            assert_eq!(rows, expected, "seed {seed}: {tree:?} for {case:?}");
        }
        // Heuristics build trees of their own, and left-deep ones cross in more ways.
        let other = search(
            &graph,
            &mut arbitrary_rows(seed),
            &using(ENUMERATORS[seed as usize % 11]),
        );
        let mut rows = case.run(&graph, &other.tree.joins(), graph.all());
        rows.sort_unstable();
        assert_eq!(rows, expected, "seed {seed}: {other:?} for {case:?}");

        let outcome = search(&graph, &mut arbitrary_rows(seed), &Default::default());
        assert_eq!(
            (outcome.exact, outcome.pairs),
            (true, admitted.pairs().len() as u64),
            "seed {seed}"
        );
    }
    assert!(
        reordered > 30_000,
        "only {reordered} other trees were admitted"
    );
}

fn tree_count(operators: &[(EdgeKind, &[usize], bool)]) -> usize {
    let mut query = Query::inner(operators.len() + 1, []);
    for (index, &(kind, reads, strict)) in operators.iter().enumerate() {
        let (left, right) = query.written[index];
        let (reads, scope) = (set(reads) | right, RelSet::first(query.relations));
        match kind {
            EdgeKind::Inner => query.conjuncts.push(Conjunct {
                reads,
                shape: Shape::Sides(reads - right, right),
                scope,
            }),
            _ => query.operators.push(Operator {
                is_deduplicable: false,
                kind,
                left,
                right,
                reads,
                rejects_nulls: if strict { reads } else { RelSet::EMPTY },
            }),
        }
    }
    let graph = query.graph();
    BruteForce::new(query.relations, &|left, right| graph.joinable(left, right))
        .complete_trees()
        .len()
}

/// Each case is `(A op B) op C`; a join lists what it reads of its left input.
#[test]
fn the_known_identities_are_used() {
    use EdgeKind::*;
    assert_eq!(tree_count(&[(Left, &[0], true), (Inner, &[0], true)]), 2);
    assert_eq!(tree_count(&[(Left, &[0], true), (Inner, &[1], true)]), 1);
    assert_eq!(tree_count(&[(Left, &[0], true), (Left, &[1], true)]), 2);
    assert_eq!(tree_count(&[(Left, &[0], true), (Left, &[1], false)]), 1);
    assert_eq!(tree_count(&[(Inner, &[0], true), (Semi, &[1], true)]), 2);
    assert_eq!(tree_count(&[(Anti, &[0], true), (Semi, &[0], true)]), 2);
    assert_eq!(tree_count(&[(Full, &[0], true), (Full, &[1], true)]), 2);
    // A chain of strict left joins can be bracketed in every way.
    assert_eq!(
        tree_count(&[
            (Left, &[0], true),
            (Left, &[1], true),
            (Left, &[2], true),
            (Left, &[3], true)
        ]),
        14
    );
    assert_eq!(tree_count(&[(Inner, &[0], true), (Full, &[1], true)]), 1);
}
