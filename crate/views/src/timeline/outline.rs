//! Where the stages and passes lie among a run's steps.

use optimizer::pipeline::Step;
use plan::caption::count;
use plan::{PassOutcome, Stage};

use serde::Serialize;
use ts_rs::TS;

use super::{Timeline, written_counts};
use crate::search::{SearchProgress, SearchSummary};

/// The shape of a run's timeline.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Outline {
    pub step_count: usize,
    /// All six, in order. One with no steps has a count of 0.
    pub stages: Vec<StageView>,
    /// Unbroken stretches of one stage. Fork and search recur, once for each join block.
    pub sections: Vec<Section>,
    pub passes: Vec<PassRange>,
    /// Every join search, by its `block` number.
    pub searches: Vec<SearchProgress>,
    /// Steps worth a dot on the timeline: passes that changed the plan, and memo improvements.
    pub marks: Vec<usize>,
    /// From text to plan, with nothing recording.
    pub milliseconds: f64,
    /// Its estimator plans on true counts, once it has been given them.
    pub wants_counts: bool,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct StageView {
    pub id: Stage,
    pub title: &'static str,
    pub summary: String,
    pub first: usize,
    pub last: usize,
    pub count: usize,
    /// The step that shows what came of the stage: the order that runs, or the last change to the plan.
    pub result: usize,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Section {
    pub stage: Stage,
    pub first: usize,
    pub count: usize,
}

/// A pass's steps. The last is its `pass` step.
#[derive(Clone, Debug, Serialize, TS)]
pub struct PassRange {
    pub name: &'static str,
    pub stage: Stage,
    pub outcome: PassOutcome,
    pub first: usize,
    pub last: usize,
}

const STAGES: [(Stage, &str); 6] = [
    (Stage::Bind, "Bind"),
    (Stage::Rewrite, "Rewrite"),
    (Stage::Fork, "Fork"),
    (Stage::Search, "Search"),
    (Stage::Finish, "Finish"),
    (Stage::Run, "Run"),
];

impl Timeline {
    pub fn outline(&self) -> Outline {
        let sections = sections(self);
        let passes = passes(self);
        let mut stages: Vec<StageView> = Vec::new();
        for (id, title) in STAGES {
            let own: Vec<&Section> = sections
                .iter()
                .filter(|section| section.stage == id)
                .collect();
            let before = stages.last().map_or(0, |previous| previous.last);
            let last = own
                .last()
                .map_or(before, |section| section.first + section.count - 1);
            stages.push(StageView {
                id,
                title,
                summary: self.summary(id, &passes),
                first: own.first().map_or(before, |section| section.first),
                last,
                count: own.iter().map(|section| section.count).sum(),
                result: self.result(id, &passes).unwrap_or(last),
            });
        }
        let changes = passes
            .iter()
            .filter(|pass| pass.outcome == PassOutcome::Changed)
            .map(|pass| pass.last);
        let improvements = self.standing_searches().flat_map(|search| search.marks());
        let mut marks: Vec<usize> = changes.chain(improvements).collect();
        marks.sort_unstable();
        let stands = |number| self.run.searches().stands(number);
        let searches = self.searches.iter();
        Outline {
            searches: searches
                .map(|search| search.progress(stands(search.number())))
                .collect(),
            step_count: self.step_count,
            stages,
            sections,
            passes,
            marks,
            wants_counts: self.run.wants_counts(),
            milliseconds: self.run.milliseconds(),
        }
    }

    fn result(&self, stage: Stage, passes: &[PassRange]) -> Option<usize> {
        let last_search = self.standing_searches().last();
        match stage {
            Stage::Fork => last_search.map(|search| search.first + search.fork_steps() - 1),
            Stage::Search => last_search.map(|search| search.last_step()),
            // The last pass speaks of the whole plan.
            Stage::Finish if self.run.whole_plan().is_ok() => None,
            _ => {
                let last_that = |outcome| {
                    let is_it = |pass: &&PassRange| pass.stage == stage && pass.outcome == outcome;
                    passes.iter().rfind(is_it).map(|pass| pass.last)
                };
                last_that(PassOutcome::Changed).or_else(|| last_that(PassOutcome::Unchanged))
            }
        }
    }

    fn summary(&self, stage: Stage, passes: &[PassRange]) -> String {
        let blocks = self.standing_searches().count();
        let largest = self
            .run
            .searches()
            .largest()
            .map(|number| &self.searches[number]);
        match (stage, largest) {
            (Stage::Bind, _) => {
                let (tables, predicates) = written_counts(&self.run);
                format!("{tables}, {predicates}")
            }
            (Stage::Rewrite | Stage::Finish, _) => {
                match passes
                    .iter()
                    .filter(|p| p.stage == stage && p.outcome == PassOutcome::Changed)
                    .count()
                {
                    0 => "no pass changed it".into(),
                    changed => format!("{} changed it", count(changed, "pass", "passes")),
                }
            }
            (Stage::Fork | Stage::Search, None) => "no join is ordered".into(),
            (Stage::Fork, _) if blocks > 1 => count(blocks, "join block", "join blocks"),
            (Stage::Fork, Some(block)) => block.fork_summary(),
            (Stage::Search, Some(block)) => SearchSummary::of(block.searched()).to_string(),
            (Stage::Run, _) => "estimate against actual".into(),
        }
    }
}

fn sections(timeline: &Timeline) -> Vec<Section> {
    let mut sections: Vec<Section> = Vec::new();
    let mut first = 0;
    for (stage, count) in timeline.traces.iter().flat_map(|(_, trace)| trace.stages()) {
        match sections.last_mut() {
            Some(last) if last.stage == stage => last.count += count,
            _ => sections.push(Section {
                stage,
                first,
                count,
            }),
        }
        first += count;
    }
    sections
}

fn passes(timeline: &Timeline) -> Vec<PassRange> {
    let mut passes: Vec<PassRange> = Vec::new();
    for (last, step) in &timeline.recorded {
        if let Step::Pass(pass) = step {
            let first = passes.last().map_or(1, |previous| previous.last + 1);
            passes.push(PassRange {
                name: pass.name,
                stage: pass.stage,
                outcome: pass.outcome,
                first,
                last: *last,
            });
        }
    }
    passes
}
