//! What exists before the first title: lookup tables, keywords, companies, characters and people.

use std::collections::BTreeMap;

use super::vocabulary::*;
use super::{Pen, Table, id_of, soundex};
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
    pub characters: Ranking,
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
    pub fn hire(&self, pen: &mut Pen, country: usize, woman: bool, fame: f64) -> i64 {
        let country = if pen.random.chance(0.88) {
            country
        } else {
            pen.country()
        };
        let power = if fame > 0.4 {
            3
        } else {
            pen.random.between(1, 2) as u32
        };
        pen.random
            .popular(&self.people[country][usize::from(woman)], power)
            .1
    }

    pub fn company(&self, pen: &mut Pen, country: usize, fame: f64) -> i64 {
        pen.random
            .popular(&self.companies[country], if fame > 0.4 { 4 } else { 2 })
    }

    /// Adds a person and, mostly, a character.
    pub fn grow(&mut self, pen: &mut Pen) {
        if self.people_made == 0 {
            add_lookup_tables(pen);
            self.add_keywords(pen);
            self.add_companies(pen);
            self.add_celebrities(pen);
        }
        // Every country starts with a man and a woman, so that there is always someone to hire.
        let (country, woman) = match self.people_made {
            made if made < 2 * COUNTRIES.len() => (made / 2, made % 2 == 1),
            _ => (pen.country(), pen.random.chance(0.38)),
        };
        let (first, last) = person_name(pen, country, woman);
        let fame = pen.random.leaning(3);
        let id = add_person(pen, &format!("{last}, {first}"), woman, fame);
        self.people[country][usize::from(woman)].push((fame, id));
        if pen.random.chance(0.75) {
            let (first, last) = person_name(pen, country, woman);
            let name = match pen.random.between(0, 3) {
                0 => format!("{} #{}", pen.word(CHARACTERS, 1), pen.random.between(1, 40)),
                1 => format!(
                    "{} {last}",
                    pen.word("Mr.|Mrs.|Dr.|Captain|Professor|Sergeant", 2)
                ),
                _ => format!("{first} {last}"),
            };
            self.characters.push(add_character(pen, &name));
        }
        self.people_made += 1;
        if self.people_made == self.people_wanted {
            for ranking in self.people.iter_mut().flatten() {
                ranking.sort_by(|a, b| b.0.total_cmp(&a.0));
            }
        }
    }

    fn add_keywords(&mut self, pen: &mut Pen) {
        let lists = GENRES
            .iter()
            .map(|genre| genre.keywords)
            .chain(FRANCHISES.iter().map(|series| series.keywords));
        for keyword in lists
            .chain([COMMON_KEYWORDS, EARNED_KEYWORDS])
            .flat_map(|list| list.split('|'))
        {
            let add = || pen.add(Table::Keyword, row![keyword, &soundex(keyword)]);
            self.named[Named::Keyword as usize]
                .entry(keyword)
                .or_insert_with(add);
        }
        let mut rare: Vec<_> = (0..(RARE_KEYWORDS * self.scale.sqrt()) as usize)
            .map(|_| {
                let nouns = GENRES[pen.random.between(0, GENRES.len() as i64 - 1) as usize].nouns;
                let phrase = match pen.random.chance(0.5) {
                    true => format!("{} {}", pen.word(ADJECTIVES, 1), pen.word(nouns, 1)),
                    false => format!("{} in {}", pen.word(nouns, 1), pen.word(PLACES, 1)),
                };
                phrase.to_ascii_lowercase().replace(' ', "-")
            })
            .collect();
        rare.sort();
        rare.dedup();
        self.rare_keywords = rare
            .iter()
            .map(|word| pen.add(Table::Keyword, row![word, &soundex(word)]))
            .collect();
        pen.random.shuffle(&mut self.rare_keywords);
    }

    fn add_companies(&mut self, pen: &mut Pen) {
        for (name, country) in MAJORS {
            let id = add_company(pen, name, Some(country));
            self.named[Named::Company as usize].insert(name, id);
            self.companies[country].push(id);
        }
        for made in 0..((COMPANIES * self.scale) as usize).max(COUNTRIES.len()) {
            let country = if made < COUNTRIES.len() {
                made
            } else {
                pen.country()
            };
            let stem = match pen.random.chance(0.5) {
                true => person_name(pen, country, false).1,
                false => format!(
                    "{} {}",
                    pen.word(ADJECTIVES, 1),
                    pen.word("Star|Moon|Gate|Lion|Tree|Wave|Hill", 1)
                ),
            };
            let name = format!("{stem} {}", pen.word(COMPANY_SUFFIXES, 2));
            let stated_country = (made < 200 || pen.random.chance(0.9)).then_some(country);
            self.companies[country].push(add_company(pen, &name, stated_country));
        }
    }

    fn add_celebrities(&mut self, pen: &mut Pen) {
        let stars = FRANCHISES.iter().flat_map(|franchise| franchise.stars);
        for character in CHARACTERS
            .split('|')
            .chain(stars.clone().map(|star| star.2))
        {
            self.named[Named::Character as usize]
                .entry(character)
                .or_insert_with(|| add_character(pen, character));
        }
        self.characters = CHARACTERS
            .split('|')
            .map(|name| self.id(Named::Character, name))
            .collect();
        for &(name, woman, _) in stars {
            let id = add_person(pen, name, woman, 1.0);
            self.named[Named::Star as usize].insert(name, id);
            self.people[USA][usize::from(woman)].push((0.99, id));
        }
    }
}

