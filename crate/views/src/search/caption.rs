//! The sentence for each step of the fork and the search.

use std::ops::Range;

use optimizer::join_order::Purpose;
use plan::caption::{count, number};
use plan::{Caption, Link, Role};
use search::enumerate::LEVELS;
use search::{
    Bill, Coverage, LoggedPair, Note, PAIR_LIMIT, RelSet, Solution, StopReason, Ties, Verdict,
};

use super::EdgeOrigin;
use super::trace::{Event, SearchTrace};
use crate::plan_tree::PlanDetail;

/// A list of aliases longer than this ends with a count of the rest.
const LIST_CHARS: usize = 44;

/// A plan or condition longer than this is only mentioned: the views beside the sentence have it whole.
const CODE_CHARS: usize = 70;

fn is_short(text: &str) -> bool {
    text.chars().count() <= CODE_CHARS
}

/// The first condition, and how many more there are.
fn conditions(details: &[PlanDetail]) -> Caption {
    let Some((first, rest)) = details.split_first() else {
        return Caption::default();
    };
    let mut caption = match [&first.text, &first.short]
        .into_iter()
        .find(|text| is_short(text))
    {
        Some(text) => Caption::default().code(text),
        None => Caption::default().strong("one long condition"),
    };
    if let Some(id) = first.predicate {
        caption = caption.linked(Link::Predicate(id));
    }
    if rest.is_empty() {
        caption
    } else {
        let others = count(rest.len(), "more condition", "more conditions");
        caption.text(format!(" and {others}"))
    }
}

impl SearchTrace {
    pub(super) fn caption(&self, event: &Event) -> Caption {
        match *event {
            Event::Fork => self.fork(),
            Event::Relation(index) => self.relation(index),
            Event::Edges(ref edges) => self.edge(edges),
            Event::Leaf(index) => self.leaf(index),
            Event::Note(pairs, note) => self.note(pairs, note),
            Event::Pair(index) => self.pair(self.log().pair(index)),
            Event::Memo(index) => self.verdict(self.log().pair(index)),
            Event::Done => self.done(),
        }
    }

    fn fork(&self) -> Caption {
        let relations = count(self.graph.relations.len(), "relation", "relations");
        let edges = count(self.graph.edges.len(), "edge", "edges");
        let graph = format!("{relations} and {edges}");
        Caption::new(match &self.searched().purpose {
            Purpose::Query if self.graph.relations.len() == 1 => {
                "This table is joined to nothing, so only the way to read it is left to choose."
                    .into()
            }
            Purpose::Query => format!(
                "The joins come apart: {graph} make a graph for the search, and their statistics go to the \
                 estimator. Every order that the graph allows gives the same rows."
            ),
            Purpose::BelowGrouping if self.graph.relations.len() == 1 => format!(
                "Would it pay to group {} before the joins? First the search looks for the best way to read it.",
                self.block().list(self.block().all())
            ),
            Purpose::BelowGrouping => format!(
                "Would it pay to group {} before the other joins? First the search looks for the best way to \
                 produce those rows, from {graph}.",
                self.block().list(self.block().all())
            ),
            Purpose::AboveGrouping { relation, below } => format!(
                "With {} grouped early, as the relation {}, the other joins are searched again: {graph}.",
                below.block.list(below.block.all()),
                self.block().relations[*relation].alias
            ),
            Purpose::Ungrouped => {
                format!(
                    "To compare, the joins are searched with the grouping left on top: {graph}."
                )
            }
        })
    }

    fn set(&self, set: RelSet, role: Role) -> Caption {
        let aliases: Vec<String> = self.block().aliases(set).map(ToString::to_string).collect();
        let mut length = 0;
        let fits = |alias: &&String| {
            length += alias.chars().count() + 2;
            length <= LIST_CHARS
        };
        let mut shown = aliases.iter().take_while(fits).count().max(1);
        // "and 1 more" is about as long as the name that it hides.
        shown += usize::from(shown + 1 == aliases.len());
        let mut text = aliases[..shown].join(", ");
        if shown < aliases.len() {
            text += &format!(" and {} more", aliases.len() - shown);
        }
        Caption::default()
            .part(role, text)
            .linked(Link::Relations(aliases))
    }

