//! What the film world is made of. In every list the commoner entries come first.

/// A list of words or phrases, separated by `|`.
pub type Words = &'static str;

pub const CAST_TYPES: Words = "cast|crew|complete|complete+verified";
pub const COMPANY_TYPES: Words =
    "distributors|production companies|special effects companies|miscellaneous companies";
pub const KINDS: Words = "movie|tv series|tv movie|video movie|tv mini series|video game|episode";
pub const LINKS: Words = "follows|followed by|remake of|remade as|references|referenced in|spoofs|spoofed in|\
    features|featured in|spin off from|spin off|version of|similar to|edited into|edited from|\
    alternate language version of|unknown link";
pub const ROLES: Words = "actor|actress|producer|writer|cinematographer|composer|costume designer|director|editor|\
    miscellaneous crew|production designer|guest";
pub const INFO_TYPES: Words = "runtimes|color info|genres|languages|certificates|sound mix|tech info|countries|\
    taglines|keywords|alternate versions|crazy credits|goofs|soundtrack|quotes|release dates|trivia|locations|\
    mini biography|birth notes|birth date|height|death date|spouse|other works|birth name|salary history|nick names|\
    books|interviews|plot|votes distribution|votes|rating|production dates|copyright holder|filming dates|budget|\
    weekend gross|gross|opening weekend|rentals|admissions|studios|top 250 rank|bottom 10 rank";

pub const MONTHS: Words =
    "January|February|March|April|May|June|July|August|September|October|November|December";

pub struct Country {
    pub code: &'static str,
    pub name: &'static str,
    pub language: &'static str,
    /// Its share of titles, people and companies.
    pub weight: u32,
    /// The position in `NAMES` of the names that its people bear.
    pub names: usize,
}

const fn country(
    code: &'static str,
    name: &'static str,
    language: &'static str,
    weight: u32,
    names: usize,
) -> Country {
    Country {
        code,
        name,
        language,
        weight,
        names,
    }
}

pub const USA: usize = 0;
pub const JAPAN: usize = 3;
pub const COUNTRIES: [Country; 16] = [
    country("[us]", "USA", "English", 400, 0),
    country("[gb]", "UK", "English", 90, 0),
    country("[de]", "Germany", "German", 95, 1),
    country("[jp]", "Japan", "Japanese", 60, 2),
    country("[fr]", "France", "French", 65, 3),
    country("[ca]", "Canada", "English", 40, 0),
    country("[it]", "Italy", "Italian", 35, 3),
    country("[es]", "Spain", "Spanish", 35, 3),
    country("[se]", "Sweden", "Swedish", 35, 1),
    country("[nl]", "Netherlands", "Dutch", 35, 1),
    country("[ru]", "Russia", "Russian", 25, 4),
    country("[dk]", "Denmark", "Danish", 20, 1),
    country("[no]", "Norway", "Norwegian", 15, 1),
    country("[pl]", "Poland", "Polish", 15, 4),
    country("[bg]", "Bulgaria", "Bulgarian", 10, 4),
    country("[sm]", "San Marino", "Italian", 1, 3),
];

/// Men's names, women's names and surnames.
pub const NAMES: [[Words; 3]; 5] = [
    [
        "John|Michael|David|Robert|James|Tim|Paul|Mark|Peter|Chris|Daniel|Andrew|Brian|Timothy|Frank|Bert|Owen|Ian",
        "Anna|Mary|Sarah|Angela|Jennifer|Laura|Anne|Lisa|Emily|Angelica|Barbara|Kate|Susan|Julie|Grace|Zoe|Beth",
        "Smith|Brown|Davis|Johnson|Anderson|Baker|Clark|Miller|Dawson|Evans|Wilson|Foster|Taylor|Allen|Moore|Carter|\
         Young|Green|Harris|Doyle|King|Lewis|Nelson|Parker|Reed|Bell|Scott|Turner|Walker|Downey|Quinn|Zane|Xavier",
    ],
    [
        "Hans|Lars|Jan|Erik|Klaus|Anders|Stefan|Bertil|Nils|Wolfgang|Tim|Sven|Dirk",
        "Anna|Ingrid|Eva|Karin|Annika|Birgit|Angelika|Greta|Marit|Astrid|Sanne|Heike",
        "Andersson|Berg|Schmidt|Becker|Dahl|Fischer|Hansen|Jansen|Larsen|Meyer|de Vries|Nilsson|Bertram|Olsen|\
         Richter|Eriksson|Wagner|Lindgren|Zimmermann|Koch|Visser",
    ],
    [
        "Hiroshi|Takeshi|Kenji|Akira|Yoshio|Daisuke|Satoshi|Yuji|Makoto|Shin",
        "Yoko|Yuki|Keiko|Akiko|Yoshiko|Megumi|Yumi|Naoko|Haruka|Aya",
        "Sato|Suzuki|Tanaka|Yoshida|Watanabe|Ito|Yamamoto|Nakamura|Kobayashi|Ando|Endo|Fujita|Yokoyama|Mori|Doi",
    ],
    [
        "Jean|Antonio|Pierre|Carlos|Marco|Luis|Alain|Paolo|Bertrand|Xavier|Diego",
        "Marie|Ana|Sophie|Carmen|Angela|Isabelle|Giulia|Anne|Lucia|Claire|Elena",
        "Martin|Garcia|Rossi|Bernard|Dubois|Fernandez|Bianchi|Lopez|Moreau|Conti|Bertolini|Alonso|Laurent|Romano|\
         Diaz|Petit|Zanetti|Ximenez",
    ],
    [
        "Aleksandr|Ivan|Andrzej|Sergei|Dmitri|Piotr|Georgi|Timur|Boris|Yuri",
        "Anna|Olga|Natalia|Irina|Anastasia|Ewa|Maria|Yordanka|Tatiana|Daria",
        "Ivanov|Petrov|Kowalski|Dimitrov|Sokolov|Nowak|Borisov|Volkov|Antonov|Zielinski|Fedorov|Georgiev|Orlov",
    ],
];

