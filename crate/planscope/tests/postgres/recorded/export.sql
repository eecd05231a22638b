--
-- PostgreSQL database dump
--

\restrict GGSaJIDAnIOElWvIMVLijD4lSGlQwEKQ2MBbaq3IxoBpgzrZGGO0b9ycMgwd5lf

-- Dumped from database version 18.6
-- Dumped by pg_dump version 18.6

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

SET default_tablespace = '';

--
-- Name: visits; Type: TABLE; Schema: public; Owner: postgres
--

CREATE TABLE public.visits (
    day integer,
    town integer
)
PARTITION BY RANGE (day);


ALTER TABLE public.visits OWNER TO postgres;

SET default_table_access_method = heap;

--
-- Name: early; Type: TABLE; Schema: public; Owner: postgres
--

CREATE TABLE public.early (
    day integer,
    town integer
);


ALTER TABLE public.early OWNER TO postgres;

--
-- Name: late; Type: TABLE; Schema: public; Owner: postgres
--

CREATE TABLE public.late (
    day integer,
    town integer
);


ALTER TABLE public.late OWNER TO postgres;

--
-- Name: towns; Type: TABLE; Schema: public; Owner: postgres
--

CREATE TABLE public.towns (
    id integer NOT NULL,
    land text,
    town text,
    size integer
);


ALTER TABLE public.towns OWNER TO postgres;

--
-- Name: early; Type: TABLE ATTACH; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.visits ATTACH PARTITION public.early FOR VALUES FROM (0) TO (10);


--
-- Name: late; Type: TABLE ATTACH; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.visits ATTACH PARTITION public.late DEFAULT;


--
-- Statistics for Name: early; Type: STATISTICS DATA; Schema: public; Owner: -
--

SELECT * FROM pg_catalog.pg_restore_relation_stats(
	'version', '180006'::integer,
	'schemaname', 'public',
	'relname', 'early',
	'relpages', '5'::integer,
	'reltuples', '1000'::real,
	'relallvisible', '5'::integer,
	'relallfrozen', '0'::integer
);
SELECT * FROM pg_catalog.pg_restore_attribute_stats(
	'version', '180006'::integer,
	'schemaname', 'public',
	'relname', 'early',
	'attname', 'day',
	'inherited', 'f'::boolean,
	'null_frac', '0'::real,
	'avg_width', '4'::integer,
	'n_distinct', '10'::real,
	'most_common_vals', '{0,1,2,3,4,5,6,7,8,9}'::text,
	'most_common_freqs', '{0.1,0.1,0.1,0.1,0.1,0.1,0.1,0.1,0.1,0.1}'::real[],
	'correlation', '1'::real
);
SELECT * FROM pg_catalog.pg_restore_attribute_stats(
	'version', '180006'::integer,
	'schemaname', 'public',
	'relname', 'early',
	'attname', 'town',
	'inherited', 'f'::boolean,
	'null_frac', '0'::real,
	'avg_width', '4'::integer,
	'n_distinct', '7'::real,
	'most_common_vals', '{0,1,2,3,4,5,6}'::text,
	'most_common_freqs', '{0.143,0.143,0.143,0.143,0.143,0.143,0.142}'::real[],
	'correlation', '0.14714715'::real
);


--
-- Statistics for Name: late; Type: STATISTICS DATA; Schema: public; Owner: -
--

SELECT * FROM pg_catalog.pg_restore_relation_stats(
	'version', '180006'::integer,
	'schemaname', 'public',
	'relname', 'late',
	'relpages', '9'::integer,
	'reltuples', '2000'::real,
	'relallvisible', '9'::integer,
	'relallfrozen', '0'::integer
);
SELECT * FROM pg_catalog.pg_restore_attribute_stats(
	'version', '180006'::integer,
	'schemaname', 'public',
	'relname', 'late',
	'attname', 'day',
	'inherited', 'f'::boolean,
	'null_frac', '0'::real,
	'avg_width', '4'::integer,
	'n_distinct', '20'::real,
	'most_common_vals', '{10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29}'::text,
	'most_common_freqs', '{0.05,0.05,0.05,0.05,0.05,0.05,0.05,0.05,0.05,0.05,0.05,0.05,0.05,0.05,0.05,0.05,0.05,0.05,0.05,0.05}'::real[],
	'correlation', '1'::real
);
SELECT * FROM pg_catalog.pg_restore_attribute_stats(
	'version', '180006'::integer,
	'schemaname', 'public',
	'relname', 'late',
	'attname', 'town',
	'inherited', 'f'::boolean,
	'null_frac', '0'::real,
	'avg_width', '4'::integer,
	'n_distinct', '7'::real,
	'most_common_vals', '{0,1,2,3,6,4,5}'::text,
	'most_common_freqs', '{0.143,0.143,0.143,0.143,0.143,0.1425,0.1425}'::real[],
	'correlation', '0.14242835'::real
);


