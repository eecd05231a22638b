\restrict abc123
SET client_encoding = 'UTF8';
SELECT pg_catalog.set_config('search_path', '', false);
CREATE DOMAIN public.amount AS numeric(6,2)
	CONSTRAINT amount_check CHECK ((VALUE >= (0)::numeric));
CREATE FUNCTION public.touch() RETURNS trigger LANGUAGE plpgsql AS $_$
BEGIN INSERT INTO log VALUES (';'); RETURN NEW; END $_$;
CREATE TABLE public.article (
    id integer NOT NULL,
    author_id integer,
    price public.amount,
    doubled numeric(8,2) GENERATED ALWAYS AS ((price * (2)::numeric)) STORED,
    tags text[] DEFAULT '{}'::text[] NOT NULL
)
PARTITION BY RANGE (id);
CREATE TABLE public.article_old (
    id integer NOT NULL,
    author_id integer,
    price public.amount,
    doubled numeric(8,2) GENERATED ALWAYS AS ((price * (2)::numeric)) STORED,
    tags text[] DEFAULT '{}'::text[] NOT NULL
);
CREATE TABLE public.author (id integer NOT NULL, name character varying(40) COLLATE pg_catalog."C", born date);
ALTER TABLE public.author OWNER TO postgres;
CREATE SEQUENCE public.author_id_seq AS integer START WITH 1;
ALTER TABLE ONLY public.author ALTER COLUMN id SET DEFAULT nextval('public.author_id_seq'::regclass);
CREATE MATERIALIZED VIEW public.written AS
 SELECT author_id, count(*) AS count FROM public.article GROUP BY author_id
  WITH NO DATA;
ALTER TABLE ONLY public.article ATTACH PARTITION public.article_old FOR VALUES FROM (0) TO (100);
COPY public.article_old (id, author_id, price, tags) FROM stdin;
7	1	1.50	{a,b}
8	1	\N	{}
\.
COPY public.author (id, name, born) FROM stdin;
1	O'Brien; \\ é	1911-10-05
2	two\nlines	\N
\.
SELECT pg_catalog.setval('public.author_id_seq', 2, true);
ALTER TABLE ONLY public.author ADD CONSTRAINT author_pkey PRIMARY KEY (id);
CREATE UNIQUE INDEX one_priced ON public.article_old USING btree (author_id) WHERE (price > 0);
CREATE INDEX by_name ON public.author USING btree (lower((name)::text));
ALTER TABLE public.article ADD CONSTRAINT by_author FOREIGN KEY (author_id) REFERENCES public.author(id) ON DELETE SET NULL;
REFRESH MATERIALIZED VIEW public.written;
GRANT ALL ON TABLE public.author TO reader;
\unrestrict abc123
