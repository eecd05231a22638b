SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET transaction_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA other;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE other.notes (
    id integer NOT NULL
);
CREATE TABLE public.bare (
    email character varying(80),
    id integer CONSTRAINT people_id_not_null NOT NULL,
    "Nick" text,
    code text COLLATE pg_catalog."C",
    born date,
    tags text[],
    height integer,
    is_active boolean
);
CREATE TABLE public.bookings (
    room integer,
    during tsrange
);
CREATE TABLE public.copies (
    own integer,
    email character varying(80),
    id integer CONSTRAINT people_id_not_null NOT NULL,
    "Nick" text,
    code text COLLATE pg_catalog."C",
    born date,
    tags text[],
    height integer,
    is_active boolean
);
CREATE TABLE public.events (
    id bigint NOT NULL,
    day date NOT NULL,
    kind text
)
PARTITION BY RANGE (day);
CREATE TABLE public.events_a (
    id bigint CONSTRAINT events_id_not_null NOT NULL,
    day date CONSTRAINT events_day_not_null NOT NULL,
    kind text
);
CREATE TABLE public.events_b (
    id bigint CONSTRAINT events_id_not_null NOT NULL,
    day date CONSTRAINT events_day_not_null NOT NULL,
    kind text
)
PARTITION BY LIST (id);
CREATE TABLE public.events_c (
    kind text,
    day date NOT NULL,
    id bigint NOT NULL
);
CREATE TABLE public.events_of_the_second_year_with_a_name_that_is_far_too_long_1 (
    id bigint CONSTRAINT events_id_not_null NOT NULL,
    day date CONSTRAINT events_day_not_null NOT NULL,
    kind text
);
CREATE TABLE public.events_of_the_second_year_with_a_name_that_is_far_too_long_2 (
    id bigint CONSTRAINT events_id_not_null NOT NULL,
    day date CONSTRAINT events_day_not_null NOT NULL,
    kind text
);
CREATE TABLE public.logs (
    at date,
    line text
)
PARTITION BY RANGE (at);
CREATE TABLE public.logs_a (
    at date,
    line text
);
CREATE TABLE public.notes (
    id integer CONSTRAINT notes_id_not_null1 NOT NULL
);
CREATE TABLE public.old_notes (
    id integer CONSTRAINT notes_id_not_null NOT NULL,
    bee integer,
    c integer,
    d text
);
CREATE TABLE public.people (
    email character varying(80),
    id integer NOT NULL,
    "Nick" text,
    code text COLLATE pg_catalog."C",
    born date,
    tags text[],
    height integer,
    is_active boolean
);
ALTER TABLE ONLY public.events ATTACH PARTITION public.events_a FOR VALUES FROM ('2020-01-01') TO ('2021-01-01');
ALTER TABLE ONLY public.events ATTACH PARTITION public.events_b FOR VALUES FROM ('2021-01-01') TO ('2022-01-01');
ALTER TABLE ONLY public.events_b ATTACH PARTITION public.events_of_the_second_year_with_a_name_that_is_far_too_long_1 FOR VALUES IN ('1');
ALTER TABLE ONLY public.events_b ATTACH PARTITION public.events_of_the_second_year_with_a_name_that_is_far_too_long_2 DEFAULT;
ALTER TABLE ONLY public.logs ATTACH PARTITION public.logs_a DEFAULT;
ALTER TABLE ONLY other.notes
    ADD CONSTRAINT notes_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.bookings
    ADD CONSTRAINT bookings_during_excl EXCLUDE USING gist (during WITH &&) WHERE ((room > 0));
ALTER TABLE ONLY public.copies
    ADD CONSTRAINT "copies_Nick_born_height_key" UNIQUE ("Nick", born) INCLUDE (height) WITH (fillfactor='70');
ALTER TABLE ONLY public.copies
    ADD CONSTRAINT copies_email_key UNIQUE (email);
ALTER TABLE ONLY public.copies
    ADD CONSTRAINT copies_own_key UNIQUE (own);
ALTER TABLE ONLY public.copies
    ADD CONSTRAINT copies_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (id, day);
ALTER TABLE ONLY public.events_a
    ADD CONSTRAINT events_a_pkey PRIMARY KEY (id, day);
ALTER TABLE ONLY public.events_b
    ADD CONSTRAINT events_b_pkey PRIMARY KEY (id, day);
