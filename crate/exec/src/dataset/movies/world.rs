//! What exists before the first title: lookup tables, keywords, companies, characters and people.

use std::collections::BTreeMap;

use super::vocabulary::*;
use super::{Table, Writer, id_of, soundex};
use crate::dataset::rows::{Cell::Null, row};

const PEOPLE: f64 = 40_000.0;
const COMPANIES: f64 = 2_400.0;
const RARE_KEYWORDS: f64 = 2_500.0;

/// Ids, the best known first.
type Ranking = Vec<i64>;

#[derive(Default)]
pub struct World {
    scale: f64,
    people_wanted: usize,
    people_made: usize,
    /// By country, then men and women: fame and id, the most famous first once all are made.
    people: [[Vec<(f64, i64)>; 2]; COUNTRIES.len()],
    companies: [Ranking; COUNTRIES.len()],
    characters: Ranking,
    pub rare_keywords: Ranking,
    /// The ids of what the vocabulary names.
    named: [BTreeMap<&'static str, i64>; 4],
}

#[derive(Clone, Copy)]
pub enum Named {
    Keyword,
    Company,
    Character,
    Star,
}

impl World {
    pub fn new(scale: f64) -> Self {
        Self {
            scale,
            people_wanted: (PEOPLE * scale) as usize,
            ..Self::default()
        }
    }

    pub fn progress(&self) -> f64 {
        self.people_made as f64 / self.people_wanted as f64
    }

    pub fn id(&self, kind: Named, name: &str) -> i64 {
        self.named[kind as usize][name]
    }

    /// Someone to hire: mostly a compatriot, and the more famous the more famous the title is.
    pub fn hire(&self, out: &mut Writer, country: usize, woman: bool, fame: f64) -> i64 {
        let country = out.country_near(country, 0.88);
        let power = if fame > 0.4 {
            3
        } else {
            out.random.between(1, 2) as u32
        };
        let candidates = &self.people[country][usize::from(woman)];
        out.random.popular(candidates, power).1
    }

    /// A character with this probability.
    pub fn maybe_character(&self, out: &mut Writer, probability: f64, power: u32) -> Option<i64> {
        if !out.random.chance(probability) {
            return None;
        }
        Some(out.random.popular(&self.characters, power))
    }

    pub fn company(&self, out: &mut Writer, country: usize, fame: f64) -> i64 {
        out.random
            .popular(&self.companies[country], if fame > 0.4 { 4 } else { 2 })
    }

    /// Adds a person and, mostly, a character.
    pub fn grow(&mut self, out: &mut Writer) {
        if self.people_made == 0 {
            add_lookup_tables(out);
            self.add_keywords(out);
            self.add_companies(out);
            self.add_celebrities(out);
        }
        // Every country starts with a man and a woman, so that there is always someone to hire.
        let (country, woman) = match self.people_made {
            made if made < 2 * COUNTRIES.len() => (made / 2, made % 2 == 1),
            _ => (out.country(), out.random.chance(0.38)),
        };
        let (first, last) = person_name(out, country, woman);
        let fame = out.random.leaning(3);
        let id = add_person(out, &format!("{last}, {first}"), woman, fame);
        self.people[country][usize::from(woman)].push((fame, id));
        if out.random.chance(0.75) {
            let (first, last) = person_name(out, country, woman);
            let name = match out.random.between(0, 3) {
                0 => format!("{} #{}", out.word(CHARACTERS, 1), out.random.between(1, 40)),
                1 => format!(
                    "{} {last}",
                    out.word("Mr.|Mrs.|Dr.|Captain|Professor|Sergeant", 2)
                ),
                _ => format!("{first} {last}"),
            };
            self.characters.push(add_character(out, &name));
        }
        self.people_made += 1;
        if self.people_made == self.people_wanted {
            for ranking in self.people.iter_mut().flatten() {
                ranking.sort_by(|a, b| b.0.total_cmp(&a.0));
            }
        }
    }

    fn add_keywords(&mut self, out: &mut Writer) {
        let lists = GENRES
            .iter()
            .map(|genre| genre.keywords)
            .chain(FRANCHISES.iter().map(|series| series.keywords));
        for keyword in lists
            .chain([COMMON_KEYWORDS, EARNED_KEYWORDS])
            .flat_map(|list| list.split('|'))
        {
            let add = || out.add(Table::Keyword, row![keyword, &soundex(keyword)]);
            self.named[Named::Keyword as usize]
                .entry(keyword)
                .or_insert_with(add);
        }
        let mut rare: Vec<_> = (0..(RARE_KEYWORDS * self.scale.sqrt()) as usize)
            .map(|_| {
                let nouns = GENRES[out.random.between(0, GENRES.len() as i64 - 1) as usize].nouns;
                let phrase = if out.random.chance(0.5) {
                    format!("{} {}", out.word(ADJECTIVES, 1), out.word(nouns, 1))
                } else {
                    format!("{} in {}", out.word(nouns, 1), out.word(PLACES, 1))
                };
                phrase.to_ascii_lowercase().replace(' ', "-")
            })
            .collect();
        rare.sort();
        rare.dedup();
        self.rare_keywords = rare
            .iter()
            .map(|word| out.add(Table::Keyword, row![word, &soundex(word)]))
            .collect();
        out.random.shuffle(&mut self.rare_keywords);
    }