--
-- Statistics for Name: towns; Type: STATISTICS DATA; Schema: public; Owner: -
--

SELECT * FROM pg_catalog.pg_restore_relation_stats(
	'version', '180006'::integer,
	'schemaname', 'public',
	'relname', 'towns',
	'relpages', '13'::integer,
	'reltuples', '2000'::real,
	'relallvisible', '12'::integer,
	'relallfrozen', '0'::integer
);
SELECT * FROM pg_catalog.pg_restore_attribute_stats(
	'version', '180006'::integer,
	'schemaname', 'public',
	'relname', 'towns',
	'attname', 'id',
	'inherited', 'f'::boolean,
	'null_frac', '0'::real,
	'avg_width', '4'::integer,
	'n_distinct', '-1'::real,
	'histogram_bounds', '{1,20,40,60,80,100,120,140,160,180,200,220,240,260,280,300,320,340,360,380,400,420,440,460,480,500,520,540,560,580,600,620,640,660,680,700,720,740,760,780,800,820,840,860,880,900,920,940,960,980,1000,1020,1040,1060,1080,1100,1120,1140,1160,1180,1200,1220,1240,1260,1280,1300,1320,1340,1360,1380,1400,1420,1440,1460,1480,1500,1520,1540,1560,1580,1600,1620,1640,1660,1680,1700,1720,1740,1760,1780,1800,1820,1840,1860,1880,1900,1920,1940,1960,1980,2000}'::text,
	'correlation', '1'::real
);
SELECT * FROM pg_catalog.pg_restore_attribute_stats(
	'version', '180006'::integer,
	'schemaname', 'public',
	'relname', 'towns',
	'attname', 'land',
	'inherited', 'f'::boolean,
	'null_frac', '0'::real,
	'avg_width', '7'::integer,
	'n_distinct', '4'::real,
	'most_common_vals', '{"land\\0","land\\1","land\\2","land\\3"}'::text,
	'most_common_freqs', '{0.25,0.25,0.25,0.25}'::real[],
	'correlation', '0.24962406'::real
);
SELECT * FROM pg_catalog.pg_restore_attribute_stats(
	'version', '180006'::integer,
	'schemaname', 'public',
	'relname', 'towns',
	'attname', 'size',
	'inherited', 'f'::boolean,
	'null_frac', '0'::real,
	'avg_width', '4'::integer,
	'n_distinct', '5'::real,
	'most_common_vals', '{1,2,3,0}'::text,
	'most_common_freqs', '{0.25,0.25,0.25,0.2495}'::real[],
	'correlation', '1'::real
);
SELECT * FROM pg_catalog.pg_restore_attribute_stats(
	'version', '180006'::integer,
	'schemaname', 'public',
	'relname', 'towns',
	'attname', 'town',
	'inherited', 'f'::boolean,
	'null_frac', '0.02'::real,
	'avg_width', '7'::integer,
	'n_distinct', '8'::real,
	'most_common_vals', '{"Town 1","Town 3","Town 5","Town 7","Town 0","Town 2","Town 4","Town 6"}'::text,
	'most_common_freqs', '{0.125,0.125,0.125,0.125,0.12,0.12,0.12,0.12}'::real[],
	'correlation', '0.12696336'::real
);


--
-- Statistics for Name: visits; Type: STATISTICS DATA; Schema: public; Owner: -
--

SELECT * FROM pg_catalog.pg_restore_relation_stats(
	'version', '180006'::integer,
	'schemaname', 'public',
	'relname', 'visits',
	'relpages', '-1'::integer,
	'reltuples', '3000'::real,
	'relallvisible', '0'::integer,
	'relallfrozen', '0'::integer
);
SELECT * FROM pg_catalog.pg_restore_attribute_stats(
	'version', '180006'::integer,
	'schemaname', 'public',
	'relname', 'visits',
	'attname', 'day',
	'inherited', 't'::boolean,
	'null_frac', '0'::real,
	'avg_width', '4'::integer,
	'n_distinct', '30'::real,
	'most_common_vals', '{0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29}'::text,
	'most_common_freqs', '{0.033333335,0.033333335,0.033333335,0.033333335,0.033333335,0.033333335,0.033333335,0.033333335,0.033333335,0.033333335,0.033333335,0.033333335,0.033333335,0.033333335,0.033333335,0.033333335,0.033333335,0.033333335,0.033333335,0.033333335,0.033333335,0.033333335,0.033333335,0.033333335,0.033333335,0.033333335,0.033333335,0.033333335,0.033333335,0.033333335}'::real[],
	'correlation', '1'::real
);
SELECT * FROM pg_catalog.pg_restore_attribute_stats(
	'version', '180006'::integer,
	'schemaname', 'public',
	'relname', 'visits',
	'attname', 'town',
	'inherited', 't'::boolean,
	'null_frac', '0'::real,
	'avg_width', '4'::integer,
	'n_distinct', '7'::real,
	'most_common_vals', '{0,1,2,3,4,5,6}'::text,
	'most_common_freqs', '{0.143,0.143,0.143,0.143,0.14266667,0.14266667,0.14266667}'::real[],
	'correlation', '0.14342876'::real
);