ALTER TABLE ONLY public.events_c
    ADD CONSTRAINT events_c_pkey PRIMARY KEY (id, day);
ALTER TABLE ONLY public.events_of_the_second_year_with_a_name_that_is_far_too_long_2
    ADD CONSTRAINT events_of_the_second_year_with_a_name_that_is_far_too_lon_pkey1 PRIMARY KEY (id, day);
ALTER TABLE ONLY public.events_of_the_second_year_with_a_name_that_is_far_too_long_1
    ADD CONSTRAINT events_of_the_second_year_with_a_name_that_is_far_too_long_pkey PRIMARY KEY (id, day);
ALTER TABLE ONLY public.old_notes
    ADD CONSTRAINT notes_b_d_key UNIQUE (bee, d);
ALTER TABLE ONLY public.old_notes
    ADD CONSTRAINT notes_once UNIQUE (d);
ALTER TABLE ONLY public.old_notes
    ADD CONSTRAINT notes_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.notes
    ADD CONSTRAINT notes_pkey1 PRIMARY KEY (id);
ALTER TABLE ONLY public.people
    ADD CONSTRAINT one_nick UNIQUE ("Nick", born) INCLUDE (height) WITH (fillfactor='70');
ALTER TABLE ONLY public.people
    ADD CONSTRAINT people_email_key UNIQUE (email);
ALTER TABLE ONLY public.people
    ADD CONSTRAINT people_pkey PRIMARY KEY (id);