pub struct Genre {
    pub name: &'static str,
    pub weight: u32,
    /// What the genre adds to a rating.
    pub esteem: f64,
    pub nouns: Words,
    pub keywords: Words,
}

const fn genre(
    name: &'static str,
    weight: u32,
    esteem: f64,
    nouns: Words,
    keywords: Words,
) -> Genre {
    Genre {
        name,
        weight,
        esteem,
        nouns,
        keywords,
    }
}

#[rustfmt::skip]
pub const GENRES: [Genre; 13] = [
    genre("Drama", 240, 0.5, "Life|Heart|Money|Promise|Champion|House|Winter|Letter|River",
        "based-on-novel|death|hospital|marriage|alienation|loner|dignity|grief|poverty"),
    genre("Comedy", 170, -0.2, "Party|Money|Wedding|Loser|Movie|Holiday|Neighbour|Boss",
        "friendship|nerd|slapstick|parody|wedding|tv-special|misunderstanding|10,000-mile-club"),
    genre("Documentary", 90, 0.9, "Story|World|Planet|Journey|Champion|Voice|Century",
        "interview|archive-footage|politics|nature|tv-special|dignity|biography"),
    genre("Action", 90, -0.4, "Force|Strike|Mission|Money|Champion|Target|Fist",
        "violence|fight|hero|martial-arts|revenge|hand-to-hand-combat|explosion|superhero|based-on-comic"),
    genre("Thriller", 70, -0.2, "Murder|Secret|Witness|Money|Shadow|Stranger|Trap",
        "murder|death|violence|revenge|blood|suspense|kidnapping|hospital"),
    genre("Horror", 70, -1.0, "Vampire|Night|Blood|Curse|Ghost|Grave|Zombie",
        "blood|murder|gore|death|violence|female-nudity|vampire|monster|claw"),
    genre("Crime", 65, 0.2, "Murder|Money|Case|Heist|Inspector|Gang|Alibi",
        "murder|police|violence|investigation|blood|robbery|revenge|prison"),
    genre("Romance", 55, 0.1, "Love|Kiss|Summer|Heart|Bride|Dance", "love|kiss|marriage|based-on-novel|jealousy|loner"),
    genre("Animation", 60, 0.4, "Dragon|Adventure|Kingdom|Robot|Panda|Princess",
        "anthropomorphism|hero|computer-animation|magic|martial-arts|computer-animated-movie|based-on-comic"),
    genre("Family", 40, 0.0, "Christmas|Dog|Adventure|Garden|Wish", "friendship|christmas|dog|magic|tv-special|school"),
    genre("Sci-Fi", 35, -0.3, "Planet|Machine|Star|Future|Invasion|Signal",
        "alien|robot|laser|superhero|fight|future|marvel-comics|web|magnet"),
    genre("War", 20, 0.5, "Battle|Soldier|Front|Bridge|Siege", "battle|soldier|death|violence|hero|blood"),
    genre("Western", 15, 0.0, "Rider|Gun|Canyon|Sheriff|Trail", "horse|revenge|shootout|murder|outlaw|loner"),
];

pub const COMMON_KEYWORDS: Words =
    "independent-film|family-relationships|flashback|new-york-city|friendship|party";
/// Keywords that a title earns by its name or its place in a series.
pub const EARNED_KEYWORDS: Words =
    "character-name-in-title|murder-in-title|sequel|second-part|sequel-to-cult-film";

pub const ADJECTIVES: Words = "Last|Dark|Little|Lost|Great|Black|Red|Wild|Silent|Golden|Broken|Final|Hidden|Cold|\
    Perfect|Lonely|Second|Endless|Secret|Sweet|Burning|Northern|Crooked|Distant";
pub const PLACES: Words = "Paris|New York|London|Berlin|Tokyo|the City|the Valley|the North|the Desert|Rome|\
    the Island|the Harbour|the Forest|Stockholm|the Mountains|the Dark";
