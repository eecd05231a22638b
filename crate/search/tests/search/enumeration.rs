use std::collections::BTreeSet;

use fastrand::Rng;
use planscope_search::enumerate::{Procedure, dphyp, dphyp_stack, dpsize, dpsub};
use planscope_search::{Flow, Hypergraph, Receiver, RelSet};

use crate::support::*;

/// Lists the pairs, and fails if a set gets a new plan after it has been used as an input.
#[derive(Default)]
struct Witness {
    pairs: Edges,
    planned: BTreeSet<RelSet>,
    used: BTreeSet<RelSet>,
}

impl Receiver for Witness {
    fn contains(&self, set: RelSet) -> bool {
        set.is_single() || self.planned.contains(&set)
    }

    fn pair(&mut self, left: RelSet, right: RelSet) -> Flow {
        assert!(
            self.contains(left) && self.contains(right),
            "{left:?} or {right:?} has no plan"
        );
        assert!(
            !self.used.contains(&(left | right)),
            "{:?} was used before it was final",
            left | right
        );
        self.used.extend([left, right]);
        self.planned.insert(left | right);
        self.pairs.push((left, right));
        Flow::Continue(())
    }
}

type Enumerator = fn(&Hypergraph, &mut Witness) -> Flow;

const EXACT: [Enumerator; 3] = [|g, w| dphyp(g, w), |g, w| dpsize(g, w), |g, w| dpsub(g, w)];

fn pairs(enumerator: Enumerator, n: usize, edges: &Edges) -> Edges {
    let mut witness = Witness::default();
    assert!(enumerator(&graph(n, edges), &mut witness).is_continue());
    witness.pairs
}

#[test]
fn pair_counts_match_the_closed_forms() {
    for enumerator in EXACT {
        let count = |n, edges: Edges| pairs(enumerator, n, &edges).len();
        for n in 3..=9 {
            assert_eq!(count(n, chain(n)), (n * n * n - n) / 6);
            assert_eq!(count(n, cycle(n)), (n * n * n + n - 2 * n * n) / 2);
            assert_eq!(count(n, star(n)), (n - 1) << (n - 2));
            assert_eq!(2 * count(n, clique(n)), 3usize.pow(n as u32) - (2 << n) + 1);
        }
        assert_eq!(
            [chain(10), star(10), clique(10)].map(|edges| count(10, edges)),
            [165, 2_304, 28_501]
        );
    }
}

fn spelled(pairs: &Edges) -> String {
    let letters = |set: RelSet| {
        set.iter()
            .map(|relation| char::from(b'A' + relation as u8))
            .collect::<String>()
    };
    pairs
        .iter()
        .map(|&(a, b)| format!("{}·{}", letters(a), letters(b)))
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn pairs_come_in_duckdbs_order() {
    // A – B – C – D
    assert_eq!(
        spelled(&pairs(EXACT[0], 4, &chain(4))),
        "C·D B·C B·CD BC·D A·B A·BC A·BCD AB·C AB·CD ABC·D"
    );
    // A in the middle of B, C and D: subsets by size, and neighbours from the last.
    let expected = "A·D A·C A·B AB·D AB·C AC·D AC·B AD·C AD·B ABC·D ABD·C ACD·B";
    assert_eq!(spelled(&pairs(EXACT[0], 4, &star(4))), expected);
}

/// ```text
/// A     D
/// B ═══ E    the paper's example: two chains, and one hyperedge between all of each
/// C     F
/// ```
#[test]
fn a_hyperedge_waits_for_both_its_sides() {
    let mut edges = chain(6);
    edges[2] = (set(&[0, 1, 2]), set(&[3, 4, 5]));
    assert_eq!(
        spelled(&pairs(EXACT[0], 6, &edges)),
        "E·F D·E D·EF DE·F B·C A·B A·BC AB·C ABC·DEF"
    );
}

#[test]
fn every_pair_of_a_random_hypergraph_is_emitted_once_and_in_time() {
    for seed in 0..400 {
        let n = 2 + seed as usize % 7;
        let edges = random_hypergraph(&mut Rng::with_seed(seed), n);
        let expected = BruteForce::of_edges(n, &edges).pairs();
        for enumerator in EXACT {
            let mut found = pairs(enumerator, n, &edges);
            found.sort_unstable();
            assert_eq!(found, expected, "seed {seed}: {edges:?}");
        }
    }
}

#[test]
fn the_call_stack_leads_to_each_pair() {
    for seed in 0..100 {
        let edges = random_hypergraph(&mut Rng::with_seed(seed), 7);
        let graph = graph(7, &edges);
        for (subgraph, complement) in pairs(EXACT[0], 7, &edges) {
            let stack = dphyp_stack(&graph, subgraph, complement);
            let emit = stack
                .iter()
                .position(|frame| frame.procedure == Procedure::EmitCsg)
                .unwrap();
            let chosen = |frames: &[planscope_search::enumerate::Frame]| {
                frames
                    .iter()
                    .fold(RelSet::EMPTY, |set, frame| set | frame.chosen)
            };
            assert_eq!(
                (chosen(&stack[..emit]), chosen(&stack[emit..])),
                (subgraph, complement),
                "seed {seed}"
            );
            assert!(
                stack
                    .iter()
                    .all(|frame| !frame.neighbourhood.intersects(frame.forbidden | frame.set))
            );
        }
    }
}
