-- m1: German sequels (4 tables)
SELECT count(*) AS sequels, min(t.production_year) AS first_year
FROM title t, movie_keyword mk, keyword k, movie_info mi
WHERE t.id = mk.movie_id AND mk.keyword_id = k.id AND t.id = mi.movie_id
  AND k.keyword = 'sequel'
  AND mi.info = 'Germany';

-- m2: Japanese studios make animation (5 tables)
SELECT cn.name, count(*) AS titles
FROM company_name cn, movie_companies mc, title t, movie_info mi, info_type it
WHERE cn.id = mc.company_id AND mc.movie_id = t.id AND t.id = mi.movie_id AND mi.info_type_id = it.id
  AND cn.country_code = '[jp]'
  AND it.info = 'genres' AND mi.info = 'Animation'
GROUP BY cn.name
ORDER BY titles DESC, cn.name
LIMIT 10;

-- m3: Gore goes with horror (6 tables)
SELECT kt.kind, count(*) AS titles
FROM keyword k, movie_keyword mk, title t, kind_type kt, movie_info mi, info_type it
WHERE k.id = mk.keyword_id AND mk.movie_id = t.id AND t.kind_id = kt.id
  AND t.id = mi.movie_id AND mi.info_type_id = it.id
  AND k.keyword = 'gore'
  AND it.info = 'genres' AND mi.info = 'Horror'
GROUP BY kt.kind
ORDER BY titles DESC, kt.kind;

-- m4: Directors of the best-ranked films (6 tables)
SELECT n.name, count(*) AS films
FROM name n, cast_info ci, role_type rt, title t, movie_info_idx score, info_type it
WHERE n.id = ci.person_id AND ci.role_id = rt.id AND ci.movie_id = t.id
  AND t.id = score.movie_id AND score.info_type_id = it.id
  AND rt.role = 'director'
  AND it.info = 'top 250 rank'
  AND t.production_year >= 1990
GROUP BY n.name
ORDER BY films DESC, n.name
LIMIT 10;

-- m5: Sequels that let a good film down (8 tables)
SELECT original.title, r1.info AS rating, sequel.title AS sequel, r2.info AS sequel_rating
FROM title original, title sequel, movie_link ml, link_type lt,
     movie_info_idx r1, info_type it1, movie_info_idx r2, info_type it2
WHERE ml.movie_id = original.id AND ml.linked_movie_id = sequel.id AND ml.link_type_id = lt.id
  AND r1.movie_id = original.id AND r1.info_type_id = it1.id
  AND r2.movie_id = sequel.id AND r2.info_type_id = it2.id
  AND lt.link = 'followed by'
  AND it1.info = 'rating' AND it2.info = 'rating'
  AND r1.info >= '8.0' AND r2.info < '6.5'
ORDER BY sequel_rating, sequel.id
LIMIT 10;

-- m6: Directors who act in their own films, a cycle (7 tables)
SELECT count(*) AS credits, min(n.name) AS first_name
FROM name n, cast_info directs, role_type r1, cast_info acts, role_type r2, title t, kind_type kt
WHERE directs.person_id = n.id AND acts.person_id = n.id
  AND directs.movie_id = t.id AND acts.movie_id = t.id
  AND directs.role_id = r1.id AND acts.role_id = r2.id AND t.kind_id = kt.id
  AND r1.role = 'director' AND r2.role IN ('actor', 'actress')
  AND kt.kind = 'movie';

-- m7: Swedish actresses in American productions (9 tables)
SELECT count(*) AS credits, min(t.title) AS first_title
FROM name n, person_info pi, info_type it, cast_info ci, role_type rt, title t,
     movie_companies mc, company_type ct, company_name cn
WHERE n.id = pi.person_id AND pi.info_type_id = it.id
  AND n.id = ci.person_id AND ci.role_id = rt.id AND ci.movie_id = t.id
  AND t.id = mc.movie_id AND mc.company_type_id = ct.id AND mc.company_id = cn.id
  AND n.name LIKE '%sson, %' AND it.info = 'birth date' AND rt.role = 'actress'
  AND ct.kind = 'production companies' AND cn.country_code = '[us]';

-- m8: Well-rated crime on television (10 tables)
SELECT series.title, count(*) AS episodes
FROM title series, title episode, kind_type kt, movie_info genre, info_type it1,
     movie_info_idx score, info_type it2, movie_companies mc, company_type ct, company_name cn