--
-- Name: by_town; Type: INDEX; Schema: public; Owner: postgres
--

CREATE INDEX by_town ON public.towns USING btree (size, lower(town));


--
-- Name: visits_town_idx; Type: INDEX; Schema: public; Owner: postgres
--

CREATE INDEX visits_town_idx ON ONLY public.visits USING btree (town);


--
-- Name: early_town_idx; Type: INDEX; Schema: public; Owner: postgres
--

CREATE INDEX early_town_idx ON public.early USING btree (town);


--
-- Name: large; Type: INDEX; Schema: public; Owner: postgres
--

CREATE INDEX large ON public.towns USING btree (id) WHERE (size > 1);


--
-- Name: late_town_idx; Type: INDEX; Schema: public; Owner: postgres
--

CREATE INDEX late_town_idx ON public.late USING btree (town);


--
-- Name: towns towns_pkey; Type: CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.towns
    ADD CONSTRAINT towns_pkey PRIMARY KEY (id);


--
-- Name: early_town_idx; Type: INDEX ATTACH; Schema: public; Owner: postgres
--

ALTER INDEX public.visits_town_idx ATTACH PARTITION public.early_town_idx;


--
-- Name: late_town_idx; Type: INDEX ATTACH; Schema: public; Owner: postgres
--

ALTER INDEX public.visits_town_idx ATTACH PARTITION public.late_town_idx;


--
-- Name: places; Type: STATISTICS; Schema: public; Owner: postgres
--

CREATE STATISTICS public.places ON land, town, size FROM public.towns;


ALTER STATISTICS public.places OWNER TO postgres;

--
-- Statistics for Name: by_town; Type: STATISTICS DATA; Schema: public; Owner: -
--

SELECT * FROM pg_catalog.pg_restore_relation_stats(
	'version', '180006'::integer,
	'schemaname', 'public',
	'relname', 'by_town',
	'relpages', '4'::integer,
	'reltuples', '2000'::real,
	'relallvisible', '0'::integer,
	'relallfrozen', '0'::integer
);
SELECT * FROM pg_catalog.pg_restore_attribute_stats(
	'version', '180006'::integer,
	'schemaname', 'public',
	'relname', 'by_town',
	'attnum', '2'::smallint,
	'inherited', 'f'::boolean,
	'null_frac', '0.02'::real,
	'avg_width', '10'::integer,
	'n_distinct', '8'::real,
	'most_common_vals', '{"town 1","town 3","town 5","town 7","town 0","town 2","town 4","town 6"}'::text,
	'most_common_freqs', '{0.125,0.125,0.125,0.125,0.12,0.12,0.12,0.12}'::real[],
	'correlation', '0.12696336'::real
);


--
-- Statistics for Name: early_town_idx; Type: STATISTICS DATA; Schema: public; Owner: -
--

SELECT * FROM pg_catalog.pg_restore_relation_stats(
	'version', '180006'::integer,
	'schemaname', 'public',
	'relname', 'early_town_idx',
	'relpages', '2'::integer,
	'reltuples', '1000'::real,
	'relallvisible', '0'::integer,
	'relallfrozen', '0'::integer
);


--
-- Statistics for Name: large; Type: STATISTICS DATA; Schema: public; Owner: -
--

SELECT * FROM pg_catalog.pg_restore_relation_stats(
	'version', '180006'::integer,
	'schemaname', 'public',
	'relname', 'large',
	'relpages', '5'::integer,
	'reltuples', '1001'::real,
	'relallvisible', '0'::integer,
	'relallfrozen', '0'::integer
);


--
-- Statistics for Name: late_town_idx; Type: STATISTICS DATA; Schema: public; Owner: -
--

SELECT * FROM pg_catalog.pg_restore_relation_stats(
	'version', '180006'::integer,
	'schemaname', 'public',
	'relname', 'late_town_idx',
	'relpages', '4'::integer,
	'reltuples', '2000'::real,
	'relallvisible', '0'::integer,
	'relallfrozen', '0'::integer
);


