//! What is recorded about a title: facts, ratings and keywords.

use super::titles::Title;
use super::vocabulary::*;
use super::world::{Named, World};
use super::{Table, Writer, id_of};
use crate::dataset::rows::{Cell::Null, row};

pub fn add(out: &mut Writer, world: &World, title: &Title) {
    add_facts(out, title);
    add_ratings(out, title);
    add_keywords(out, world, title);
}

fn add_facts(out: &mut Writer, title: &Title) {
    let fact = |out: &mut Writer, kind: &str, info: &str, note: Option<&str>| {
        let kind = id_of(INFO_TYPES, kind);
        out.add(Table::MovieInfo, row![title.id, kind, info, note]);
    };
    let recorded = if title.kind == "episode" { 0.3 } else { 0.8 } + title.fame;
    let home = &COUNTRIES[title.country];
    let minutes =
        (out.random.between(20, 60) + if title.kind == "movie" { 60 } else { 0 }).to_string();
    let colour = if title.year < out.random.between(1940, 1970) {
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
        if out.random.chance(recorded) {
            fact(out, kind, info, None);
        }
    }
    let second_genre = &GENRES[out.random.weighted(GENRES.iter().map(|genre| genre.weight))];
    if second_genre.name != title.genre.name && out.random.chance(title.fame) {
        fact(out, "genres", second_genre.name, None);
    }
    let partner = out.country();
    if partner != title.country && out.random.chance(0.6 * title.fame) {
        fact(out, "countries", COUNTRIES[partner].name, None);
    }
    for index in 0..1 + out.random.about(6.0 * title.fame) {
        let country = match index {
            0 => home,
            _ => &COUNTRIES[out.country()],
        };
        let year = title.year + i64::from(index > 0 && out.random.chance(0.3));
        let (day, month) = (out.random.between(1, 28), out.word(MONTHS, 1));
        let date = format!("{}:{day} {month} {year}", country.name);
        let note = if year >= 1997 && out.random.chance(0.08) {
            Some("(internet)")
        } else {
            out.maybe_word(0.15, "(premiere)|(limited)|(DVD premiere)|(festival)", 2)
        };
        fact(out, "release dates", &date, note);
    }
    if title.kind != "episode" && out.random.chance(0.1 + title.fame) {
        let thousands = 1 + (title.fame * title.fame * out.random.unit() * 900.0) as u32;
        fact(out, "budget", &format!("${thousands},000"), None);
    }
    for _ in 0..out.random.about(5.0 * title.fame) {
        let (kind, info) = match out.random.between(0, 2) {
            0 => ("locations", out.word(PLACES, 2).to_owned()),
            1 => {
                let (country, age) = (COUNTRIES[out.country()].name, out.word("12|16|18|U|PG", 1));
                ("certificates", format!("{country}:{age}"))
            }
            _ => {
                let (adjective, noun) = (out.word(ADJECTIVES, 1), out.word(title.genre.nouns, 1));
                ("taglines", format!("Beware the {adjective} {noun}."))
            }
        };
        fact(out, kind, &info, None);
    }
}

fn add_ratings(out: &mut Writer, title: &Title) {
    if !out.random.chance(0.1 + 2.0 * title.fame) {
        return;
    }
    let rating = (title.rating + out.random.unit() - 0.5).clamp(1.0, 9.9);
    let votes = 5 + (title.fame * title.fame * title.fame * out.random.unit() * 200_000.0) as u32;
    let mut scores = vec![
        ("rating", format!("{rating:.1}")),
        ("votes", votes.to_string()),
    ];
    if title.kind == "movie" && title.fame > 0.6 {
        if rating > 8.5 {
            scores.push(("top 250 rank", out.random.between(1, 250).to_string()));
        } else if rating < 2.5 {
            scores.push(("bottom 10 rank", out.random.between(1, 10).to_string()));
        }
    }
    for (kind, score) in scores {
        let kind = id_of(INFO_TYPES, kind);
        out.add(Table::MovieInfoIdx, row![title.id, kind, &score, Null]);
    }
}

fn add_keywords(out: &mut Writer, world: &World, title: &Title) {
    let is_horror = title.genre.name == "Horror";
    let earned = [
        ("character-name-in-title", title.named_after_character),
        ("murder-in-title", title.name.contains("Murder")),
        ("sequel", title.part > 1),
        ("second-part", title.part == 2),
        ("sequel-to-cult-film", title.part > 1 && is_horror),
    ];
    let mut words = Vec::new();
    if out.random.chance(0.2 + 3.0 * title.fame) {
        let earned = earned.into_iter().filter(|&(_, is_earned)| is_earned);
        words.extend(earned.map(|(word, _)| word));
    }
    if let Some(franchise) = title.franchise {
        words.extend(franchise.keywords.split('|'));
    }
    for _ in 0..out.random.about(0.2 + 5.0 * title.fame) {
        let list = out
            .random
            .either(0.8, title.genre.keywords, COMMON_KEYWORDS);
        words.push(out.word(list, 2));
    }
    let id = |word| world.id(Named::Keyword, word);
    let mut ids: Vec<_> = words.into_iter().map(id).collect();
    for _ in 0..out.random.about(9.0 * title.fame * title.fame) {
        ids.push(out.random.popular(&world.rare_keywords, 2));
    }
    ids.sort_unstable();
    ids.dedup();
    for keyword in ids {
        out.add(Table::MovieKeyword, row![title.id, keyword]);
    }
}
