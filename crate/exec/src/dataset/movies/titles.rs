//! Works: a film and its sequels, or a series and its episodes, and the links between titles.

use super::vocabulary::*;
use super::world::{Named, World, person_name};
use super::{Table, Writer, credits, details, id_of, soundex};
use crate::dataset::rows::{Cell::Null, row};

const LAST_YEAR: i64 = 2016;

/// One title, with the traits that the tables only hint at.
#[derive(Clone)]
pub struct Title {
    pub id: i64,
    pub name: String,
    pub kind: &'static str,
    pub year: i64,
    pub country: usize,
    pub genre: &'static Genre,
    /// From 0, for a title of which next to nothing is recorded, to 1.
    pub fame: f64,
    pub rating: f64,
    pub studio: i64,
    /// Its place in a run of sequels, from 1.
    pub part: usize,
    pub named_after_character: bool,
    pub franchise: Option<&'static Franchise>,
}

#[derive(Default)]
pub struct History {
    count: i64,
    franchises: usize,
    /// Titles famous enough for later ones to refer to.
    classics: Vec<i64>,
}

impl History {
    pub fn count(&self) -> i64 {
        self.count
    }

    pub fn has_franchises(&self) -> bool {
        self.franchises == FRANCHISES.len()
    }

    pub fn add_work(&mut self, out: &mut Writer, world: &World) {
        if let Some(franchise) = FRANCHISES.get(self.franchises) {
            self.franchises += 1;
            return self.add_franchise(out, world, franchise);
        }
        let mut title = invent(out, world);
        let first_name = title.name.clone();
        self.add(out, world, &mut title, None);
        loop {
            let is_series = title.kind == "tv series";
            if is_series {
                self.add_episodes(out, world, &title);
            }
            // Success breeds sequels, each a little worse than the last.
            let gap = out.random.between(1, 4);
            let success = 0.6 * title.fame + if is_series { 0.2 } else { 0.0 };
            if title.year + gap > LAST_YEAR || !out.random.chance(success) {
                return;
            }
            title.part += 1;
            title.year += gap;
            title.rating -= 2.5 * out.random.leaning(2);
            title.name = format!("{first_name} {}", title.part);
            self.add_sequel(out, world, &mut title);
        }
    }

    fn add_franchise(&mut self, out: &mut Writer, world: &World, franchise: &'static Franchise) {
        let mut title = invent(out, world);
        title.kind = franchise.kind;
        let studio = MAJORS.iter().find(|(name, _)| *name == franchise.studio);
        title.country = studio.map_or(USA, |&(_, country)| country);
        let genre = GENRES.iter().find(|genre| genre.name == franchise.genre);
        title.genre = genre.unwrap_or(title.genre);
        title.studio = world.id(Named::Company, franchise.studio);
        (title.fame, title.rating, title.franchise) = (1.0, franchise.rating, Some(franchise));
        for (index, &(name, year)) in franchise.titles.iter().enumerate() {
            (title.name, title.year, title.part) = (name.to_owned(), year, index + 1);
            match index {
                0 => self.add(out, world, &mut title, None),
                _ => self.add_sequel(out, world, &mut title),
            }
        }
    }

    /// Adds the successor of the title whose id `title` still holds.
    fn add_sequel(&mut self, out: &mut Writer, world: &World, title: &mut Title) {
        let earlier = title.id;
        self.add(out, world, title, None);
        link(out, title.id, earlier, "follows");
    }

    fn add_episodes(&mut self, out: &mut Writer, world: &World, series: &Title) {
        let is_daily = out.random.chance(0.04);
        let (season_length, episodes) = if is_daily {
            (120, out.random.between(40, 160))
        } else {
            let mean = 3.0 + 14.0 * series.fame;
            (out.random.between(4, 12), out.random.about(mean).into())
        };
        for index in 0..episodes {
            let (season, number) = (index / season_length + 1, index % season_length + 1);
            let (name, named_after_character) = if out.random.chance(0.4) {
                (format!("Episode #{season}.{number}"), false)
            } else {
                name(out, series.genre, series.country)
            };
            let mut episode = Title {
                name,
                named_after_character,
                kind: "episode",
                year: (series.year + season - 1).min(LAST_YEAR),
                fame: 0.5 * series.fame * out.random.unit(),
                part: 1,
                ..series.clone()
            };
            self.add(out, world, &mut episode, Some([series.id, season, number]));
        }
    }