    fn add_companies(&mut self, out: &mut Writer) {
        for (name, country) in MAJORS {
            let id = add_company(out, name, Some(country));
            self.named[Named::Company as usize].insert(name, id);
            self.companies[country].push(id);
        }
        for made in 0..((COMPANIES * self.scale) as usize).max(COUNTRIES.len()) {
            let country = if made < COUNTRIES.len() {
                made
            } else {
                out.country()
            };
            let stem = if out.random.chance(0.5) {
                person_name(out, country, false).1
            } else {
                let nouns = "Star|Moon|Gate|Lion|Tree|Wave|Hill";
                format!("{} {}", out.word(ADJECTIVES, 1), out.word(nouns, 1))
            };
            let name = format!("{stem} {}", out.word(COMPANY_SUFFIXES, 2));
            let is_stated = made < 200 || out.random.chance(0.9);
            let stated_country = if is_stated { Some(country) } else { None };
            self.companies[country].push(add_company(out, &name, stated_country));
        }
    }

    fn add_celebrities(&mut self, out: &mut Writer) {
        let stars = FRANCHISES.iter().flat_map(|franchise| franchise.stars);
        for character in CHARACTERS
            .split('|')
            .chain(stars.clone().map(|star| star.2))
        {
            self.named[Named::Character as usize]
                .entry(character)
                .or_insert_with(|| add_character(out, character));
        }
        self.characters = CHARACTERS
            .split('|')
            .map(|name| self.id(Named::Character, name))
            .collect();
        for &(name, woman, _) in stars {
            let id = add_person(out, name, woman, 1.0);
            self.named[Named::Star as usize].insert(name, id);
            self.people[USA][usize::from(woman)].push((0.99, id));
        }
    }
}

fn add_lookup_tables(out: &mut Writer) {
    for (table, words) in [
        (Table::CompCastType, CAST_TYPES),
        (Table::CompanyType, COMPANY_TYPES),
        (Table::InfoType, INFO_TYPES),
        (Table::KindType, KINDS),
        (Table::LinkType, LINKS),
        (Table::RoleType, ROLES),
    ] {
        for word in words.split('|') {
            out.add(table, row![word]);
        }
    }
}

/// A first name and a surname.
pub fn person_name(out: &mut Writer, country: usize, woman: bool) -> (String, String) {
    let names = &NAMES[COUNTRIES[country].names];
    let mut first = out.word(names[usize::from(woman)], 1).to_owned();
    let mut last = out.word(names[2], 1).to_owned();
    if out.random.chance(0.5) {
        first = format!("{first} {}.", out.word("J|M|A|L|R|E|C|D|S|T|K|P|W|H|G", 1));
    }
    if out.random.chance(0.3) {
        last = format!("{last}-{}", out.word(names[2], 1));
    }
    (first, last)
}

fn add_company(out: &mut Writer, name: &str, country: Option<usize>) -> i64 {
    let code = country.map(|country| COUNTRIES[country].code);
    let (sound, checksum) = (soundex(name), out.checksum());
    let cells = row![name, code, Null, &sound, &sound, &checksum];
    out.add(Table::CompanyName, cells)
}

fn add_character(out: &mut Writer, name: &str) -> i64 {
    let surname = name.rsplit_once(' ').and_then(|(_, last)| soundex(last));
    let (sound, checksum) = (soundex(name), out.checksum());
    let cells = row![name, Null, Null, &sound, &surname, &checksum];
    out.add(Table::CharName, cells)
}

/// Adds a person, called "Surname, First", and what is known of them: the more, the more famous.
fn add_person(out: &mut Writer, name: &str, woman: bool, fame: f64) -> i64 {
    let (last, first) = name.split_once(", ").unwrap_or((name, ""));
    let plain = format!("{first} {last}");
    let [whole, natural, surname] = &[name, &plain, last].map(soundex);
    let gender = out.random.maybe(0.7 + fame, if woman { "f" } else { "m" });
    let (index, checksum) = (out.namesake_index(0.2), out.checksum());
    let cells = row![
        name, index, Null, gender, whole, natural, surname, &checksum
    ];
    let id = out.add(Table::Name, cells);

    for alias in [plain.clone(), format!("{last}, {}.", &first[..1])] {
        if out.random.chance(fame * fame) {
            let (sound, checksum) = (soundex(&alias), out.checksum());
            let cells = row![id, &alias, Null, &sound, natural, surname, &checksum];
            out.add(Table::AkaName, cells);
        }
    }
    for kind in ["birth date", "height", "mini biography", "trivia", "spouse"] {
        if !out.random.chance(fame * fame) {
            continue;
        }
        let info = match kind {
            "birth date" => format!("{} {}", out.word(MONTHS, 1), out.random.between(1920, 1995)),
            "height" => format!(
                "{} cm",
                out.random.between(155, 180) + if woman { 0 } else { 13 }
            ),
            "mini biography" => format!("{plain} grew up in {}.", out.word(PLACES, 2)),
            "trivia" => {
                let job = out.word("waiter|teacher|model|driver|dancer|nurse", 2);
                format!("Once worked as a {job}.")
            }
            _ => person_name(out, USA, !woman).0,
        };
        let author = (kind == "mini biography").then(|| out.word(BIOGRAPHERS, 1));
        let kind = id_of(INFO_TYPES, kind);
        out.add(Table::PersonInfo, row![id, kind, &info, author]);
    }
    id
}