    fn both(&self, left: RelSet, word: &str, right: RelSet) -> Caption {
        self.set(left, Role::Subgraph)
            .text(word)
            .then(self.set(right, Role::Complement))
    }

    fn relation(&self, index: usize) -> Caption {
        let relation = &self.graph.relations[index];
        let caption = self
            .set(RelSet::single(index), Role::Subgraph)
            .text(" becomes a node, estimated at ");
        let caption = caption.rows(relation.rows);
        match (relation.filters.is_empty(), &relation.table) {
            (false, _) => caption
                .text(" after ")
                .then(conditions(&relation.filters))
                .text("."),
            (true, Some(_)) => caption.text(". It has no filter."),
            (true, None) => caption.text(". It is not a table, and is joined as a whole."),
        }
    }

    fn leaf(&self, index: usize) -> Caption {
        let name = self.set(RelSet::single(index), Role::Subgraph);
        if let Some(paths) = &self.log().paths {
            return name.then(self.access_caption(paths, RelSet::single(index)));
        }
        let caption = name
            .text(" enters the memo with ")
            .rows(self.log().entry(index).rows);
        match self.log().cost(index, 0) {
            0.0 => caption.text(". It has no join to pay for, so it costs 0."),
            cost => caption.text(". Reading it costs ").number(cost).text("."),
        }
    }

    fn edge(&self, edges: &Range<usize>) -> Caption {
        let edge = &self.graph.edges[edges.start];
        let (left, right) = edge.sides();
        let reason = edge
            .reason
            .as_ref()
            .map_or(String::new(), |reason| format!(" {reason}"));
        let shape = if left.is_single() && right.is_single() {
            "an edge"
        } else {
            "a hyperedge"
        };
        let amount = number(edges.len() as f64);
        match edge.origin {
            EdgeOrigin::Implied if edges.len() > 1 => Caption::new(format!(
                "Columns that equal the same column equal each other, which adds {amount} edges, such as "
            ))
            .then(conditions(&edge.conditions[..1]))
            .text("."),
            EdgeOrigin::Cross if edges.len() > 1 => {
                Caption::new(format!("{amount} edges stand for cross products.{reason}"))
            }
            _ => {
                let subject = if edge.conditions.is_empty() {
                    Caption::new("A join with no condition")
                } else {
                    conditions(&edge.conditions)
                };
                let verb = if edge.conditions.len() > 1 { "become" } else { "becomes" };
                subject
                    .text(format!(" {verb} {shape} between "))
                    .then(self.both(left, " and ", right))
                    .text(format!(".{reason}"))
            }
        }
    }

    fn pair(&self, pair: LoggedPair) -> Caption {
        let tested = self.namer().conditions(pair.left, pair.right);
        let caption = self.both(pair.left, " can join ", pair.right);
        let caption = if tested.is_empty() {
            caption.text(" with no condition")
        } else {
            caption.text(" on ").then(conditions(&tested))
        };
        caption
            .text(", giving an estimate of ")
            .rows(self.log().entry(pair.entry).rows)
            .text(".")
    }

    /// The inputs' costs, and then the join's own. A search that chooses methods has formulas instead.
    pub(super) fn arithmetic(&self, pair: LoggedPair) -> Option<Caption> {
        if self.log().paths.is_some() {
            return None;
        }
        let (log, coster) = (self.log(), &*self.searched().coster);
        let [left, right, _] = log.entries_of(pair.index);
        let mut sum = Caption::default()
            .number(log.cost(left, pair.index))
            .text(" + ")
            .number(log.cost(right, pair.index))
            .text(" for the inputs");
        for term in
            Bill::itemize(|bill| log.price_alone(pair.index, &self.block().graph, coster, bill))
        {
            if term.cost() <= 0.0 {
                continue;
            }
            sum = if term.times == 1.0 {
                sum.text(" + ")
            } else {
                sum.text(format!(" + {} × ", number(term.times)))
            };
            let purpose = if term.purpose.is_empty() {
                "for this join"
            } else {
                term.purpose
            };
            sum = sum.number(term.amount).text(format!(" {purpose}"));
        }
        Some(sum.text(" = ").number_as(Role::Strong, pair.cost))
    }