--
-- Statistics for Name: towns_pkey; Type: STATISTICS DATA; Schema: public; Owner: -
--

SELECT * FROM pg_catalog.pg_restore_relation_stats(
	'version', '180006'::integer,
	'schemaname', 'public',
	'relname', 'towns_pkey',
	'relpages', '8'::integer,
	'reltuples', '2000'::real,
	'relallvisible', '0'::integer,
	'relallfrozen', '0'::integer
);


--
-- Statistics for Name: visits_town_idx; Type: STATISTICS DATA; Schema: public; Owner: -
--

SELECT * FROM pg_catalog.pg_restore_relation_stats(
	'version', '180006'::integer,
	'schemaname', 'public',
	'relname', 'visits_town_idx',
	'relpages', '0'::integer,
	'reltuples', '0'::real,
	'relallvisible', '0'::integer,
	'relallfrozen', '0'::integer
);


--
-- PostgreSQL database dump complete
--

\unrestrict GGSaJIDAnIOElWvIMVLijD4lSGlQwEKQ2MBbaq3IxoBpgzrZGGO0b9ycMgwd5lf

SELECT pg_restore_extended_stats('schemaname', 'public', 'relname', 'towns', 'statistics_name', 'places', 'inherited', 'false', 'n_distinct', '{"3, 4": 10, "3, 5": 17, "4, 5": 37, "3, 4, 5": 41}', 'dependencies', '{"4 => 3": 0.980000, "5 => 3": 0.000500, "5 => 4": 0.000500, "3, 5 => 4": 0.000500, "4, 5 => 3": 0.980500}', 'most_common_vals', E'{{"land\\\\3","Town 7",3},{"land\\\\1","Town 1",0},{"land\\\\1","Town 1",2},{"land\\\\1","Town 5",1},{"land\\\\1","Town 5",3},{"land\\\\3","Town 3",0},{"land\\\\3","Town 3",2},{"land\\\\3","Town 7",1},{"land\\\\1","Town 1",3},{"land\\\\3","Town 7",0},{"land\\\\1","Town 5",2},{"land\\\\3","Town 3",3},{"land\\\\1","Town 5",0},{"land\\\\3","Town 3",1},{"land\\\\1","Town 1",1},{"land\\\\3","Town 7",2},{"land\\\\0","Town 4",3},{"land\\\\2","Town 6",2},{"land\\\\2","Town 6",3},{"land\\\\0","Town 0",0},{"land\\\\0","Town 0",1},{"land\\\\0","Town 0",2},{"land\\\\0","Town 0",3},{"land\\\\0","Town 4",0},{"land\\\\0","Town 4",1},{"land\\\\0","Town 4",2},{"land\\\\2","Town 2",0},{"land\\\\2","Town 2",1},{"land\\\\2","Town 2",2},{"land\\\\2","Town 2",3},{"land\\\\2","Town 6",0},{"land\\\\2","Town 6",1},{"land\\\\2",NULL,1},{"land\\\\0",NULL,3},{"land\\\\0",NULL,2},{"land\\\\0",NULL,1},{"land\\\\2",NULL,2},{"land\\\\2",NULL,3},{"land\\\\2",NULL,0},{"land\\\\0",NULL,0},{"land\\\\0",NULL,4}}', 'most_common_freqs', '{0.0315,0.0315,0.0315,0.0315,0.0315,0.0315,0.0315,0.0315,0.031,0.031,0.031,0.031,0.031,0.031,0.031,0.031,0.03,0.03,0.03,0.03,0.03,0.03,0.03,0.03,0.03,0.03,0.03,0.03,0.03,0.03,0.03,0.03,0.0025,0.0025,0.0025,0.0025,0.0025,0.0025,0.0025,0.002,0.0005}', 'most_common_base_freqs', '{0.0078125,0.007796875,0.0078125,0.0078125,0.0078125,0.007796875,0.0078125,0.0078125,0.0078125,0.007796875,0.0078125,0.0078125,0.007796875,0.0078125,0.0078125,0.0078125,0.0075,0.0075,0.0075,0.0074849999999999995,0.0075,0.0075,0.0075,0.0074849999999999995,0.0075,0.0075,0.0074849999999999995,0.0075,0.0075,0.0075,0.0074849999999999995,0.0075,0.00125,0.00125,0.00125,0.00125,0.00125,0.00125,0.0012475000000000001,0.0012475000000000001,2.5e-06}');
SET jit = 'off';
SET random_page_cost = '1.5';
SET work_mem = '32768';
