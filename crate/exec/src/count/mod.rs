//! Counts the rows of joins without making them.
//!
//! In an acyclic equi-join, each relation can sum up everything behind it as a *message*: for every
//! value of the key that it shares with its parent, how many joined rows carry that value. This is
//! Yannakakis's algorithm, counting. The subsets of one query have most of their messages in
//! common, so each is computed once.

mod keys;
mod message;

use std::rc::Rc;

use plan::Vector;
use rustc_hash::FxHashMap;

use keys::{Classes, Keys};
use message::Message;

/// Cached messages are dropped when they take more memory than this.
const CACHE_BYTES: usize = 128 << 20;

/// The values of one side of an equality, for every row of a relation.
pub struct Attribute {
    pub relation: usize,
    pub values: Vector,
}

/// What a message is computed from: a relation, the attributes it is keyed by, and the messages
/// that the relation receives, each with the attributes that look it up.
type Derivation = (usize, Vec<usize>, Vec<(usize, Vec<usize>)>);

pub struct JoinCounter {
    rows: Vec<usize>,
    /// Each attribute's relation.
    owners: Vec<usize>,
    /// For each attribute, how many relations lie behind it.
    reach: Vec<u32>,
    equalities: Vec<(usize, usize)>,
    keys: Keys,
    cache: Cache,
}

#[derive(Default)]
struct Cache {
    known: FxHashMap<Derivation, usize>,
    messages: Vec<Message>,
    /// Whether a message gives every row a weight of one, as an unfiltered parent table's does.
    neutral: FxHashMap<(usize, Vec<usize>), bool>,
    bytes: usize,
}

/// A value that several relations of a subset must agree on.
struct Variable {
    relations: u64,
    attributes: Vec<usize>,
}

impl JoinCounter {
    /// `rows` has each relation's size. An equality names two attributes, and NULL satisfies none.
    pub fn new(
        rows: Vec<usize>,
        attributes: Vec<Attribute>,
        equalities: Vec<(usize, usize)>,
    ) -> JoinCounter {
        let parts = attributes.into_iter().map(|own| (own.relation, own.values));
        let (owners, values): (Vec<_>, Vec<_>) = parts.unzip();
        let classes = Classes::of(values.len(), equalities.iter().copied());
        let keys = Keys::new(&values, &classes);
        let variables = Variable::of(classes, &owners);
        let mut reach = vec![0; owners.len()];
        for variable in &variables {
            for &attribute in &variable.attributes {
                let others = (u64::MAX >> (64 - rows.len())) & !(1 << owners[attribute]);
                let parts = components(others, &variables.iter().collect::<Vec<_>>());
                let behind = parts.iter().filter(|&part| part & variable.relations != 0);
                reach[attribute] = behind.map(|part| part.count_ones()).sum();
            }
        }
        JoinCounter {
            rows,
            owners,
            reach,
            equalities,
            keys,
            cache: Cache::default(),
        }
    }

    /// The rows of the set's join on the equalities within it. `None` if that join is cyclic, or
    /// equates two attributes of one relation.
    pub fn count(&mut self, set: u64) -> Option<f64> {
        if self.cache.bytes > CACHE_BYTES {
            self.cache = Cache::default();
        }
        let variables = self.variables(set)?;
        let variables: Vec<&Variable> = variables.iter().collect();
        components(set, &variables)
            .into_iter()
            .map(|part| self.count_connected(part, &variables))
            .product()
    }

    fn count_connected(&mut self, set: u64, variables: &[&Variable]) -> Option<f64> {
        let largest = members(set).max_by_key(|&relation| self.rows[relation])?;
        // Meeting at the largest relation's busiest key leaves it the fewest different messages to send.
        let reach = |index: usize| {
            let keys = self.attributes(largest, &variables[index..=index]);
            Some((self.reach[*keys.first()?], index))
        };
        let Some((_, index)) = (0..variables.len()).filter_map(reach).max() else {
            return Some(self.rows[largest] as f64);
        };
        let mut others = variables.to_vec();
        let meeting = others.remove(index);
        let mut arriving = Vec::new();
        for part in components(set, &others) {
            arriving.push(self.message(part, &[meeting], &others)?);
        }
        let messages = arriving.iter().map(|&id| &self.cache.messages[id]);
        Some(Message::meet(messages.collect()))
    }

