"""Seeded tables and queries for comparing plans with DuckDB's. Only their statistics matter."""

import csv
import random

JOB_SCALE = 400
JOB_REFERENCES = {
    "movie_id": "title",
    "linked_movie_id": "title",
    "person_id": "name",
    "person_role_id": "char_name",
    "role_id": "role_type",
    "company_id": "company_name",
    "subject_id": "comp_cast_type",
    "status_id": "comp_cast_type",
    "kind_id": "kind_type",
}


def spread(values, salt):
    """SQL for one of `values` whole numbers, drawn by the row's number."""
    return f"(hash(range, {salt}) % {values})::INTEGER"


def job_database(connection, folder, seed):
    draw = random.Random(seed)
    connection.execute((folder / "schema.sql").read_text())
    with open(folder / "row-counts.csv") as file:
        real = {table: int(rows) for table, rows in list(csv.reader(file))[1:]}
    sizes = {table: rows if rows < 1000 else rows // JOB_SCALE + 200 for table, rows in real.items()}
    for table, rows in sizes.items():
        cells = []
        for name, kind, nullable, *_ in connection.execute(f"DESCRIBE {table}").fetchall():
            salt, referenced = draw.randrange(10**6), JOB_REFERENCES.get(name, name.removesuffix("_id"))
            if name == "id":
                cell = "range + 1"
            elif name.endswith("_id") and referenced in sizes:
                cell = f"1 + {spread(max(2, int(sizes[referenced] * draw.uniform(0.3, 1))), salt)}"
            elif kind == "INTEGER":
                cell = f"1880 + {spread(140, salt)}"
            else:
                # From "!" to "~", so that bounds rule no constant out.
                number = "range" if rows < 1000 else spread(int(rows ** draw.uniform(0.2, 1)), salt)
                cell = f"['!', '~'][1 + {number} % 2] || {number}"
            cells.append(f"CASE WHEN {spread(5, salt + 1)} > 0 THEN {cell} END" if nullable == "YES" else cell)
        connection.execute(f"INSERT INTO {table} SELECT {', '.join(cells)} FROM range({rows})")


def random_database(connection, draw):
    """Returns each table's name, with the number of values that each integer column draws from."""
    tables = {}
    for index in range(10):
        rows = int(10 ** draw.uniform(1.5, 4.5))
        domains = {name: max(8, int(rows ** draw.uniform(0.3, 1))) for name in "abcxy"}
        cells = [f"{spread(values, draw.randrange(10**6))} AS {name}" for name, values in domains.items()]
        text = f"'s' || {spread(200, index)} AS s"
        sparse = f"CASE WHEN range % 4 > 0 THEN {spread(30, index)} END AS n"
        connection.execute(
            f"CREATE TABLE t{index} AS SELECT range::INTEGER AS id, {', '.join(cells)}, {text}, {sparse} FROM range({rows})"
        )
        tables[f"t{index}"] = {"id": rows, **domains}
    return tables


def random_filter(alias, domains, draw):
    name = draw.choice("xxyya")
    column, values = f"{alias}.{name}", domains[name]
    value = lambda: draw.randrange(1, values - 1)
    low = value()
    listed = lambda count: ", ".join(map(str, draw.sample(range(values), count)))
    return draw.choice(
        [
            f"{column} = {value()}",
            f"{column} = {value()}",
            f"{column} {draw.choice(['<', '<=', '>', '>=', '<>'])} {value()}",
            f"{column} >= 0",
            f"{column} BETWEEN {low} AND {low + draw.randrange(values)}",
            f"{column} IN ({listed(draw.randint(2, 7))})",
            f"{column} IN ({low}, {low + 1}, {low + 2})",
            f"{column} NOT IN ({listed(3)})",
            f"({column} = {value()} OR {column} = {value()})",
            f"({alias}.x = {value()} OR {alias}.y < {value()})",
            f"{alias}.x < {alias}.y",
            f"{alias}.n IS {draw.choice(['', 'NOT '])}NULL",
            f"{alias}.s = 's{draw.randrange(200)}'",
            f"{alias}.s {draw.choice(['', 'NOT '])}LIKE '{draw.choice(['s1%', '%7', '%3%', 's1%2', '%3%4%', 's_5'])}'",
        ]
    )


def random_query(tables, draw):
    """A connected inner join with filters, some with cycles, composite keys or an inequality."""
    chosen = [draw.choice(list(tables)) for _ in range(draw.randint(3, 14))]
    aliases = [f"r{index}" for index in range(len(chosen))]
    key = lambda index: f"{aliases[index]}.{draw.choice(['id', 'a', 'b', 'c'])}"
    links = [(index, draw.randrange(index)) for index in range(1, len(chosen))]
    if draw.random() < 0.25:
        links.append(draw.sample(range(len(chosen)), 2))
    if draw.random() < 0.15:
        links.append(draw.choice(links))
    conditions = [f"{key(a)} = {key(b)}" for a, b in links]
    if draw.random() < 0.1:
        a, b = draw.sample(aliases, 2)
        conditions.append(f"{a}.y {draw.choice(['<', '>=', '<>'])} {b}.y")
    for alias, table in zip(aliases, chosen):
        conditions += [random_filter(alias, tables[table], draw) for _ in range(draw.choice([0, 0, 1, 1, 2]))]
    sources = [f"{table} AS {alias}" for table, alias in zip(chosen, aliases)]
    draw.shuffle(sources)
    draw.shuffle(conditions)
    return f"SELECT count(*) FROM {', '.join(sources)} WHERE {' AND '.join(conditions)}"
