//! Who made a title: its cast, crew and companies.

use super::titles::Title;
use super::vocabulary::*;
use super::world::{Named, World};
use super::{Pen, Table, id_of};
use crate::dataset::rows::{Cell::Null, row};

/// A role, how many hold it on a famous title, the share of women, and its notes.
const CREW: [(&str, f64, f64, Words); 9] = [
    ("director", 1.2, 0.12, "||||(co-director)"),
    (
        "writer",
        3.0,
        0.25,
        "(written by)|(writer)||(story)|(screenplay)|(novel)|(head writer)|(story editor)",
    ),
    (
        "producer",
        4.0,
        0.3,
        "(producer)|(executive producer)|(associate producer)|(co-producer)",
    ),
    ("cinematographer", 1.0, 0.08, "||(director of photography)"),
    ("composer", 1.0, 0.1, "|||(theme music)"),
    ("editor", 1.2, 0.3, ""),
    ("costume designer", 0.8, 0.85, ""),
    ("production designer", 0.7, 0.35, ""),
    (
        "miscellaneous crew",
        5.0,
        0.45,
        "(production assistant)|(script supervisor)|(researcher)|(choreographer)",
    ),
];

pub fn add(pen: &mut Pen, world: &World, title: &Title) {
    add_cast(pen, world, title);
    for (role, usual, women, notes) in CREW {
        let role = id_of(ROLES, role);
        for _ in 0..pen.random.about(usual * (0.2 + title.fame)) {
            let woman = pen.random.chance(women);
            let person = world.hire(pen, title.country, woman, title.fame);
            let note = Some(pen.word(notes, 1)).filter(|note| !note.is_empty());
            let cameo = pen
                .random
                .chance(0.01)
                .then(|| pen.random.popular(&world.characters, 4));
            pen.add(
                Table::CastInfo,
                row![person, title.id, cameo, note, Null, role],
            );
        }
    }
    for (subject, probability) in [("cast", title.fame), ("crew", 0.5 * title.fame)] {
        if pen.random.chance(probability) {
            let status = if pen.random.chance(title.fame * title.fame) {
                "complete+verified"
            } else {
                "complete"
            };
            pen.add(
                Table::CompleteCast,
                row![
                    title.id,
                    id_of(CAST_TYPES, subject),
                    id_of(CAST_TYPES, status)
                ],
            );
        }
    }
    add_companies(pen, world, title);
}

fn add_cast(pen: &mut Pen, world: &World, title: &Title) {
    let voiced = title.genre.name == "Animation" || title.kind == "video game";
    let stars = title.franchise.map_or(&[][..], |franchise| franchise.stars);
    let role = |woman| id_of(ROLES, if woman { "actress" } else { "actor" });
    for (order, &(name, woman, character)) in (1i64..).zip(stars) {
        let (person, character) = (
            world.id(Named::Star, name),
            world.id(Named::Character, character),
        );
        pen.add(
            Table::CastInfo,
            row![
                person,
                title.id,
                character,
                voiced.then_some("(voice)"),
                order,
                role(woman)
            ],
        );
    }
    let size = pen.random.about(2.0 + 14.0 * title.fame) + (14.0 * title.fame * title.fame) as u32;
    for order in (stars.len() as i64 + 1..).take(size as usize) {
        let woman = pen.random.chance(if title.genre.name == "Romance" {
            0.55
        } else {
            0.38
        });
        let person = world.hire(pen, title.country, woman, title.fame);
        let character = pen
            .random
            .chance(0.7 + title.fame)
            .then(|| pen.random.popular(&world.characters, 3));
        let note = match (voiced, title.country) {
            (true, JAPAN) => Some(pen.word(
                "(voice: English version)|(voice)|(voice: Japanese version)",
                2,
            )),
            (true, _) => Some(if pen.random.chance(0.9) {
                "(voice)"
            } else {
                "(voice) (uncredited)"
            }),
            _ => pen
                .random
                .chance(0.15)
                .then(|| pen.word("(uncredited)|(archive footage)|(voice)|(credit only)", 3)),
        };
        let order = pen.random.chance(0.5 + title.fame).then_some(order);
        pen.add(
            Table::CastInfo,
            row![person, title.id, character, note, order, role(woman)],
        );
    }
}

fn add_companies(pen: &mut Pen, world: &World, title: &Title) {
    let credit = |pen: &mut Pen, company: i64, kind: &str, note: Option<&str>| {
        pen.add(
            Table::MovieCompanies,
            row![title.id, company, id_of(COMPANY_TYPES, kind), note],
        );
    };
    if pen.random.chance(0.3 + 2.0 * title.fame) {
        let note = pen
            .random
            .chance(0.15)
            .then(|| pen.word("(presents)|(as Metro-Goldwyn-Mayer Pictures)", 3));
        credit(pen, title.studio, "production companies", note);
    }
    for _ in 0..pen.random.about(title.fame) {
        let country = if pen.random.chance(0.6) {
            title.country
        } else {
            pen.country()
        };
        let partner = world.company(pen, country, title.fame);
        let note = pen.word("(co-production)|(in association with)|(support)", 2);
        credit(pen, partner, "production companies", Some(note));
    }
    // The first distributor serves the home market; famous titles travel.
    for index in
        0..pen.random.about(0.3 + 2.0 * title.fame) + (3.0 * title.fame * title.fame) as u32
    {
        let country = if index == 0 {
            title.country
        } else {
            pen.country()
        };
        let year = title.year
            + if index == 0 {
                0
            } else {
                pen.random.between(0, 3)
            };
        let medium = match (title.kind, year) {
            ("tv series" | "tv movie" | "tv mini series" | "episode", _) => "TV",
            (_, ..1980) => "theatrical",
            (_, ..1999) => pen.word("theatrical|VHS|TV", 1),
            (_, ..2007) => pen.word("theatrical|DVD|TV", 1),
            _ => pen.word("theatrical|DVD|Blu-ray", 1),
        };
        let market = if pen.random.chance(0.1) {
            "worldwide"
        } else {
            COUNTRIES[country].name
        };
        let company = world.company(pen, country, title.fame);
        let kind = if pen.random.chance(0.04) {
            "production companies"
        } else {
            "distributors"
        };
        credit(
            pen,
            company,
            kind,
            Some(&format!("({year}) ({market}) ({medium})")),
        );
    }
    // A large studio sells its own back catalogue on disc.
    if title.studio <= MAJORS.len() as i64 && pen.random.chance(title.fame) {
        let note = format!(
            "({}) ({}) (Blu-ray)",
            title.year.max(2007),
            COUNTRIES[title.country].name
        );
        credit(pen, title.studio, "distributors", Some(&note));
    }
    if title.year >= 2005 && pen.random.chance(0.03) {
        let note = format!("({}) (worldwide) (video)", title.year);
        credit(
            pen,
            world.id(Named::Company, "YouTube"),
            "distributors",
            Some(&note),
        );
    }
}
