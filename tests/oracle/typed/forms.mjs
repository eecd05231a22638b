// Every operator and function that PostgreSQL and Planscope share, by the kind of its result.
//
// `{kind}` is an expression of that kind. `{same}` is one of the result's kind, `{any}` one of a kind that is
// drawn once for the form, and `{other}` one of any kind. The remaining holes are the constants below.

const words = (text) => text.split(" ");
const texts = (list) => list.map((text) => `'${text}'`);

export const CONSTANTS = {
  small: words("0 1 1 2 2 3 5 -1 -2 12 40"),
  op: words("= = <> < <= > >="),
  not: ["", "", "NOT "],
  part: words(
    "millennium century decade year isoyear quarter month week day dow isodow doy hour minute second milliseconds microseconds epoch",
  ),
  period: texts(
    words("millennium century decade year quarter month week day hour minute second milliseconds"),
  ),
  field: words("YEAR MONTH DAY HOUR MINUTE SECOND"),
  like: texts(["a%", "%a", "a", "a_", "% ", "%b%", "_", "%\\%", "A%", "É%", "a  ", "%", "", "a\\"]),
  flags: texts(["g", "i", "gi", ""]),
  replacement: texts(["", "X", "<\\&>", "\\1", "\\2-\\1", "\\\\", "\\0$1"]),
  zone: [...texts(["UTC", "utc", "GMT", "Europe/Berlin"]), "INTERVAL '5:30'", "INTERVAL '-8 hours'"],
  dateFormat: texts([
    ...[
      "YYYY-MM-DD",
      "DD Mon YYYY",
      "FMDay, FMDD FMMonth",
      "HH24:MI:SS.US",
      "hh12:mi am",
      "IYYY-IW-ID",
      "Q DDD D WW",
    ],
    ...['YYYY-MM-DD"T"HH24', "MONTH dy YY", "FMMS FMYYYY", "DDth", "YYYYMMDDTHH24", ""],
  ]),
  numberFormat: texts([
    ...[
      "999",
      "FM990.00",
      "9,999.99",
      "FM9,999,999.99",
      "0000",
      "S999.9",
      "$999.00",
      "FM.99",
      "9.99",
      "990D0%",
    ],
    ...["FM999999999999.099", "FM0999", "9G999", "FMS9990", "999PR", ".9", "FM9.9"],
  ]),
};

/** Each applies to every kind. */
export const GENERIC = [
  "coalesce({same}, {same})",
  "nullif({same}, {same})",
  "greatest({same}, {same})",
  "least({same}, {same}, {same})",
  "CASE WHEN {bool} THEN {same} ELSE {same} END",
  "CASE {any} WHEN {any} THEN {same} END",
];

const ARITHMETIC = words("+ - * / / %").map((operator) => `({number} ${operator} {number})`);

export const FORMS = {
  bool: [
    ...Array(6).fill("({any} {op} {any})"),
    "({any} IS {not}DISTINCT FROM {any})",
    "({any} {not}BETWEEN {any} AND {any})",
    "({any} {not}IN ({any}))",
    "({any} {not}IN ({any}, {any}, {any}))",
    "({any} {op} ANY (ARRAY[{any}, {any}]))",
    "({any} {op} ALL (ARRAY[{any}, {any}]))",
    "({int} = ANY ('{1, 2,NULL}'))",
    "(({any}, {int}) {op} ({any}, {int}))",
    "({other} IS {not}NULL)",
    "({bool} AND {bool})",
    "({bool} OR {bool})",
    "(NOT {bool})",
    "({bool} IS {not}TRUE)",
    "({text} {not}LIKE {like})",
    "({text} {not}ILIKE {like})",
    "({text} LIKE {text} ESCAPE '.')",
    "({text} ~ {regex})",
    "({text} !~* {regex})",
    "regexp_like({text}, {regex})",
    "starts_with({text}, {text})",
    "isfinite({moment})",
  ],
  int: [
    ...words("+ - * / % & | #").map((operator) => `({int} ${operator} {int})`),
    ...[
      "({int} << {small})",
      "({int} >> {small})",
      "(~ {int})",
      "(- {int})",
      "abs({int})",
      "mod({int}, {int})",
    ],
    ...["length({text})", "char_length({text})", "octet_length({text})", "ascii({text})"],
    ...["strpos({text}, {text})", "position({text} IN {text})", "({date} - {date})"],
  ],
  decimal: [
    ...words("+ - * / / %").map((operator) => `({exact} ${operator} {decimal})`),
    ...words("abs sign round trunc floor ceil ceiling sqrt ln log exp").map((name) => `${name}({decimal})`),
    ...["(- {decimal})", "round({exact}, {small})", "trunc({exact}, {small})", "div({exact}, {exact})"],
    ...[
      "power({decimal}, {small})",
      "({decimal} ^ {decimal})",
      "log({exact}, {exact})",
      "mod({decimal}, {exact})",
    ],
    ...Array(3).fill("extract({part} FROM {dated})"),
  ],
  float: [
    ...ARITHMETIC,
    ...words("abs sign round trunc floor ceil sqrt degrees radians").map((name) => `${name}({number})`),
    ...["(- {float})", "(+ {number})", "pi()", "date_part('{part}', {dated})", "({money} / {money})"],
  ],
  money: [
    "({money} + {money})",
    "({money} - {money})",
    "({money} * {number})",
    "({number} * {money})",
    "({money} / {number})",
  ],
  text: [
    ...[
      "({text} || {text})",
      "({text} || {other})",
      "concat({other}, {other})",
      "concat_ws({text}, {other}, {other})",
    ],
    ...words("lower upper initcap reverse md5 trim ltrim rtrim").map((name) => `${name}({text})`),
    ...words("left right repeat lpad rpad substr").map((name) => `${name}({text}, {small})`),
    ...words("btrim ltrim rtrim").map((name) => `${name}({text}, {text})`),
    ...words("replace translate").map((name) => `${name}({text}, {text}, {text})`),
    ...[
      "trim(LEADING {text} FROM {text})",
      "lpad({text}, {small}, {text})",
      "split_part({text}, {text}, {small})",
    ],
    ...["substring({text} FROM {small} FOR {small})", "substring({text} FOR {small})", "chr({small} * 20)"],
    ...["substring({text} FROM {regex})", "substring({text}, {regex})", "regexp_substr({text}, {regex})"],
    ...Array(3).fill("regexp_replace({text}, {regex}, {replacement}, {flags})"),
    ...Array(2).fill("to_char({moment}, {dateFormat})"),
    ...Array(3).fill("to_char({number}, {numberFormat})"),
  ],
  date: [
    "({date} + {int})",
    "({int} + {date})",
    "({date} - {int})",
    "make_date({int}, {small}, {small})",
    "date({moment})",
  ],
  timestamp: [
    ...["({moment} + {interval})", "({interval} + {moment})", "({moment} - {interval})", "({date} + {time})"],
    ...["date_trunc({period}, {moment})", "({moment} AT TIME ZONE {zone})", "to_timestamp({number})"],
  ],
  time: ["({time} + {interval})", "({time} - {interval})", "make_time({small}, {small}, {number})"],
  interval: [
    ...["({interval} + {interval})", "({interval} - {interval})", "(- {interval})", "({time} - {time})"],
    ...[
      "({interval} * {number})",
      "({number} * {interval})",
      "({interval} / {number})",
      "({moment} - {timestamp})",
    ],
    ...["age({moment}, {moment})", "date_trunc({period}, {interval})", "INTERVAL '{small}.5' {field}"],
    "INTERVAL '1 year 2 mons 3 days 04:05:06' {field}",
  ],
};

