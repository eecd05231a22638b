CREATE TABLE comp_cast_type (id INTEGER PRIMARY KEY, kind TEXT NOT NULL);
CREATE TABLE company_type (id INTEGER PRIMARY KEY, kind TEXT NOT NULL);
CREATE TABLE info_type (id INTEGER PRIMARY KEY, info TEXT NOT NULL);
CREATE TABLE kind_type (id INTEGER PRIMARY KEY, kind TEXT NOT NULL);
CREATE TABLE link_type (id INTEGER PRIMARY KEY, link TEXT NOT NULL);
CREATE TABLE role_type (id INTEGER PRIMARY KEY, role TEXT NOT NULL);
CREATE TABLE keyword (id INTEGER PRIMARY KEY, keyword TEXT NOT NULL, phonetic_code TEXT);
CREATE TABLE company_name (
  id INTEGER PRIMARY KEY, name TEXT NOT NULL, country_code TEXT, imdb_id INTEGER,
  name_pcode_nf TEXT, name_pcode_sf TEXT, md5sum TEXT
);
CREATE TABLE char_name (
  id INTEGER PRIMARY KEY, name TEXT NOT NULL, imdb_index TEXT, imdb_id INTEGER,
  name_pcode_nf TEXT, surname_pcode TEXT, md5sum TEXT
);
CREATE TABLE name (
  id INTEGER PRIMARY KEY, name TEXT NOT NULL, imdb_index TEXT, imdb_id INTEGER, gender TEXT,
  name_pcode_cf TEXT, name_pcode_nf TEXT, surname_pcode TEXT, md5sum TEXT
);
CREATE TABLE aka_name (
  id INTEGER PRIMARY KEY, person_id INTEGER NOT NULL REFERENCES name (id), name TEXT NOT NULL,
  imdb_index TEXT, name_pcode_cf TEXT, name_pcode_nf TEXT, surname_pcode TEXT, md5sum TEXT
);
CREATE TABLE person_info (
  id INTEGER PRIMARY KEY, person_id INTEGER NOT NULL REFERENCES name (id),
  info_type_id INTEGER NOT NULL REFERENCES info_type (id), info TEXT NOT NULL, note TEXT
);
CREATE TABLE title (
  id INTEGER PRIMARY KEY, title TEXT NOT NULL, imdb_index TEXT,
  kind_id INTEGER NOT NULL REFERENCES kind_type (id), production_year INTEGER, imdb_id INTEGER,
  phonetic_code TEXT, episode_of_id INTEGER, season_nr INTEGER, episode_nr INTEGER, series_years TEXT, md5sum TEXT
);
CREATE TABLE aka_title (
  id INTEGER PRIMARY KEY, movie_id INTEGER NOT NULL REFERENCES title (id), title TEXT NOT NULL, imdb_index TEXT,
  kind_id INTEGER NOT NULL REFERENCES kind_type (id), production_year INTEGER, phonetic_code TEXT,
  episode_of_id INTEGER, season_nr INTEGER, episode_nr INTEGER, note TEXT, md5sum TEXT
);
CREATE TABLE cast_info (
  id INTEGER PRIMARY KEY, person_id INTEGER NOT NULL REFERENCES name (id),
  movie_id INTEGER NOT NULL REFERENCES title (id), person_role_id INTEGER REFERENCES char_name (id),
  note TEXT, nr_order INTEGER, role_id INTEGER NOT NULL REFERENCES role_type (id)
);
CREATE TABLE complete_cast (
  id INTEGER PRIMARY KEY, movie_id INTEGER REFERENCES title (id),
  subject_id INTEGER NOT NULL REFERENCES comp_cast_type (id), status_id INTEGER NOT NULL REFERENCES comp_cast_type (id)
);
CREATE TABLE movie_companies (
  id INTEGER PRIMARY KEY, movie_id INTEGER NOT NULL REFERENCES title (id),
  company_id INTEGER NOT NULL REFERENCES company_name (id),
  company_type_id INTEGER NOT NULL REFERENCES company_type (id), note TEXT
);
CREATE TABLE movie_info (
  id INTEGER PRIMARY KEY, movie_id INTEGER NOT NULL REFERENCES title (id),
  info_type_id INTEGER NOT NULL REFERENCES info_type (id), info TEXT NOT NULL, note TEXT
);
CREATE TABLE movie_info_idx (
  id INTEGER PRIMARY KEY, movie_id INTEGER NOT NULL REFERENCES title (id),
  info_type_id INTEGER NOT NULL REFERENCES info_type (id), info TEXT NOT NULL, note TEXT
);
CREATE TABLE movie_keyword (
  id INTEGER PRIMARY KEY, movie_id INTEGER NOT NULL REFERENCES title (id),
  keyword_id INTEGER NOT NULL REFERENCES keyword (id)
);
CREATE TABLE movie_link (
  id INTEGER PRIMARY KEY, movie_id INTEGER NOT NULL REFERENCES title (id),
  linked_movie_id INTEGER NOT NULL REFERENCES title (id), link_type_id INTEGER NOT NULL REFERENCES link_type (id)
);
