// For each lesson: words that it says, and what must hold for them to be true. The browser tests check the
// predictions.

const rowsOf = (run) => JSON.stringify(run.execute().rows.map(String).sort());
const sameRows = (a, b) => (run) => rowsOf(run(a)) === rowsOf(run(b));
const joinsOf = (run) => {
  const sets = (tree) =>
    Array.isArray(tree) ? [[tree].flat(9).sort().join(" "), ...tree.flatMap(sets)] : [];
  return sets(run.explain().joinTree);
};
/** The chosen plan joins exactly these relations at some point. */
const joins = (name, set) => (run) => joinsOf(run(name)).includes(set);
const replaced = (scenarios, name, from, to) => ({ query: scenarios.get(name).query.replace(from, to) });
const near = (a, b, factor) => a < b * factor && b < a * factor;
const searchStep = (run, offset) =>
  run.step(run.outline().stages.find(({ id }) => id === "search").first + offset).caption;
const outcome = (run, pass) => run.passes().find(({ name }) => name === pass).outcome;

export const CLAIMS = {
  plans: [
    [
      "the comma in `FROM` is a cross product",
      'buyers.planAt(0).root.children.0.children.0.children.0.op = "CrossProduct"',
      'buyers.planAt(0).root.children.0.children.0.op = "Filter"',
    ],
    ["never makes the pairs", 'buyers.operators("CrossProduct").length = 0'],
    [
      "Change `<` to `=`",
      (run, all) => /HashJoin/.test(run("range", replaced(all, "range", "<", "=")).explainText()),
    ],
    ["always keeps the answer", sameRows("window", "unrewritten")],
    ["raises the work", "window.work > unrewritten.work", 'window.operators("Join").length = 1'],
  ],
  pushdown: [
    ["follow `users.city = 7` to its table", 'inner.operators("Filter.*city").0.children.0.op = "Scan"'],
    ["never changes the answer", sameRows("inner", "late")],
    ["stays above", 'risky.operators("Filter.*1000").0.children.0.op = "HashJoin"'],
    ["throws away every padded row", 'rejecting.operators("Filter.*40000").0.children.0.op = "Scan"'],
    ["says why it declines", 'accepting.operators("Filter").0.children.0.join = "left"'],
    [
      "can be pushed from `WHERE`, and never from `ON`",
      'where.operators("Filter.*city").0.children.0.op = "Scan"',
      'on.operators("Filter").length = 0',
    ],
  ],
  "pass-order": [
    ["A few only mark the place", (run) => outcome(run("hidden"), "row_group_pruner") === "foreign"],
    [
      "Most passes find nothing to do",
      (run) => {
        const passes = run("hidden").passes();
        return passes.filter(({ outcome }) => outcome === "unchanged").length > passes.length / 2;
      },
    ],
    ["takes it down to the scan", 'hidden.operators("Filter.*< 50").0.children.0.op = "Scan"'],
    ["Both passes are correct in any order", sameRows("hidden", "swapped")],
    ["Pushdown has come and gone", 'swapped.operators("Filter.*< 50").0.children.0.op = "Aggregate"'],
    ["They become a top-N", 'top.operators("TopN").length = 1', sameRows("top", "sorted")],
  ],
  subqueries: [
    ["each table is read once", 'exists.operators("Scan").length = 2'],
    ["uses a **semi join**", 'exists.operators("Join").0.join = "semi"'],
    [
      "turns the missing counts into zeros",
      'counted.operators("Aggregate").length = 1',
      (run) =>
        run("counted")
          .execute()
          .rows.some(([, count]) => count === 0),
    ],
    ["for no guest is the test true", "not-in.report.rowCount = 0"],
    [
      "an anti join of its own kind",
      'not-in.operators("null-aware anti").length = 1',
      'not-exists.operators("null-aware").length = 0',
    ],
  ],
  fork: [
    ["The graph is the same", "shuffled.pairs = plain.pairs", "shuffled.order = plain.order"],
    [
      "a hundred times larger",
      (run) =>
        near(run("larger").why(["items"]).reason.value, 100 * run("plain").why(["items"]).reason.value, 1.01),
    ],
    [
      "The statistics decide which of them wins",
      joins("plain", "items orders"),
      joins("larger", "orders users"),
    ],
    ["only a cross product can put them together", 'apart.graphAt(0).edges.1.origin = "cross"'],
  ],
  "search-size": [
    ["can be lined up in", "chain.searchCounts.orders = 40320", "chain.searchCounts.bushyTrees = 17297280"],
    ["are an exception", "crossed.cost = 40004", "uncrossed.cost = 240000"],
    // The closed forms of Ono and Lohman, for eight tables.
    ["an unbroken stretch", `chain.memo.length = ${(8 * 9) / 2}`],
    ["with the cube of its length", `chain.pairs = ${(8 ** 3 - 8) / 6}`],
    ["about doubles that", `star.pairs = ${7 * 2 ** 6}`, `star.memo.length = ${2 ** 7 + 7}`],
    ["about triples it", `clique.pairs = ${(3 ** 8 - 2 ** 9 + 1) / 2}`, "clique.memo.length = 255"],
  ],
  dphyp: [
    [
      "the product of its relations' rows",
      `chain.memo("B", "C", "D").rows = ${1000 * 2000 * 50 * 0.01 * 0.0005}`,
    ],
    [
      "| A – B | 0.001 |\n| B – C | 0.01 |\n| C – D | 0.0005 |",
      (_, all) =>
        String(all.get("chain").graph.edges.map(({ selectivity }) => selectivity)) === "0.001,0.01,0.0005",
    ],
    ["[Their join](#chain&step=search.6", (run) => /C with D/.test(searchStep(run("chain"), 6))],
    ["B has been paired with C", (run) => /B with C/.test(searchStep(run("chain"), 8))],
    [
      "[The other is dropped](#chain&step=search.12&",
      (run) => /B, C with D.*dropped/.test(searchStep(run("chain"), 12)),
    ],
    ["Such a tree is called *bushy*", joins("chain", "A B"), joins("chain", "C D")],
  ],
  hyperedges: [
    [
      "can be a hash join's key",
      'sums.operators("Join").0.op = "HashJoin"',
      joins("sums", "a b"),
      joins("sums", "c d"),
    ],
    ["costs none of the pairs that it rules out", "sums.pairs = 3", "simple.pairs = 10"],
    ["to hold both `b` and `c`", "outer.graphAt(0).edges.1.right.length = 2"],
    [
      "is given **conflict rules**",
      (run) => /would change the result/.test(run("outer").graphAt(0).edges[1].reason),
    ],
    [
      "which side it must preserve",
      (run) =>
        ["a JOIN (b JOIN c)", "(b JOIN c) JOIN a"].every((tree) => {
          const [{ join, children }] = run("outer", { settings: { "search.tree": tree } }).explain().plan
            .children;
          return children[{ left: 0, right: 1 }[join]].alias === "a";
        }),
    ],
    [
      "both edges stay simple",
      (run) =>
        run("movable")
          .graphAt(0)
          .edges.every(({ left, right }) => left.length + right.length === 2),
    ],
  ],
  cliffs: [
    [
      "uses DuckDB's two limits",
      (run) =>
        ["eleven", "twelve", "clique"].every(
          (name) =>
            run(name).explain().search.stop ===
            run(name, {
              profile: "duckdb",
              settings: { "search.relationGate": undefined, "search.pairBudget": undefined },
            }).explain().search.stop,
        ),
    ],
    ["is solved exactly in", "eleven.explain.search.exact"],
    [
      "the exact search does not even start",
      'twelve.explain.search.stop = "gate"',
      (run) => /does not start/.test(searchStep(run("twelve"), 12)),
    ],
    ["until the budget is spent", 'clique.explain.search.stop = "budget"', "clique.pairs > 9999"],
    [
      "rows are the fewest on offer",
      joins("greedy", "A B"),
      'trap.memo("A", "B").rows < trap.memo("B", "C").rows',
      'trap.memo("A", "B").rows < trap.memo("C", "D").rows',
    ],
  ],
  estimates: [
    ["each value is as common as any other", `city.memo("users").rows = ${10_000 / 100}`],
    [
      "one in the larger number of distinct keys",
      `city.memo("users", "orders").rows = ${(100 * 50_000) / 10_000}`,
    ],
    ["however the query is written", 'triangle.memo("a", "b", "c").rows = path.memo("a", "b", "c").rows'],
    [
      "may start with `a` and `c`",
      'implied.whyNot("a JOIN c JOIN b").leavesGraph = no',
      'path.whyNot("a JOIN c JOIN b").leavesGraph',
    ],
  ],
  correlation: [
    ["it is cheapest to start there", joins("apart", "orders users")],
    [
      "The second filter then removes nobody",
      `tied.memo("users").rows = ${10_000 / 100}`,
      joins("tied", "items orders"),
    ],
    [
      "One plan's cost climbs while the other's hardly moves",
      (run) => {
        const { points, flips } = run("apart").sweep({
          x: { parameter: "correlation(users.city, users.age)", from: 0, to: 1 },
        });
        const growth = (plan) => points.at(-1).costs[plan] / points[0].costs[plan];
        return growth(0) > 10 && growth(1) < 1.05 && flips.length === 1 && flips[0].value < 0.25;
      },
    ],
    [
      "every join above inherits the error",
      'fooled.ran("Join").0.actualRows > fooled.ran("Join").0.rows',
      'fooled.ran("Join").1.actualRows > fooled.ran("Join").1.rows',
    ],
    ["the one number that would mend it", "fooled.regret.regret > 2", "fooled.regret.correction.regret = 1"],
  ],
  skew: [
    ["most visits are to the home page", 'home.ran("Filter").0.actualRows > 2500'],
    ["which keeps such a list", 'known.operators("Filter").0.rows = home.ran("Filter").0.actualRows'],
    ["the heavy value counts squared", `pairs.ran("Join").0.actualRows > ${300 ** 2}`],
    [
      "Matching the two lists",
      (run) => near(run("pairs-known").why(["a", "b"]).reason.value, run("pairs").execute().rows[0][0], 1.01),
    ],
    ["every visit finding its member", 'signed.operators("Join").0.rows = 5000'],
    [
      "Knowing the fraction of NULLs",
      'signed-known.operators("Join").0.rows = signed.ran("Join").0.actualRows',
    ],
  ],
  histograms: [
    ["whether it spans a week or a quarter", 'flat.memo("orders").rows = quarter.memo("orders").rows'],
    [
      "attaches `nation` to all the customers first",
      joins("flat", "customer nation"),
      'flat.memo("orders").rows > flat.memo("customer").rows',
    ],
    ["down the wrong path", "flat.regret.regret > 5"],
    [
      "the regret falls",
      "histogram.regret.regret < 1.5",
      (run) => !joinsOf(run("histogram")).includes("customer nation"),
    ],
    ["One number was enough", "told.regret.regret = 1"],
    [
      "A second estimate is wrong",
      "quarter-histogram.regret.regret > quarter.regret.regret",
      'quarter-histogram.regret.correction.parameter = "cardinality(orders, lineitem)"',
      "quarter-histogram.regret.correction.regret = 1",
    ],
    ["and starts there", joins("quarter-histogram", "lineitem orders")],
    [
      "only older orders have returns",
      (run) => {
        const query =
          "SELECT max(o_orderdate) < DATE '1995-07-01' FROM orders, lineitem WHERE l_orderkey = o_orderkey AND l_returnflag = 'R'";
        return run("flat", { query }).execute().rows[0][0];
      },
    ],
  ],
  "eager-aggregation": [
    [
      "come from declared keys",
      'lazy.operators("^Aggregate: by customer.c_custkey, sum").length = 1',
      (run) =>
        /by customer.c_custkey, customer.c_name, nation.n_name/.test(
          run("lazy", { settings: { "passes.useKeys": false } }).explainText(),
        ),
    ],
    [
      "can be summed before `customer` is joined",
      sameRows("eager", "lazy"),
      'eager.operators("^Aggregate: by orders.o_custkey").length = 1',
    ],
    [
      "in a second grouping after the join",
      'keyless.operators("^Aggregate").length = 2',
      sameRows("keyless", "keyed"),
    ],
    ["the second grouping goes", 'keyed.operators("^Aggregate").length = 1', "keyed.work < keyless.work"],
    ["Q10's plan has only one grouping", 'eager.operators("^Aggregate").length = 1'],
    [
      "the gain is small",
      "eager.work < lazy.work",
      (run) => near(run("eager").analyze().work, run("lazy").analyze().work, 1.1),
    ],
    [
      "the key allows it at most one partner",
      (run) => outcome(run("needless"), "join_elimination") === "changed",
      (run) =>
        outcome(run("needless", { settings: { "passes.useKeys": false } }), "join_elimination") ===
        "unchanged",
    ],
  ],
  "bloom-filters": [
    ["sent down to that scan as a filter", 'on.operators("USE_BF").0.children.0.table = "orders"'],
    [
      "Only the orders that pass the filter go into the lower hash table",
      'on.operators("Join.*order_id").0.children.1.op = on.operators("USE_BF").0.op',
    ],
    ["The work falls", "on.work < off.work"],
    [
      "travels further than it had to",
      'tiny.ran("Join.*order_id").0.actualRows > exact.ran("Join.*order_id").0.actualRows',
    ],
    ["never gives one", sameRows("tiny", "off")],
  ],
  "predicate-transfer": [
    [
      "never has more than that",
      'good.ran("Join").0.actualRows = bad.ran("Join").0.actualRows',
      'good.ran("Join").1.actualRows < bad.ran("Join").0.actualRows',
    ],
    ["is the probe side", 'bloom.explain.joinTree.0 = "users"'],
    [
      "The lower join still makes",
      'bloom.ran("Join.*order_id").0.actualRows = bad.ran("Join.*order_id").0.actualRows',
    ],
    [
      "picks the largest table as a root",
      (run) => {
        const [{ relations, root }] = run("transfer").transfers();
        return relations[root] === "items";
      },
    ],
    [
      "the join order matters far less",
      'transfer.ran("Join.*order_id").0.actualRows < 5000',
      sameRows("transfer", "good"),
    ],
  ],
  "estimates-or-search": [
    ["The search is exact", "textbook.explain.search.exact"],
    [
      "the better estimates gain more than the better search does",
      "better-greedy.regret.regret < 2",
      "greedy.regret.regret > 10",
    ],
    ["on poor estimates the exact search gains nothing", "textbook.regret.regret = greedy.regret.regret"],
    ["This does not mean that any order will do", "better.planSpace.worst.ratio > 100"],
  ],
  "system-r": [
    ["The scan reads each page once", "one.cost = 800"],
    [
      "must first sort both inputs",
      'forgetful.operators("MergeJoin").length = 1',
      'forgetful.operators("Sort").length = 2',
    ],
    [
      "the merge join then has nothing to sort",
      'orders.operators("MergeJoin").length = 1',
      'orders.operators("IndexScan").length = 2',
      'orders.operators("Sort").length = 0',
    ],
    ["costs more than a scan", `orders.cost > ${800 + 2000}`],
    ["It reads each table once", `roomy.cost = ${800 + 2000}`],
  ],
  "build-side": [
    [
      "the build side is on the right",
      (run) => run("all").planAt(run("all").stepCount - 1).root.children[0].children[0].build === 1,
    ],
    ["It builds on the", 'all.explain.joinTree.1 = "users"'],
    [
      "until the sides swap",
      (run, all) => run("few", replaced(all, "few", "500", "40000")).explain().joinTree[1] === "users",
    ],
    [
      "more for each row that builds",
      'hash.whyNot("orders JOIN users").cost < hash.whyNot("users JOIN orders").cost',
    ],
  ],
  "graph-patterns": [
    ["every hop multiplies the rows by that much", 'forward.ran("Join").0.actualRows = 100'],
    ["A join has no direction", joins("backward", "ab bc")],
    ["walks from both ends and meets in the middle", joins("both", "ab bc"), joins("both", "cd de")],
    [
      "Whichever two edges meet first",
      'triangle.memo("ab", "bc").rows = triangle.memo("bc", "ca").rows',
      'triangle.memo("ab", "bc").rows = triangle.memo("ab", "ca").rows',
      'triangle.memo("ab", "bc").rows > triangle.memo("ab", "bc", "ca").rows',
    ],
  ],
  "ignored-index": [
    ["notes their pages in a bitmap", 'few.explained("Bitmap Index Scan on by_total").length = 1'],
    ["about a hundred orders", (run) => near(30000 / run("many").knob("pages(orders)").value, 100, 1.3)],
    [
      "keeps the same share of the rows",
      (run) => near(...["many", "recent"].map((name) => run(name).explainTree().root.rows), 1.01),
    ],
    [
      "[the index scan]",
      'recent.explained("^Index Scan using by_day").length = 1',
      "recent.cost < many.cost",
    ],
    [
      "Each line here moves one number",
      (run) =>
        run("many")
          .whyNotIndex("by_total")
          .indexes[0].wins.some(({ knob }) => knob.parameter === "setting(random_page_cost)"),
    ],
    ["the index cannot serve", 'lowered.whyNotIndex("by_email").indexes.0.standing = "unusable"'],
    ["the cost falls", 'mended.explained("by_lower_email").length = 1', "mended.cost < lowered.cost"],
  ],
  "nested-loop": [
    ["It puts them in a hash table", 'city.explained("^Hash$").0.children.0.alias = "shops"'],
    ["statistics say so", 'city.explained("on shops").0.rows = city.ran("Filter.*city").0.actualRows'],
    ["removes none of them", sameRows("city", "both")],
    ["}} shop]", 'both.explained("on shops").0.rows = 1'],
    [
      "counts costs within 1% as equal",
      (run) => near(run("both").explain().cost, run("hashed").explain().cost, 1.01),
      'hashed.explained("Hash Join").length = 1',
      'both.explained("Nested Loop").0.cost.0 < hashed.explained("Hash Join").0.cost.0',
    ],
    [
      "can be the worst for a hundred",
      "both.regret.regret > 20",
      'both.ran("Filter.*city").0.actualRows = 100',
    ],
    [
      "about as much as the loop",
      (run) => near(run("told").explain().cost, run("both").explain().cost, 1.02),
    ],
    ["this one is true", 'told.explained("on shops").0.rows = 100'],
  ],
};
