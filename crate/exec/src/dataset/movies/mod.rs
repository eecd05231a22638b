//! A made-up film world in the 21 tables of the Join Order Benchmark.
//!
//! Each title has a country, a genre and a fame, which no single table shows. They decide who
//! plays in it, who makes and sells it, and how much is recorded about it. That is what makes
//! the data hard to estimate: joins fan out together, and filters on different tables agree.

mod credits;
mod details;
mod titles;
mod vocabulary;
mod world;

use super::random::Random;
use super::rows::{Cell, Rows};
use super::{Example, Source};
use vocabulary::Words;
use world::World;

const TITLES: f64 = 30_000.0;
/// The share of the work that goes into people and characters, before the first title.
const WORLD_SHARE: f64 = 0.2;

/// The tables, in the schema's order.
#[derive(Clone, Copy)]
enum Table {
    CompCastType,
    CompanyType,
    InfoType,
    KindType,
    LinkType,
    RoleType,
    Keyword,
    CompanyName,
    CharName,
    Name,
    AkaName,
    PersonInfo,
    Title,
    AkaTitle,
    CastInfo,
    CompleteCast,
    MovieCompanies,
    MovieInfo,
    MovieInfoIdx,
    MovieKeyword,
    MovieLink,
}

/// What every part of the model writes with.
struct Writer<'a> {
    rows: &'a mut Rows,
    random: &'a mut Random,
}

impl Writer<'_> {
    /// Adds a row under the table's next id, and returns the id.
    fn add(&mut self, table: Table, cells: &[Cell]) -> i64 {
        self.rows.push_numbered(table as usize, cells)
    }

    fn word(&mut self, words: Words, power: u32) -> &'static str {
        let count = words.bytes().filter(|&byte| byte == b'|').count() + 1;
        let at = (self.random.leaning(power) * count as f64) as usize;
        words.split('|').nth(at).unwrap_or(words)
    }

    /// A word with this probability.
    fn maybe_word(&mut self, probability: f64, words: Words, power: u32) -> Option<&'static str> {
        if !self.random.chance(probability) {
            return None;
        }
        Some(self.word(words, power))
    }

    /// Home with this probability, and otherwise any country.
    fn country_near(&mut self, home: usize, probability: f64) -> usize {
        if self.random.chance(probability) {
            return home;
        }
        self.country()
    }

    fn country(&mut self) -> usize {
        self.random
            .weighted(vocabulary::COUNTRIES.iter().map(|country| country.weight))
    }

    /// Tells namesakes apart, as "(II)" does on IMDb.
    fn namesake_index(&mut self, probability: f64) -> Option<&'static str> {
        self.maybe_word(probability, "I|II|III|IV|V", 2)
    }

    fn checksum(&mut self) -> String {
        let [high, low] = [(); 2].map(|()| self.random.between(0, i64::MAX));
        format!("{high:016x}{low:016x}")
    }
}

/// The id of an entry in one of the lookup tables.
fn id_of(words: Words, word: &str) -> i64 {
    words.split('|').take_while(|&other| other != word).count() as i64 + 1
}

/// A name's Soundex code, unpadded.
fn soundex(name: &str) -> Option<String> {
    const DIGITS: &[u8; 26] = b"01230120022455012623010202";
    let mut letters = name
        .bytes()
        .filter(u8::is_ascii_alphabetic)
        .map(|letter| letter.to_ascii_uppercase());
    let first = letters.next()?;
    let mut code = String::from(char::from(first));
    let mut previous = DIGITS[usize::from(first - b'A')];
    for digit in letters.map(|letter| DIGITS[usize::from(letter - b'A')]) {
        if digit != b'0' && digit != previous && code.len() < 5 {
            code.push(char::from(digit));
        }
        previous = digit;
    }
    Some(code)
}

pub struct Movies {
    random: Random,
    world: World,
    history: titles::History,
    titles: f64,
}

impl Movies {
    pub fn new(scale: f64, seed: u64) -> Self {
        let (random, world) = (Random::new(seed), World::new(scale));
        Self {
            random,
            world,
            history: titles::History::default(),
            titles: TITLES * scale,
        }
    }
}

impl Source for Movies {
    fn step(&mut self, rows: &mut Rows) -> bool {
        let out = &mut Writer {
            rows,
            random: &mut self.random,
        };
        if self.world.progress() < 1.0 {
            self.world.grow(out);
            return true;
        }
        self.history.add_work(out, &self.world);
        !self.history.has_franchises() || (self.history.count() as f64) < self.titles
    }

    fn progress(&self) -> f64 {
        WORLD_SHARE * self.world.progress()
            + (1.0 - WORLD_SHARE) * self.history.count() as f64 / self.titles
    }
}

pub fn examples() -> Vec<Example> {
    Example::parse_all(include_str!("queries.sql"))
}