    fn verdict(&self, pair: LoggedPair) -> Caption {
        let caption = Caption::new("Joining ").then(self.both(pair.left, " with ", pair.right));
        let Some(paths) = &self.log().paths else {
            return self.judged(
                pair,
                caption.text(" costs ").number_as(Role::Strong, pair.cost),
            );
        };
        let (cheapest, kept_for_order) = self.method_captions(paths, pair);
        self.judged(pair, caption.text(" is cheapest as ").then(cheapest))
            .then(kept_for_order)
    }

    fn judged(&self, pair: LoggedPair, caption: Caption) -> Caption {
        let held = self.log().cost(pair.entry, pair.index);
        let against = |caption: Caption| caption.number(held).comparing(&[pair.cost, held]);
        let caption = match (pair.verdict, self.searched().options.ties) {
            (Verdict::Inserted, _) => caption.text(". It is the first plan for these tables"),
            (Verdict::Improved, _) => {
                against(caption.text(". The old plan for these tables cost "))
            }
            (Verdict::Rejected, _) if pair.cost < held => {
                against(caption.text(". That is within 1% of an earlier plan's "))
            }
            (Verdict::Rejected, _) => {
                against(caption.text(". An earlier plan for these tables costs only "))
            }
            (Verdict::LostTie, _) => {
                caption.text(". An earlier plan for these tables costs the same")
            }
            (Verdict::WonTie, Ties::LargerRight) => {
                caption.text(". The old plan cost the same, but had a smaller right input")
            }
            (Verdict::WonTie, _) => {
                caption.text(". The old plan cost the same, but strayed from the written order")
            }
        };
        let outcome = if pair.verdict.is_kept() {
            let subject = if pair.verdict == Verdict::Inserted {
                "it"
            } else {
                "this one"
            };
            Caption::default().part(Role::Kept, format!("{subject} is kept"))
        } else {
            Caption::default().strong("this one is dropped")
        };
        caption.text(", so ").then(outcome).text(".")
    }

    fn note(&self, pairs: usize, note: Note) -> Caption {
        let options = &self.searched().options;
        match note {
            Note::Start(_) if options.tree.is_some() => {
                Caption::new("There is no search: the tree is forced, and is only costed.")
            }
            Note::Start(algorithm) => Caption::default().strong(algorithm.title()).text(format!(" {}", algorithm.description())),
            Note::Stop(algorithm, reason) => {
                let budget = number(options.pair_budget.unwrap_or(PAIR_LIMIT) as f64);
                let why = match reason {
                    StopReason::Gate if let Some(gate) = options.group_gate.filter(|_| algorithm == LEVELS) => format!(
                        " does not start. From geqo_threshold on, which is {gate} tables, PostgreSQL searches at random, so its order may differ from ours."
                    ),
                    StopReason::Gate => format!(
                        " does not start: it is used only for fewer than {} tables, and there are {}.",
                        options.relation_gate.unwrap_or_default(),
                        self.graph.relations.len(),
                    ),
                    StopReason::Budget if pairs == 0 => {
                        format!(" does not start: it would not finish within the budget of {budget} pairs.")
                    }
                    StopReason::Budget => {
                        format!(" stops at its budget of {budget} pairs. The memo keeps what it has found.")
                    }
                    StopReason::Limit => format!(
                        " cannot finish within Planscope's limits of {} pairs and {} candidates.",
                        number(PAIR_LIMIT as f64),
                        number(search::DISCARD_LIMIT as f64),
                    ),
                    StopReason::NoPlan | StopReason::Finished => {
                        " finds no legal tree of the shape that it builds.".into()
                    }
                };
                Caption::default().strong(algorithm.title()).text(why).text(" A heuristic takes over.")
            }
            Note::Seed => Caption::new(
                "First the written order is entered into the memo, where it stays unless it is beaten.",
            ),
            Note::Merge(left, right) => {
                let entry = self.log().entry_of(left | right).unwrap_or_default();
                Caption::new("The best join of this round is ")
                    .then(self.both(left, " with ", right))
                    .text(": ")
                    .rows(self.log().entry(entry).rows)
                    .text(" at a cost of ")
                    .number(self.log().cost(entry, pairs))
                    .text(". From now on they are one tree.")
            }
            Note::Sample(sample) => Caption::new(format!(
                "Random tree {} of {}: the edges are shuffled, and each in turn joins the trees at its ends.",
                number(f64::from(sample + 1)),
                number(f64::from(options.samples)),
            )),
            Note::Root(root) => Caption::new("With ")
                .then(self.set(RelSet::single(root), Role::Subgraph))
                .text(" as the root of the precedence tree, the other relations follow in ascending rank."),
        }
    }

