//! Who made a title: its cast, crew and companies.

use super::titles::Title;
use super::vocabulary::*;
use super::world::{Named, World};
use super::{Table, Writer, id_of};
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

const CAST_NOTES: Words = "(uncredited)|(archive footage)|(voice)|(credit only)";
const DUBBED_NOTES: Words = "(voice: English version)|(voice)|(voice: Japanese version)";

pub fn add(out: &mut Writer, world: &World, title: &Title) {
    add_cast(out, world, title);
    for (role, usual, women, notes) in CREW {
        let role = id_of(ROLES, role);
        for _ in 0..out.random.about(usual * (0.2 + title.fame)) {
            let woman = out.random.chance(women);
            let person = world.hire(out, title.country, woman, title.fame);
            let note = Some(out.word(notes, 1)).filter(|note| !note.is_empty());
            let cameo = world.maybe_character(out, 0.01, 4);
            out.add(
                Table::CastInfo,
                row![person, title.id, cameo, note, Null, role],
            );
        }
    }
    for (subject, probability) in [("cast", title.fame), ("crew", 0.5 * title.fame)] {
        if out.random.chance(probability) {
            let verified = title.fame * title.fame;
            let status = out.random.either(verified, "complete+verified", "complete");
            let [subject, status] = [subject, status].map(|word| id_of(CAST_TYPES, word));
            out.add(Table::CompleteCast, row![title.id, subject, status]);
        }
    }
    add_companies(out, world, title);
}

fn add_cast(out: &mut Writer, world: &World, title: &Title) {
    let voiced = title.genre.name == "Animation" || title.kind == "video game";
    let stars = title.franchise.map_or(&[][..], |franchise| franchise.stars);
    let role = |woman| id_of(ROLES, if woman { "actress" } else { "actor" });
    for (order, &(name, woman, character)) in (1i64..).zip(stars) {
        let person = world.id(Named::Star, name);
        let character = world.id(Named::Character, character);
        let note = if voiced { Some("(voice)") } else { None };
        let cells = row![person, title.id, character, note, order, role(woman)];
        out.add(Table::CastInfo, cells);
    }
    let size = out.random.about(2.0 + 14.0 * title.fame) + (14.0 * title.fame * title.fame) as u32;
    for order in (stars.len() as i64 + 1..).take(size as usize) {
        let is_romance = title.genre.name == "Romance";
        let woman = out.random.chance(if is_romance { 0.55 } else { 0.38 });
        let person = world.hire(out, title.country, woman, title.fame);
        let character = world.maybe_character(out, 0.7 + title.fame, 3);
        let note = match (voiced, title.country) {
            (true, JAPAN) => Some(out.word(DUBBED_NOTES, 2)),
            (true, _) => Some(out.random.either(0.9, "(voice)", "(voice) (uncredited)")),
            _ => out.maybe_word(0.15, CAST_NOTES, 3),
        };
        let order = out.random.maybe(0.5 + title.fame, order);
        let cells = row![person, title.id, character, note, order, role(woman)];
        out.add(Table::CastInfo, cells);
    }
}

fn add_companies(out: &mut Writer, world: &World, title: &Title) {
    let credit = |out: &mut Writer, company: i64, kind: &str, note: Option<&str>| {
        let kind = id_of(COMPANY_TYPES, kind);
        out.add(Table::MovieCompanies, row![title.id, company, kind, note]);
    };
    if out.random.chance(0.3 + 2.0 * title.fame) {
        let note = out.maybe_word(0.15, "(presents)|(as Metro-Goldwyn-Mayer Pictures)", 3);
        credit(out, title.studio, "production companies", note);
    }
    for _ in 0..out.random.about(title.fame) {
        let country = out.country_near(title.country, 0.6);
        let partner = world.company(out, country, title.fame);
        let note = out.word("(co-production)|(in association with)|(support)", 2);
        credit(out, partner, "production companies", Some(note));
    }
    // The first distributor serves the home market; famous titles travel.
    for index in
        0..out.random.about(0.3 + 2.0 * title.fame) + (3.0 * title.fame * title.fame) as u32
    {
        let (country, year) = match index {
            0 => (title.country, title.year),
            _ => (out.country(), title.year + out.random.between(0, 3)),
        };
        let medium = match (title.kind, year) {
            ("tv series" | "tv movie" | "tv mini series" | "episode", _) => "TV",
            (_, ..1980) => "theatrical",
            (_, ..1999) => out.word("theatrical|VHS|TV", 1),
            (_, ..2007) => out.word("theatrical|DVD|TV", 1),
            _ => out.word("theatrical|DVD|Blu-ray", 1),
        };
        let market = out.random.either(0.1, "worldwide", COUNTRIES[country].name);
        let company = world.company(out, country, title.fame);
        let kind = out
            .random
            .either(0.04, "production companies", "distributors");
        let note = format!("({year}) ({market}) ({medium})");
        credit(out, company, kind, Some(&note));
    }
    // A large studio sells its own back catalogue on disc.
    if title.studio <= MAJORS.len() as i64 && out.random.chance(title.fame) {
        let (year, market) = (title.year.max(2007), COUNTRIES[title.country].name);
        let note = format!("({year}) ({market}) (Blu-ray)");
        credit(out, title.studio, "distributors", Some(&note));
    }
    if title.year >= 2005 && out.random.chance(0.03) {
        let note = format!("({}) (worldwide) (video)", title.year);
        let company = world.id(Named::Company, "YouTube");
        credit(out, company, "distributors", Some(&note));
    }
}
