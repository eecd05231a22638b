// The words that the editor colours and completes. PostgreSQL's own list would take `id`, `name` and `year` for keywords.

import { PostgreSQL, SQLDialect } from "@codemirror/lang-sql";

const QUERIES = `all and any as asc avg between by case cast coalesce count cross cube desc distinct else end escape
  except exists extract fetch filter first following from full group grouping having ilike in inner intersect interval
  is join last lateral left like limit materialized max min natural not nullif nulls offset on only or order outer over
  partition preceding recursive right rollup rows select sets some substring sum then unbounded union using values when
  where window with`;

const DEFINITIONS = `add alter cascade check collate column constraint copy create default drop foreign if index insert
  into key primary references rename replace set table temporary to unique view`;

const TYPES = `bigint boolean char character date decimal double float int integer numeric precision real serial
  smallint text time timestamp varchar varying`;

const words = (text: string) => text.split(/\s+/).join(" ");

export const dialect = SQLDialect.define({
  ...PostgreSQL.spec,
  keywords: words(`${QUERIES} ${DEFINITIONS}`),
  types: words(TYPES),
});
