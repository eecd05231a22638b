//! Works: a film and its sequels, or a series and its episodes, and the links between titles.

use super::vocabulary::*;
use super::world::{Named, World, person_name};
use super::{Pen, Table, credits, details, id_of, soundex};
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

    pub fn add_work(&mut self, pen: &mut Pen, world: &World) {
        if let Some(franchise) = FRANCHISES.get(self.franchises) {
            self.franchises += 1;
            return self.add_franchise(pen, world, franchise);
        }
        let mut title = invent(pen, world);
        let first_name = title.name.clone();
        self.add(pen, world, &mut title, None);
        loop {
            let is_series = title.kind == "tv series";
            if is_series {
                self.add_episodes(pen, world, &title);
            }
            // Success breeds sequels, each a little worse than the last.
            let gap = pen.random.between(1, 4);
            if title.year + gap > LAST_YEAR
                || !pen
                    .random
                    .chance(0.6 * title.fame + if is_series { 0.2 } else { 0.0 })
            {
                return;
            }
            title.part += 1;
            title.year += gap;
            title.rating -= 2.5 * pen.random.leaning(2);
            title.name = format!("{first_name} {}", title.part);
            self.add_sequel(pen, world, &mut title);
        }
    }

    fn add_franchise(&mut self, pen: &mut Pen, world: &World, franchise: &'static Franchise) {
        let mut title = invent(pen, world);
        title.kind = franchise.kind;
        title.country = MAJORS
            .iter()
            .find(|major| major.0 == franchise.studio)
            .map_or(USA, |major| major.1);
        title.genre = GENRES
            .iter()
            .find(|genre| genre.name == franchise.genre)
            .unwrap_or(title.genre);
        title.studio = world.id(Named::Company, franchise.studio);
        (title.fame, title.rating, title.franchise) = (1.0, franchise.rating, Some(franchise));
        for (index, &(name, year)) in franchise.titles.iter().enumerate() {
            (title.name, title.year, title.part) = (name.to_owned(), year, index + 1);
            match index {
                0 => self.add(pen, world, &mut title, None),
                _ => self.add_sequel(pen, world, &mut title),
            }
        }
    }

    /// Adds the successor of the title whose id `title` still holds.
    fn add_sequel(&mut self, pen: &mut Pen, world: &World, title: &mut Title) {
        let earlier = title.id;
        self.add(pen, world, title, None);
        link(pen, title.id, earlier, "follows");
    }

    fn add_episodes(&mut self, pen: &mut Pen, world: &World, series: &Title) {
        let daily = pen.random.chance(0.04);
        let season_length = if daily {
            120
        } else {
            pen.random.between(4, 12)
        };
        let episodes = if daily {
            pen.random.between(40, 160)
        } else {
            pen.random.about(3.0 + 14.0 * series.fame).into()
        };
        for index in 0..episodes {
            let (season, number) = (index / season_length + 1, index % season_length + 1);
            let (name, named_after_character) = match pen.random.chance(0.4) {
                true => (format!("Episode #{season}.{number}"), false),
                false => name(pen, series.genre, series.country),
            };
            let mut episode = Title {
                name,
                named_after_character,
                kind: "episode",
                year: (series.year + season - 1).min(LAST_YEAR),
                fame: 0.5 * series.fame * pen.random.unit(),
                part: 1,
                ..series.clone()
            };
            self.add(pen, world, &mut episode, Some([series.id, season, number]));
        }
    }

    /// Writes a title and all about it. `episode` is its series, season and number.
    fn add(&mut self, pen: &mut Pen, world: &World, title: &mut Title, episode: Option<[i64; 3]>) {
        let [series, season, number] = episode.map_or([None; 3], |numbers| numbers.map(Some));
        let kind = id_of(KINDS, title.kind);
        let year = pen.random.chance(0.95 + title.fame).then_some(title.year);
        let years = (title.kind == "tv series").then(|| format!("{}-????", title.year));
        let (index, sound, checksum) = (
            pen.namesake_index(0.03),
            soundex(&title.name),
            pen.checksum(),
        );
        title.id = pen.add(
            Table::Title,
            row![
                &title.name,
                index,
                kind,
                year,
                Null,
                &sound,
                series,
                season,
                number,
                &years,
                &checksum
            ],
        );
        self.count = title.id;

        for _ in 0..pen.random.about(1.2 * title.fame) {
            let abroad = pen.country();
            let (alias, note) = (
                name(pen, title.genre, abroad).0,
                format!("({})", COUNTRIES[abroad].name),
            );
            let (sound, checksum) = (soundex(&alias), pen.checksum());
            pen.add(
                Table::AkaTitle,
                row![
                    title.id, &alias, Null, kind, year, &sound, series, season, number, &note,
                    &checksum
                ],
            );
        }
        if !self.classics.is_empty() {
            for _ in 0..pen.random.about(1.5 * title.fame * title.fame) {
                let classic = pen.random.popular(&self.classics, 2);
                let relation = pen.word("references|features|spoofs|remake of|spin off from", 2);
                link(pen, title.id, classic, relation);
            }
        }
        if title.fame > 0.6 {
            self.classics.push(title.id);
        }
        credits::add(pen, world, title);
        details::add(pen, world, title);
    }
}

/// Links two titles both ways. In `LINKS` a relation's converse comes right after it.
fn link(pen: &mut Pen, from: i64, to: i64, relation: &str) {
    let relation = id_of(LINKS, relation);
    pen.add(Table::MovieLink, row![from, to, relation]);
    pen.add(Table::MovieLink, row![to, from, relation + 1]);
}

fn invent(pen: &mut Pen, world: &World) -> Title {
    let country = pen.country();
    let animated = |genre: &Genre| {
        if country == JAPAN && genre.name == "Animation" {
            8
        } else {
            1
        }
    };
    let genre = &GENRES[pen
        .random
        .weighted(GENRES.iter().map(|genre| genre.weight * animated(genre)))];
    let year = LAST_YEAR - 2 - (pen.random.leaning(2) * pen.random.unit().max(0.25) * 100.0) as i64;
    let kind = match year {
        ..1950 => "movie",
        _ => KINDS
            .split('|')
            .nth(pen.random.weighted([62, 13, 10, 11, 2, 2].into_iter()))
            .unwrap_or("movie"),
    };
    let reach = if country == USA { 1.0 } else { 0.85 }
        * if matches!(kind, "movie" | "tv series") {
            1.0
        } else {
            0.6
        };
    let fame = reach * pen.random.leaning(3);
    let rating = 3.0 + genre.esteem + fame + 3.0 * (pen.random.unit() + pen.random.unit());
    let (name, named_after_character) = name(pen, genre, country);
    let studio = world.company(pen, country, fame);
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
fn name(pen: &mut Pen, genre: &Genre, country: usize) -> (String, bool) {
    let noun = pen.word(genre.nouns, 1);
    let name = match pen.random.between(0, 5) {
        0 => {
            return (
                format!("{}'s {noun}", person_name(pen, country, false).0),
                true,
            );
        }
        1 => format!("{noun} in {}", pen.word(PLACES, 2)),
        2 => format!(
            "{noun} of the {} {}",
            pen.word(ADJECTIVES, 1),
            pen.word(genre.nouns, 1)
        ),
        3 => format!("{} {noun}", pen.word(ADJECTIVES, 2)),
        _ => format!("The {} {noun}", pen.word(ADJECTIVES, 1)),
    };
    (name, false)
}