pub const CHARACTERS: Words = "Himself|Herself|Narrator|Policeman|Doctor|Woman|Old Man|Nurse|Host|Mother|Reporter|\
    Waitress|Detective|Salesman|Queen|King|Teacher|Soldier|Bartender|Sherlock Holmes|Batman|Spider-Man|Superman";
pub const COMPANY_SUFFIXES: Words =
    "Film|Productions|Pictures|Films|Entertainment|Media|Television|Studios|Video";

/// The large companies and their countries, each the leader of its market in this order.
pub const MAJORS: [(&str, usize); 15] = [
    ("Warner Bros.", 0),
    ("Universal Pictures", 0),
    ("Paramount Pictures", 0),
    ("Twentieth Century Fox", 0),
    ("Metro-Goldwyn-Mayer", 0),
    ("20th Century Fox Home Entertainment", 0),
    ("Lionsgate", 0),
    ("DreamWorks Animation", 0),
    ("Marvel Studios", 0),
    ("YouTube", 0),
    ("British Broadcasting Corporation", 1),
    ("Constantin Film", 2),
    ("Toei Animation", 3),
    ("Gaumont", 4),
    ("Svensk Filmindustri", 8),
];

pub const BIOGRAPHERS: Words = "Anonymous|Volker Boehm|Studio biography|Official site|Agency";

/// A well-known series. It fixes the titles, the studio and the stars; the model draws the rest
/// as it does for any other work.
pub struct Franchise {
    pub kind: &'static str,
    pub genre: &'static str,
    pub studio: &'static str,
    pub rating: f64,
    pub titles: &'static [(&'static str, i64)],
    /// Name, whether a woman, and character.
    pub stars: &'static [(&'static str, bool, &'static str)],
    pub keywords: Words,
}

#[rustfmt::skip]
pub const FRANCHISES: [Franchise; 8] = [
    Franchise {
        kind: "movie", genre: "Action", studio: "Marvel Studios", rating: 7.8,
        titles: &[("Iron Man", 2008), ("Iron Man 2", 2010), ("The Avengers", 2012), ("Iron Man 3", 2013),
            ("Avengers: Age of Ultron", 2015)],
        stars: &[("Downey Jr., Robert", false, "Tony Stark"), ("Paltrow, Gwyneth", true, "Pepper Potts")],
        keywords: "marvel-cinematic-universe|superhero|marvel-comics|based-on-comic",
    },
    Franchise {
        kind: "movie", genre: "Animation", studio: "DreamWorks Animation", rating: 7.2,
        titles: &[("Shrek", 2001), ("Shrek 2", 2004), ("Shrek the Third", 2007), ("Shrek Forever After", 2010)],
        stars: &[("Myers, Mike", false, "Shrek"), ("Andrews, Julie", true, "Queen")],
        keywords: "computer-animation|ogre",
    },
    Franchise {
        kind: "movie", genre: "Animation", studio: "DreamWorks Animation", rating: 7.4,
        titles: &[("Kung Fu Panda", 2008), ("Kung Fu Panda 2", 2011), ("Kung Fu Panda 3", 2016)],
        stars: &[("Black, Jack", false, "Po"), ("Jolie, Angelina", true, "Tigress")],
        keywords: "computer-animation|martial-arts",
    },
    Franchise {
        kind: "movie", genre: "Horror", studio: "Lionsgate", rating: 6.4,
        titles: &[("Saw", 2004), ("Saw II", 2005), ("Saw III", 2006), ("Saw IV", 2007), ("Saw V", 2008)],
        stars: &[("Bell, Tobin", false, "Jigsaw")],
        keywords: "gore|trap",
    },
    Franchise {
        kind: "movie", genre: "Horror", studio: "Warner Bros.", rating: 5.0,
        titles: &[("Jason Goes to Hell", 1993), ("Jason X", 2001), ("Freddy vs. Jason", 2003)],
        stars: &[],
        keywords: "slasher",
    },
    Franchise {
        kind: "movie", genre: "Horror", studio: "YouTube", rating: 1.8,
        titles: &[("Birdemic: Shock and Terror", 2010), ("Birdemic 2: The Resurrection", 2013)],
        stars: &[],
        keywords: "bird",
    },
    Franchise {
        kind: "video movie", genre: "Animation", studio: "Toei Animation", rating: 7.2,
        titles: &[("One Piece: The Movie", 2000), ("One Piece: Dead End Adventure", 2003),
            ("One Piece: Karakuri Castle", 2006), ("One Piece: Episode of Alabasta", 2007)],
        stars: &[],
        keywords: "anime|pirate",
    },
    Franchise {
        kind: "video game", genre: "Animation", studio: "Toei Animation", rating: 8.0,
        titles: &[("Dragon Ball Z: Budokai", 2002), ("Dragon Ball Z: Budokai Tenkaichi 2", 2006),
            ("Dragon Ball Z: Budokai Tenkaichi 3", 2007)],
        stars: &[],
        keywords: "anime|martial-arts",
    },
];