fn add_lookup_tables(pen: &mut Pen) {
    for (table, words) in [
        (Table::CompCastType, CAST_TYPES),
        (Table::CompanyType, COMPANY_TYPES),
        (Table::InfoType, INFO_TYPES),
        (Table::KindType, KINDS),
        (Table::LinkType, LINKS),
        (Table::RoleType, ROLES),
    ] {
        for word in words.split('|') {
            pen.add(table, row![word]);
        }
    }
}

/// A first name and a surname.
pub fn person_name(pen: &mut Pen, country: usize, woman: bool) -> (String, String) {
    let names = &NAMES[COUNTRIES[country].names];
    let mut first = pen.word(names[usize::from(woman)], 1).to_owned();
    let mut last = pen.word(names[2], 1).to_owned();
    if pen.random.chance(0.5) {
        first = format!("{first} {}.", pen.word("J|M|A|L|R|E|C|D|S|T|K|P|W|H|G", 1));
    }
    if pen.random.chance(0.3) {
        last = format!("{last}-{}", pen.word(names[2], 1));
    }
    (first, last)
}

fn add_company(pen: &mut Pen, name: &str, country: Option<usize>) -> i64 {
    let (code, sound, checksum) = (
        country.map(|country| COUNTRIES[country].code),
        soundex(name),
        pen.checksum(),
    );
    pen.add(
        Table::CompanyName,
        row![name, code, Null, &sound, &sound, &checksum],
    )
}

fn add_character(pen: &mut Pen, name: &str) -> i64 {
    let (surname, checksum) = (
        name.rsplit_once(' ').and_then(|(_, last)| soundex(last)),
        pen.checksum(),
    );
    pen.add(
        Table::CharName,
        row![name, Null, Null, &soundex(name), &surname, &checksum],
    )
}

/// Adds a person, called "Surname, First", and what is known of them: the more, the more famous.
fn add_person(pen: &mut Pen, name: &str, woman: bool, fame: f64) -> i64 {
    let (last, first) = name.split_once(", ").unwrap_or((name, ""));
    let plain = format!("{first} {last}");
    let codes = [soundex(name), soundex(&plain), soundex(last)];
    let gender = pen
        .random
        .chance(0.7 + fame)
        .then_some(if woman { "f" } else { "m" });
    let (index, checksum) = (pen.namesake_index(0.2), pen.checksum());
    let id = pen.add(
        Table::Name,
        row![
            name, index, Null, gender, &codes[0], &codes[1], &codes[2], &checksum
        ],
    );

    for alias in [plain.clone(), format!("{last}, {}.", &first[..1])] {
        if pen.random.chance(fame * fame) {
            let checksum = pen.checksum();
            pen.add(
                Table::AkaName,
                row![
                    id,
                    &alias,
                    Null,
                    &soundex(&alias),
                    &codes[1],
                    &codes[2],
                    &checksum
                ],
            );
        }
    }
    for kind in ["birth date", "height", "mini biography", "trivia", "spouse"] {
        if !pen.random.chance(fame * fame) {
            continue;
        }
        let info = match kind {
            "birth date" => format!("{} {}", pen.word(MONTHS, 1), pen.random.between(1920, 1995)),
            "height" => format!(
                "{} cm",
                pen.random.between(155, 180) + if woman { 0 } else { 13 }
            ),
            "mini biography" => format!("{plain} grew up in {}.", pen.word(PLACES, 2)),
            "trivia" => {
                format!(
                    "Once worked as a {}.",
                    pen.word("waiter|teacher|model|driver|dancer|nurse", 2)
                )
            }
            _ => person_name(pen, USA, !woman).0,
        };
        let author = (kind == "mini biography").then(|| pen.word(BIOGRAPHERS, 1));
        pen.add(
            Table::PersonInfo,
            row![id, id_of(INFO_TYPES, kind), &info, author],
        );
    }
    id
}