CREATE UNIQUE INDEX "By Nick" ON public.people USING btree ("Nick" text_pattern_ops) NULLS NOT DISTINCT;
CREATE INDEX events_kind_idx ON ONLY public.events USING btree (kind);
CREATE INDEX adopted ON public.events_a USING btree (kind);
CREATE INDEX bytewise ON public.people USING btree ("Nick" COLLATE "C", code, email COLLATE "C");
CREATE INDEX "copies_Nick_code_email_idx" ON public.copies USING btree ("Nick" COLLATE "C", code, email COLLATE "C");
CREATE UNIQUE INDEX "copies_Nick_idx" ON public.copies USING btree ("Nick" text_pattern_ops) NULLS NOT DISTINCT;
CREATE INDEX copies_born_height_idx ON public.copies USING btree (born NULLS FIRST, height DESC NULLS LAST);
CREATE INDEX copies_born_idx ON public.copies USING btree (born);
CREATE INDEX copies_born_idx1 ON public.copies USING btree (born DESC);
CREATE INDEX copies_born_idx2 ON public.copies USING brin (born) WITH (pages_per_range='4');
CREATE UNIQUE INDEX copies_code_idx ON public.copies USING btree (code) WHERE (((email)::text = ANY ((ARRAY['a'::character varying, 'b'::character varying])::text[])) AND ("Nick" ~~ 'x%'::text));
CREATE INDEX copies_email_idx ON public.copies USING hash (email);
CREATE INDEX "copies_height_born_Nick_idx" ON public.copies USING btree (height) INCLUDE (born, "Nick") WITH (fillfactor='50');
CREATE INDEX copies_height_born_idx ON public.copies USING btree (((height)::text), born);
CREATE INDEX copies_height_idx ON public.copies USING btree (height) WITH (deduplicate_items=off) WHERE is_active;
CREATE INDEX copies_lower_idx ON public.copies USING btree (lower((email)::text));
CREATE INDEX copies_lower_lower1_expr_expr1_idx ON public.copies USING btree (lower((email)::text), lower("Nick") DESC, ((height + 1)), ((height * 2)));
CREATE INDEX copies_tags_idx ON public.copies USING gin (tags);
CREATE INDEX copies_upper_idx ON public.copies USING btree (upper(code) text_pattern_ops DESC);
CREATE INDEX entire ON ONLY public.logs USING btree (at);
CREATE INDEX events_lower_idx ON ONLY public.events USING btree (lower(kind)) WHERE (id > 5);
CREATE INDEX events_a_lower_idx ON public.events_a USING btree (lower(kind)) WHERE (id > 5);
CREATE INDEX events_b_kind_idx ON ONLY public.events_b USING btree (kind);
CREATE INDEX events_b_lower_idx ON ONLY public.events_b USING btree (lower(kind)) WHERE (id > 5);
CREATE INDEX events_c_day_idx ON public.events_c USING btree (day);
CREATE INDEX events_c_kind_idx ON public.events_c USING btree (kind);
CREATE INDEX events_c_lower_idx ON public.events_c USING btree (lower(kind)) WHERE (id > 5);
CREATE INDEX events_of_the_second_year_with_a_name_that_is_far_to_lower_idx1 ON public.events_of_the_second_year_with_a_name_that_is_far_too_long_2 USING btree (lower(kind)) WHERE (id > 5);
CREATE INDEX events_of_the_second_year_with_a_name_that_is_far_too__kind_idx ON public.events_of_the_second_year_with_a_name_that_is_far_too_long_1 USING btree (kind);
CREATE INDEX events_of_the_second_year_with_a_name_that_is_far_too_kind_idx1 ON public.events_of_the_second_year_with_a_name_that_is_far_too_long_2 USING btree (kind);
CREATE INDEX events_of_the_second_year_with_a_name_that_is_far_too_lower_idx ON public.events_of_the_second_year_with_a_name_that_is_far_too_long_1 USING btree (lower(kind)) WHERE (id > 5);
CREATE INDEX folded ON public.people USING btree (upper(code) text_pattern_ops DESC);
CREATE UNIQUE INDEX notes_c_idx1 ON public.old_notes USING btree (c);
CREATE INDEX notes_expr_d_idx ON public.old_notes USING btree (((c + bee)), d);
CREATE INDEX pairs ON public.old_notes USING btree (bee, c);
CREATE INDEX part ON public.logs_a USING btree (at);
CREATE INDEX people_born_height_idx ON public.people USING btree (born NULLS FIRST, height DESC NULLS LAST);
CREATE INDEX people_born_idx ON public.people USING btree (born);
CREATE INDEX people_born_idx1 ON public.people USING btree (born DESC);
CREATE INDEX people_born_idx2 ON public.people USING brin (born) WITH (pages_per_range='4');
CREATE UNIQUE INDEX people_code_idx ON public.people USING btree (code) WHERE (((email)::text = ANY ((ARRAY['a'::character varying, 'b'::character varying])::text[])) AND ("Nick" ~~ 'x%'::text));
CREATE INDEX people_email_idx ON public.people USING hash (email);
CREATE INDEX "people_height_born_Nick_idx" ON public.people USING btree (height) INCLUDE (born, "Nick") WITH (fillfactor='50');
CREATE INDEX people_height_born_idx ON public.people USING btree (((height)::text), born);
CREATE INDEX people_height_idx ON public.people USING btree (height) WITH (deduplicate_items=off) WHERE is_active;
CREATE INDEX people_lower_idx ON public.people USING btree (lower((email)::text));
CREATE INDEX people_lower_lower1_expr_expr1_idx ON public.people USING btree (lower((email)::text), lower("Nick") DESC, ((height + 1)), ((height * 2)));
CREATE INDEX people_tags_idx ON public.people USING gin (tags);
ALTER INDEX public.events_kind_idx ATTACH PARTITION public.adopted;
ALTER INDEX public.events_lower_idx ATTACH PARTITION public.events_a_lower_idx;
ALTER INDEX public.events_pkey ATTACH PARTITION public.events_a_pkey;
ALTER INDEX public.events_kind_idx ATTACH PARTITION public.events_b_kind_idx;
ALTER INDEX public.events_lower_idx ATTACH PARTITION public.events_b_lower_idx;
ALTER INDEX public.events_pkey ATTACH PARTITION public.events_b_pkey;
ALTER INDEX public.events_b_lower_idx ATTACH PARTITION public.events_of_the_second_year_with_a_name_that_is_far_to_lower_idx1;
ALTER INDEX public.events_b_kind_idx ATTACH PARTITION public.events_of_the_second_year_with_a_name_that_is_far_too__kind_idx;
ALTER INDEX public.events_b_kind_idx ATTACH PARTITION public.events_of_the_second_year_with_a_name_that_is_far_too_kind_idx1;
ALTER INDEX public.events_b_pkey ATTACH PARTITION public.events_of_the_second_year_with_a_name_that_is_far_too_lon_pkey1;
ALTER INDEX public.events_b_pkey ATTACH PARTITION public.events_of_the_second_year_with_a_name_that_is_far_too_long_pkey;
ALTER INDEX public.events_b_lower_idx ATTACH PARTITION public.events_of_the_second_year_with_a_name_that_is_far_too_lower_idx;
ALTER INDEX public.entire ATTACH PARTITION public.part;