    /// The message that `set` sends over the variables `shared`. `inner` are the other variables.
    fn message(&mut self, set: u64, shared: &[&Variable], inner: &[&Variable]) -> Option<usize> {
        let senders = shared
            .iter()
            .fold(set, |senders, variable| senders & variable.relations);
        let sender = members(senders).max_by_key(|&relation| self.rows[relation])?;
        let (mut own, beyond): (Vec<&Variable>, Vec<&Variable>) = inner
            .iter()
            .partition(|variable| variable.relations >> sender & 1 == 1);
        own.extend(shared);
        let mut received = Vec::new();
        for part in components(set & !(1 << sender), &beyond) {
            let mut link = own.clone();
            link.retain(|variable| variable.relations & part != 0);
            let id = self.message(part, &link, &beyond)?;
            let key = self.attributes(sender, &link);
            let is_neutral = || self.cache.messages[id].is_one_for_all(&self.keys.ids(&key).0);
            let known = self.cache.neutral.entry((id, key.clone()));
            if !*known.or_insert_with(is_neutral) {
                received.push((id, key));
            }
        }
        let derivation = (sender, self.attributes(sender, shared), received);
        if let Some(&id) = self.cache.known.get(&derivation) {
            return Some(id);
        }
        let (_, key, received) = &derivation;
        let lookups: Vec<(&Message, Rc<[u32]>)> = received
            .iter()
            .map(|(id, key)| (&self.cache.messages[*id], self.keys.ids(key).0))
            .collect();
        let (ids, domain) = self.keys.ids(key);
        let message = Message::gather(&ids, domain, lookups);
        self.cache.bytes += message.bytes();
        let id = self.cache.messages.len();
        self.cache.messages.push(message);
        self.cache.known.insert(derivation, id);
        Some(id)
    }

    fn attributes(&self, relation: usize, variables: &[&Variable]) -> Vec<usize> {
        let all = variables.iter().flat_map(|variable| &variable.attributes);
        all.copied()
            .filter(|&attribute| self.owners[attribute] == relation)
            .collect()
    }

    /// `None` if one of them has two attributes in one relation.
    fn variables(&self, set: u64) -> Option<Vec<Variable>> {
        let inside = |attribute: usize| set >> self.owners[attribute] & 1 == 1;
        let equalities = self.equalities.iter().copied();
        let equalities = equalities.filter(|&(a, b)| inside(a) && inside(b));
        let variables = Variable::of(Classes::of(self.owners.len(), equalities), &self.owners);
        let repeats = |own: &Variable| own.attributes.len() > own.relations.count_ones() as usize;
        if variables.iter().any(repeats) {
            return None;
        }
        Some(variables)
    }
}

impl Variable {
    fn of(classes: Classes, owners: &[usize]) -> Vec<Variable> {
        let variable = |attributes: Vec<usize>| Variable {
            relations: attributes.iter().fold(0, |set, &at| set | 1 << owners[at]),
            attributes,
        };
        classes.0.into_iter().map(variable).collect()
    }
}

fn members(set: u64) -> impl Iterator<Item = usize> {
    (0..64 - set.leading_zeros() as usize).filter(move |relation| set >> relation & 1 == 1)
}

/// The parts of `set` that the variables hold together.
fn components(mut set: u64, variables: &[&Variable]) -> Vec<u64> {
    let mut parts = Vec::new();
    while set != 0 {
        let (mut part, mut before) = (1 << set.trailing_zeros(), 0);
        while part != before {
            before = part;
            for variable in variables {
                if variable.relations & before != 0 {
                    part |= variable.relations & set;
                }
            }
        }
        parts.push(part);
        set &= !part;
    }
    parts
}