/** Kinds that stand for several. */
export const FAMILIES = {
  exact: ["int", "decimal", "decimal"],
  number: ["int", "decimal", "float"],
  moment: ["date", "timestamp", "timestamp"],
  dated: ["date", "timestamp", "timestamp", "time", "interval"],
};

/** Two C libraries may round these differently in the last bit, so nothing is built on them. */
export const TRANSCENDENTAL = [
  ...words("exp ln log cbrt sin cos tan asin acos atan").map((name) => `${name}({number})`),
  ...["power({number}, {number})", "({float} ^ {small})", "atan2({number}, {number})"],
];

/** Whole queries over the table, which sort, hash and add up each kind of value. */
export const QUERIES = [
  "SELECT id FROM v WHERE {bool} ORDER BY id",
  "SELECT id FROM v WHERE {bool} ORDER BY id",
  "SELECT id FROM v ORDER BY {keyed}, id",
  "SELECT count(DISTINCT {keyed}) FROM v",
  "SELECT rank() OVER (ORDER BY {keyed} DESC) FROM v ORDER BY id",
  "SELECT a.id, b.id FROM (SELECT id, {keyed} AS k FROM v) a JOIN (SELECT id, {keyed} AS k FROM v) b USING (k) ORDER BY 1, 2",
  "SELECT k FROM (SELECT id, {any} AS k FROM v UNION ALL SELECT id + 10, {any} FROM v) u ORDER BY id",
  "SELECT min(k) = max(k), min(k) < ALL (SELECT {keyed} FROM v) FROM (SELECT {keyed} AS k FROM v) s",
  ...words("sum avg").map((name) => `SELECT ${name}({number}), ${name}({interval}) FROM v`),
  ...words("stddev var_samp stddev_pop var_pop").map((name) => `SELECT ${name}({exact}) FROM v`),
  "SELECT sum({money}), string_agg({text}, {text} ORDER BY id), bool_and({bool}) FROM v",
];

/** A random regular expression over the letters that texts have. */
export function regex(random, depth = 2) {
  const atom = () =>
    random.weighted([
      [6, () => random.pick([..."aabbcA1é ."])],
      [
        3,
        () =>
          random.pick(words("[ab] [^a] [a-c1] \\w \\W \\d \\s \\. [[:alpha:]] [[:upper:]] [^\\w] []a] \\S")),
      ],
      [depth > 0 && 3, () => `(${random.chance(0.25) ? "?:" : ""}${regex(random, depth - 1)})`],
      [0.05, () => random.pick(words("( [ \\1 (?=a) a** [b-a]"))],
    ]);
  const piece = () =>
    atom() + (random.chance(0.5) ? "" : random.pick(words("* * + + ? ? *? +? ?? {2} {1,2} {0,}")));
  const anchor = (choices) => (random.chance(0.12) ? random.pick(words(choices)) : "");
  const branch = () => anchor("^ ^ \\m \\y") + random.list(1, 3, piece).join("") + anchor("$ $ \\M");
  return random.list(1, random.chance(0.25) ? 2 : 1, branch).join("|");
}