    /// Writes a title and all about it. `episode` is its series, season and number.
    fn add(
        &mut self,
        out: &mut Writer,
        world: &World,
        title: &mut Title,
        episode: Option<[i64; 3]>,
    ) {
        let [series, season, number] = episode.map_or([None; 3], |numbers| numbers.map(Some));
        let kind = id_of(KINDS, title.kind);
        let year = out.random.maybe(0.95 + title.fame, title.year);
        let years = (title.kind == "tv series").then(|| format!("{}-????", title.year));
        let (index, checksum) = (out.namesake_index(0.03), out.checksum());
        let (own, sound) = (&title.name, &soundex(&title.name));
        let cells = row![
            own, index, kind, year, Null, sound, series, season, number, &years, &checksum
        ];
        title.id = out.add(Table::Title, cells);
        self.count = title.id;

        for _ in 0..out.random.about(1.2 * title.fame) {
            let abroad = out.country();
            let (alias, _) = name(out, title.genre, abroad);
            let note = format!("({})", COUNTRIES[abroad].name);
            let (sound, checksum) = (soundex(&alias), out.checksum());
            let cells = row![
                title.id, &alias, Null, kind, year, &sound, series, season, number, &note,
                &checksum
            ];
            out.add(Table::AkaTitle, cells);
        }
        if !self.classics.is_empty() {
            for _ in 0..out.random.about(1.5 * title.fame * title.fame) {
                let classic = out.random.popular(&self.classics, 2);
                let relation = out.word("references|features|spoofs|remake of|spin off from", 2);
                link(out, title.id, classic, relation);
            }
        }
        if title.fame > 0.6 {
            self.classics.push(title.id);
        }
        credits::add(out, world, title);
        details::add(out, world, title);
    }
}

/// Links two titles both ways. In `LINKS` a relation's converse comes right after it.
fn link(out: &mut Writer, from: i64, to: i64, relation: &str) {
    let relation = id_of(LINKS, relation);
    out.add(Table::MovieLink, row![from, to, relation]);
    out.add(Table::MovieLink, row![to, from, relation + 1]);
}

fn invent(out: &mut Writer, world: &World) -> Title {
    let country = out.country();
    let weight = |genre: &Genre| match (country, genre.name) {
        (JAPAN, "Animation") => 8 * genre.weight,
        _ => genre.weight,
    };
    let genre = &GENRES[out.random.weighted(GENRES.iter().map(weight))];
    let year = LAST_YEAR - 2 - (out.random.leaning(2) * out.random.unit().max(0.25) * 100.0) as i64;
    let kind = match year {
        ..1950 => "movie",
        _ => KINDS
            .split('|')
            .nth(out.random.weighted([62, 13, 10, 11, 2, 2].into_iter()))
            .unwrap_or("movie"),
    };
    let is_major = matches!(kind, "movie" | "tv series");
    let reach = if country == USA { 1.0 } else { 0.85 } * if is_major { 1.0 } else { 0.6 };
    let fame = reach * out.random.leaning(3);
    let rating = 3.0 + genre.esteem + fame + 3.0 * (out.random.unit() + out.random.unit());
    let (name, named_after_character) = name(out, genre, country);
    let studio = world.company(out, country, fame);
    Title {
        id: 0,
        name,
        kind,
        year,
        country,
        genre,
        fame,
        rating,
        studio,
        part: 1,
        named_after_character,
        franchise: None,
    }
}

/// A title's name, and whether it holds a character's.
fn name(out: &mut Writer, genre: &Genre, country: usize) -> (String, bool) {
    let noun = out.word(genre.nouns, 1);
    let name = match out.random.between(0, 5) {
        0 => {
            let (character, _) = person_name(out, country, false);
            return (format!("{character}'s {noun}"), true);
        }
        1 => format!("{noun} in {}", out.word(PLACES, 2)),
        2 => format!(
            "{noun} of the {} {}",
            out.word(ADJECTIVES, 1),
            out.word(genre.nouns, 1)
        ),
        3 => format!("{} {noun}", out.word(ADJECTIVES, 2)),
        _ => format!("The {} {noun}", out.word(ADJECTIVES, 1)),
    };
    (name, false)
}
