//! A lazily built automaton that tells every place where a match can end.

use std::cell::RefCell;
use std::ops::Range;

use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson::{self, WhichCaptures};
use regex_automata::{Anchored, Input, MatchKind};
use regex_syntax::hir::Hir;

use plan::{Error, Result};

const MOST_BYTES: usize = 16 << 20;

pub(super) struct Automaton {
    dfa: DFA,
    states: RefCell<Cache>,
}

fn too_large<E>(_: E) -> Error {
    Error::limit("a regular expression is too large")
}

impl Automaton {
    pub fn new(hir: &Hir) -> Result<Automaton> {
        let config = thompson::Config::new()
            .which_captures(WhichCaptures::None)
            .nfa_size_limit(Some(MOST_BYTES));
        let nfa = thompson::Compiler::new()
            .configure(config)
            .build_from_hir(hir)
            .map_err(too_large)?;
        let config = DFA::config()
            .match_kind(MatchKind::All)
            .skip_cache_capacity_check(true);
        let dfa = DFA::builder()
            .configure(config)
            .build_from_nfa(nfa)
            .map_err(too_large)?;
        Ok(Automaton {
            states: RefCell::new(dfa.create_cache()),
            dfa,
        })
    }

    /// Whether there is a match that starts at `from` or later.
    pub fn occurs(&self, text: &str, from: usize) -> Result<bool> {
        let input = Input::new(text).range(from..).earliest(true);
        let states = &mut self.states.borrow_mut();
        let found = self.dfa.try_search_fwd(states, &input);
        Ok(found.map_err(too_large)?.is_some())
    }

    /// The ends of the matches that begin at the span's start and lie within it, ascending.
    pub fn ends(&self, text: &str, span: Range<usize>) -> Result<Vec<usize>> {
        let states = &mut self.states.borrow_mut();
        let input = Input::new(text).range(span.clone()).anchored(Anchored::Yes);
        let start = self.dfa.start_state_forward(states, &input);
        let mut state = start.map_err(too_large)?;
        let mut ends = Vec::new();
        // A match shows one byte late, since an anchor at its end must see what follows.
        for end in span.start..=span.end {
            state = match text.as_bytes().get(end) {
                Some(&next) => self.dfa.next_state(states, state, next),
                None => self.dfa.next_eoi_state(states, state),
            }
            .map_err(too_large)?;
            if state.is_dead() {
                break;
            }
            if state.is_match() {
                ends.push(end);
            }
        }
        Ok(ends)
    }

    pub fn matches(&self, text: &str, span: Range<usize>) -> Result<bool> {
        Ok(self.ends(text, span.clone())?.last() == Some(&span.end))
    }
}
