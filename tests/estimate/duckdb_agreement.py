"""Measures how often the `duckdb` profile picks the join tree that DuckDB 2.0.1 picks.

Both are given the same tables, and Planscope is given DuckDB's own row counts, distinct counts and
bounds. Trees are compared as sets of relation sets, since build sides are chosen afterwards.

    duckdb_agreement.py PLANSCOPE [--random COUNT] [--seed SEED] [--verbose]
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import duckdb

from synthetic import job_database, random_database, random_query

JOB = Path(__file__).absolute().parents[3] / "shared" / "workloads" / "job"
JOB_TARGET = 110
RANDOM_TARGET = 0.97


class Peer:
    """A DuckDB database in which each alias gets a table of its own, since EXPLAIN names only tables."""

    def __init__(self):
        self.connection = duckdb.connect(config={"threads": 1})
        self.tables = {}

    def copy(self, table, alias):
        name = f"{table}__{alias}"
        if name not in self.tables:
            self.connection.execute(f"CREATE TABLE {name} AS FROM {table}")
            self.tables[name] = self.describe(name)
        return name

    def describe(self, table):
        """The table's DDL, and its statistics as a scenario states them."""
        query = lambda sql: self.connection.execute(sql).fetchall()
        columns = [(name, kind) for name, kind, *_ in query(f"DESCRIBE {table}")]
        found = query(f"SELECT {', '.join(f'stats({name})' for name, _ in columns)} FROM {table} LIMIT 1")[0]
        [(rows,)] = query(f"SELECT count(*) FROM {table}")
        edits = {}
        for (name, _), stats in zip(columns, found):
            edits[name] = {"distinct": min(stats["approx_unique"], rows), "nullFraction": 0.1 if stats["has_null"] else 0}
            edits[name].update({end: str(stats[end]) for end in ("min", "max") if stats.get(end) is not None})
        ddl = f"CREATE TABLE {table} ({', '.join(f'{name} {kind}' for name, kind in columns)});"
        return ddl, {"rows": rows, "columns": edits}

    def joins(self, sql):
        """Each join's aliases, with its estimate. None if DuckDB proved the result empty."""
        # That pass runs after the search, and would change the estimates shown. stats() needs it.
        self.connection.execute("SET disabled_optimizers = 'statistics_propagation'")
        text = self.connection.execute(f"EXPLAIN (FORMAT JSON) {sql}").fetchone()[1]
        self.connection.execute("RESET disabled_optimizers")
        found = {}

        def visit(node):
            sides = [aliases for aliases in map(visit, node["children"]) if aliases]
            if table := node["extra_info"].get("Table"):
                sides = [frozenset([table.split("__")[1].strip('"')])]
            aliases = frozenset().union(*sides)
            # The mark join of a long IN list has constants on one side, and is no join of the tree.
            if len(sides) == 2:
                found[aliases] = node["extra_info"].get("Estimated Cardinality")
            return aliases

        visit(json.loads(text)[0])
        return None if "EMPTY_RESULT" in text else found


def our_joins(planscope, scenario):
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        json.dump(scenario, file)
        file.flush()
        done = subprocess.run([planscope, "explain", file.name, "--format", "json"], capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(f"{scenario['query']}\n{done.stderr}")
    found = {}

    def visit(node):
        sides = [aliases for aliases in map(visit, node["children"]) if aliases]
        aliases = frozenset([node["alias"]]) if node.get("alias") else frozenset().union(*sides)
        if len(sides) == 2:
            found[aliases] = node["rows"]
        return aliases

    visit(json.loads(done.stdout)["plan"])
    return found


def measure(title, peer, queries, options):
    """Returns how many trees agree, of how many."""
    same = total = close = estimates = 0
    for name, written in queries:
        tables = []

        def own_copy(match):
            tables.append(peer.copy(match[1], match[2]))
            return f"{tables[-1]} AS {match[2]}"

        start, end = written.index("FROM "), written.index("WHERE ")
        sql = written[:start] + re.sub(r"(\w+) AS (\w+)", own_copy, written[start:end]) + written[end:]
        theirs = peer.joins(sql)
        if theirs is None:
            continue
        scenario = {
            "version": 1,
            "schema": "\n".join(peer.tables[table][0] for table in tables),
            "statistics": {table: peer.tables[table][1] for table in tables},
            "query": sql,
            "profile": "duckdb",
        }
        ours = our_joins(options.planscope, scenario)
        shown = [(aliases, int(rows), max(1, int(ours[aliases]))) for aliases, rows in theirs.items() if rows and aliases in ours]
        wrong = [(aliases, a, b) for aliases, a, b in shown if abs(a - b) > max(1, 0.01 * a)]
        agrees = theirs.keys() == ours.keys()
        same, total = same + agrees, total + 1
        close, estimates = close + len(shown) - len(wrong), estimates + len(shown)
        if options.verbose and (wrong or not agrees):
            print(f"{name}: {'same' if agrees else 'another'} tree\n  {' '.join(written.split())}")
            for aliases, a, b in wrong[:2]:
                print(f"  {sorted(aliases)}: DuckDB {a}, Planscope {b}")
    print(f"{title}: the same tree for {same} of {total}; {close} of {estimates} shared joins estimated within 1%")
    return same, total


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("planscope", help="the planscope binary")
    parser.add_argument("--random", type=int, default=300, help="how many random queries")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--verbose", action="store_true", help="print each disagreement")
    options = parser.parse_args()
    if duckdb.__version__ != "2.0.1":
        sys.exit(f"this needs duckdb 2.0.1, not {duckdb.__version__}")

    holds = True
    if JOB.is_dir():
        peer = Peer()
        queries = [(path.stem, path.read_text()) for path in sorted((JOB / "queries").glob("*.sql"))]
        job_database(peer.connection, JOB, options.seed)
        holds = measure("JOB", peer, queries, options)[0] >= JOB_TARGET
    elif os.environ.get("CI"):
        sys.exit(f"{JOB} is missing")
    else:
        print(f"JOB: skipped, since {JOB} is missing")

    peer, draw = Peer(), random.Random(options.seed)
    tables = random_database(peer.connection, draw)
    queries = [(f"random {index}", random_query(tables, draw)) for index in range(options.random)]
    same, total = measure("Random queries of 3 to 14 tables", peer, queries, options)
    if not holds or same < RANDOM_TARGET * total:
        sys.exit(f"the targets are {JOB_TARGET} JOB queries and {RANDOM_TARGET:.0%} of the random ones")


if __name__ == "__main__":
    main()
