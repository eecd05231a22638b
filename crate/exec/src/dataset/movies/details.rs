//! What is recorded about a title: facts, ratings and keywords.

use super::titles::Title;
use super::vocabulary::*;
use super::world::{Named, World};
use super::{Pen, Table, id_of};
use crate::dataset::rows::{Cell::Null, row};

pub fn add(pen: &mut Pen, world: &World, title: &Title) {
    add_facts(pen, title);
    add_ratings(pen, title);
    add_keywords(pen, world, title);
}

fn add_facts(pen: &mut Pen, title: &Title) {
    let fact = |pen: &mut Pen, kind: &str, info: &str, note: Option<&str>| {
        pen.add(
            Table::MovieInfo,
            row![title.id, id_of(INFO_TYPES, kind), info, note],
        );
    };
    let recorded = if title.kind == "episode" { 0.3 } else { 0.8 } + title.fame;
    let home = &COUNTRIES[title.country];
    let minutes =
        (pen.random.between(20, 60) + if title.kind == "movie" { 60 } else { 0 }).to_string();
    let colour = if title.year < pen.random.between(1940, 1970) {
        "Black and White"
    } else {
        "Color"
    };
    for (kind, info) in [
        ("genres", title.genre.name),
        ("countries", home.name),
        ("languages", home.language),
        ("runtimes", &minutes),
        ("color info", colour),
    ] {
        if pen.random.chance(recorded) {
            fact(pen, kind, info, None);
        }
    }
    let second_genre = &GENRES[pen.random.weighted(GENRES.iter().map(|genre| genre.weight))];
    if second_genre.name != title.genre.name && pen.random.chance(title.fame) {
        fact(pen, "genres", second_genre.name, None);
    }
    let partner = pen.country();
    if partner != title.country && pen.random.chance(0.6 * title.fame) {
        fact(pen, "countries", COUNTRIES[partner].name, None);
    }
    for index in 0..1 + pen.random.about(6.0 * title.fame) {
        let country = if index == 0 {
            home
        } else {
            &COUNTRIES[pen.country()]
        };
        let year = title.year + i64::from(index > 0 && pen.random.chance(0.3));
        let date = format!(
            "{}:{} {} {year}",
            country.name,
            pen.random.between(1, 28),
            pen.word(MONTHS, 1)
        );
        let note = match year >= 1997 && pen.random.chance(0.08) {
            true => Some("(internet)"),
            false => pen
                .random
                .chance(0.15)
                .then(|| pen.word("(premiere)|(limited)|(DVD premiere)|(festival)", 2)),
        };
        fact(pen, "release dates", &date, note);
    }
    if title.kind != "episode" && pen.random.chance(0.1 + title.fame) {
        let thousands = 1 + (title.fame * title.fame * pen.random.unit() * 900.0) as u32;
        fact(pen, "budget", &format!("${thousands},000"), None);
    }
    for _ in 0..pen.random.about(5.0 * title.fame) {
        let (kind, info) = match pen.random.between(0, 2) {
            0 => ("locations", pen.word(PLACES, 2).to_owned()),
            1 => (
                "certificates",
                format!(
                    "{}:{}",
                    COUNTRIES[pen.country()].name,
                    pen.word("12|16|18|U|PG", 1)
                ),
            ),
            _ => (
                "taglines",
                format!(
                    "Beware the {} {}.",
                    pen.word(ADJECTIVES, 1),
                    pen.word(title.genre.nouns, 1)
                ),
            ),
        };
        fact(pen, kind, &info, None);
    }
}

fn add_ratings(pen: &mut Pen, title: &Title) {
    if !pen.random.chance(0.1 + 2.0 * title.fame) {
        return;
    }
    let rating = (title.rating + pen.random.unit() - 0.5).clamp(1.0, 9.9);
    let votes = 5 + (title.fame * title.fame * title.fame * pen.random.unit() * 200_000.0) as u32;
    let mut scores = vec![
        ("rating", format!("{rating:.1}")),
        ("votes", votes.to_string()),
    ];
    if title.kind == "movie" && title.fame > 0.6 {
        if rating > 8.5 {
            scores.push(("top 250 rank", pen.random.between(1, 250).to_string()));
        } else if rating < 2.5 {
            scores.push(("bottom 10 rank", pen.random.between(1, 10).to_string()));
        }
    }
    for (kind, score) in scores {
        pen.add(
            Table::MovieInfoIdx,
            row![title.id, id_of(INFO_TYPES, kind), &score, Null],
        );
    }
}

fn add_keywords(pen: &mut Pen, world: &World, title: &Title) {
    let earned = [
        ("character-name-in-title", title.named_after_character),
        ("murder-in-title", title.name.contains("Murder")),
        ("sequel", title.part > 1),
        ("second-part", title.part == 2),
        (
            "sequel-to-cult-film",
            title.part > 1 && title.genre.name == "Horror",
        ),
    ];
    let mut words = Vec::new();
    if pen.random.chance(0.2 + 3.0 * title.fame) {
        words.extend(
            earned
                .iter()
                .filter(|(_, earned)| *earned)
                .map(|(word, _)| *word),
        );
    }
    words.extend(
        title
            .franchise
            .iter()
            .flat_map(|franchise| franchise.keywords.split('|')),
    );
    for _ in 0..pen.random.about(0.2 + 5.0 * title.fame) {
        let list = if pen.random.chance(0.8) {
            title.genre.keywords
        } else {
            COMMON_KEYWORDS
        };
        words.push(pen.word(list, 2));
    }
    let mut ids: Vec<_> = words
        .iter()
        .map(|word| world.id(Named::Keyword, word))
        .collect();
    for _ in 0..pen.random.about(9.0 * title.fame * title.fame) {
        ids.push(pen.random.popular(&world.rare_keywords, 2));
    }
    ids.sort_unstable();
    ids.dedup();
    for keyword in ids {
        pen.add(Table::MovieKeyword, row![title.id, keyword]);
    }
}