WHERE episode.episode_of_id = series.id AND series.kind_id = kt.id
  AND genre.movie_id = series.id AND genre.info_type_id = it1.id
  AND score.movie_id = episode.id AND score.info_type_id = it2.id
  AND mc.movie_id = series.id AND mc.company_type_id = ct.id AND mc.company_id = cn.id
  AND kt.kind = 'tv series' AND it1.info = 'genres' AND genre.info IN ('Crime', 'Thriller')
  AND it2.info = 'rating' AND score.info >= '7.0'
  AND ct.kind = 'production companies' AND cn.country_code IN ('[us]', '[gb]')
GROUP BY series.title
ORDER BY episodes DESC, series.title
LIMIT 10;

-- m9: The voices of computer animation (11 tables)
SELECT count(*) AS credits, min(n.name) AS first_voice, min(chn.name) AS first_character
FROM title t, movie_keyword mk, keyword k, cast_info ci, name n, aka_name an, char_name chn, role_type rt,
     movie_companies mc, company_name cn, company_type ct
WHERE t.id = mk.movie_id AND mk.keyword_id = k.id
  AND t.id = ci.movie_id AND ci.person_id = n.id AND an.person_id = n.id
  AND ci.person_role_id = chn.id AND ci.role_id = rt.id
  AND t.id = mc.movie_id AND mc.company_id = cn.id AND mc.company_type_id = ct.id
  AND k.keyword = 'computer-animation' AND ci.note LIKE '(voice%' AND rt.role = 'actress'
  AND ct.kind = 'production companies' AND cn.country_code = '[us]';

-- m10: Fame multiplies every join (12 tables)
SELECT count(*) AS combinations
FROM title t, complete_cast cc, comp_cast_type status, movie_keyword mk, keyword k, movie_info mi, info_type it,
     movie_companies mc, company_type ct, cast_info ci, role_type rt, aka_title alias
WHERE t.id = cc.movie_id AND cc.status_id = status.id
  AND t.id = mk.movie_id AND mk.keyword_id = k.id
  AND t.id = mi.movie_id AND mi.info_type_id = it.id
  AND t.id = mc.movie_id AND mc.company_type_id = ct.id
  AND t.id = ci.movie_id AND ci.role_id = rt.id AND t.id = alias.movie_id
  AND status.kind = 'complete+verified' AND k.keyword IN ('revenge', 'police')
  AND it.info = 'release dates' AND ct.kind = 'distributors' AND rt.role = 'writer';

-- m11: Actors who return for the sequel (14 tables)
SELECT count(*) AS comebacks, min(n.name) AS first_actor
FROM title t1, title t2, movie_link ml, link_type lt, cast_info c1, cast_info c2, role_type rt, name n,
     kind_type kt, movie_companies mc, company_name cn, company_type ct, movie_info_idx score, info_type it
WHERE ml.movie_id = t1.id AND ml.linked_movie_id = t2.id AND ml.link_type_id = lt.id
  AND c1.movie_id = t1.id AND c2.movie_id = t2.id AND c1.person_id = n.id AND c2.person_id = n.id
  AND c1.role_id = rt.id AND t1.kind_id = kt.id
  AND mc.movie_id = t1.id AND mc.company_id = cn.id AND mc.company_type_id = ct.id
  AND score.movie_id = t2.id AND score.info_type_id = it.id
  AND lt.link = 'followed by' AND rt.role = 'actor' AND kt.kind = 'movie'
  AND ct.kind = 'production companies' AND cn.country_code <> '[us]' AND it.info = 'votes';

-- m12: The stars of superhero films (17 tables)
SELECT count(*) AS credits, min(n.name) AS first_star, max(score.info) AS best_rating
FROM title t, kind_type kt, movie_keyword mk, keyword k, cast_info ci, role_type rt, name n, char_name chn,
     person_info pi, info_type it1, movie_info_idx score, info_type it2, movie_companies mc, company_name cn,
     company_type ct, complete_cast cc, comp_cast_type subject
WHERE t.kind_id = kt.id AND t.id = mk.movie_id AND mk.keyword_id = k.id
  AND t.id = ci.movie_id AND ci.role_id = rt.id AND ci.person_id = n.id AND ci.person_role_id = chn.id
  AND n.id = pi.person_id AND pi.info_type_id = it1.id
  AND t.id = score.movie_id AND score.info_type_id = it2.id
  AND t.id = mc.movie_id AND mc.company_id = cn.id AND mc.company_type_id = ct.id
  AND t.id = cc.movie_id AND cc.subject_id = subject.id
  AND kt.kind = 'movie' AND k.keyword = 'superhero' AND rt.role = 'actor' AND ci.nr_order <= 3
  AND it1.info = 'height' AND it2.info = 'rating'
  AND ct.kind = 'production companies' AND cn.country_code = '[us]' AND subject.kind = 'cast';