    /// What the search has proved. It speaks only for the plans that it could have built.
    fn claim(&self) -> &'static str {
        let searched = self.searched();
        let graph = &searched.block.graph;
        let singles = || graph.all().iter().map(RelSet::single);
        let is_clique = singles().all(|a| singles().all(|b| a == b || graph.connects(a, b)));
        let forgets_orders =
            searched.coster.chooses_methods() && !searched.options.interesting_orders;
        match searched.solution.algorithm.coverage() {
            Coverage::Heuristic => "A cheaper order may exist.",
            _ if forgets_orders => "A plan that makes use of sorted rows may be cheaper.",
            Coverage::LeftDeepTrees if is_clique => "No left-deep order is cheaper.",
            Coverage::LeftDeepTrees => {
                "No left-deep order that follows the graph’s edges is cheaper."
            }
            Coverage::AllTrees if is_clique => "No order is cheaper.",
            Coverage::AllTrees => "No order that follows the graph’s edges is cheaper.",
        }
    }

    fn done(&self) -> Caption {
        let searched = self.searched();
        let Solution { pairs, tree, .. } = &searched.solution;
        let text = super::plan_text(searched, tree);
        let caption = Caption::new(match pairs {
            0 if searched.plans_whole_level() => "The plan ".into(),
            _ => format!("After {}, the plan ", count(*pairs, "pair", "pairs")),
        });
        let caption = if is_short(&text) {
            caption.text("is ").part(Role::Kept, text)
        } else {
            let all = self.block().aliases(tree.set).map(ToString::to_string);
            let subject = match tree.set.len() {
                1 => self.block().list(tree.set),
                2 => "both tables".into(),
                size => format!("all {size} tables"),
            };
            caption
                .text("for ")
                .part(Role::Kept, subject)
                .linked(Link::Relations(all.collect()))
                .text(" is chosen")
        };
        let caption = caption
            .text(", at a cost of ")
            .number_as(Role::Strong, tree.cost);
        if searched.plans_whole_level() {
            let doubt = self
                .run
                .gaps()
                .first()
                .map_or(String::new(), |gap| format!(" {gap}"));
            return caption.text(format!(
                ". That counts every operator, as EXPLAIN does.{doubt}"
            ));
        }
        let Some(&whole) = searched.whole_cost.get() else {
            let caption = caption.text(format!(". {}", self.claim()));
            return match self.run.searches().cost_if_grouped_early(self.number()) {
                Some(whole) => caption
                    .text(" That counts only joins. With its groupings, the plan that runs costs ")
                    .number_as(Role::Strong, whole)
                    .text("."),
                None => caption,
            };
        };
        let rest = match searched.purpose {
            Purpose::Ungrouped => ". With the grouping on top, the whole plan costs ",
            _ => ". With the groupings and what lies below them, the whole plan costs ",
        };
        caption.text(rest).number_as(Role::Strong, whole).text(".")
    }
}
