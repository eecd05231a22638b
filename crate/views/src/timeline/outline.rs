//! Where the stages and passes lie among a run's steps.

use plan::caption::count;
use plan::{PassOutcome, Stage};

use serde::Serialize;
use ts_rs::TS;

use super::{Segment, Timeline};
use crate::search::SearchSummary;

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
    /// Steps worth a dot on the timeline: passes that changed the plan, and memo improvements.
    pub marks: Vec<usize>,
    /// From text to plan, with nothing recording.
    pub milliseconds: f64,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct StageView {
    pub id: Stage,
    pub title: &'static str,
    pub summary: String,
    pub first: usize,
    pub last: usize,
    pub count: usize,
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
            let own = || sections.iter().filter(|section| section.stage == id);
            let before = stages.last().map_or(0, |previous| previous.last);
            stages.push(StageView {
                id,
                title,
                summary: self.summary(id, &passes),
                first: own().next().map_or(before, |section| section.first),
                last: own()
                    .next_back()
                    .map_or(before, |section| section.first + section.count - 1),
                count: own().map(|section| section.count).sum(),
            });
        }
        let changes = passes
            .iter()
            .filter(|pass| pass.outcome == PassOutcome::Changed)
            .map(|pass| pass.last);
        let improvements = self
            .blocks()
            .flat_map(|(first, block)| block.marks().into_iter().map(move |step| first + step));
        let mut marks: Vec<usize> = changes.chain(improvements).collect();
        marks.sort_unstable();
        Outline {
            step_count: self.step_count,
            stages,
            sections,
            passes,
            marks,
            milliseconds: self.run.milliseconds(),
        }
    }

    fn summary(&self, stage: Stage, passes: &[PassRange]) -> String {
        let blocks = &self.run.findings().blocks;
        let largest = self.run.largest_block().and_then(|largest| {
            let position = blocks
                .iter()
                .position(|block| std::rc::Rc::ptr_eq(block, largest))?;
            Some((largest, self.blocks().nth(position)?.1))
        });
        match (stage, largest) {
            (Stage::Bind, _) => {
                let (tables, predicates) = self.written_counts();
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
            (Stage::Fork, _) if blocks.len() > 1 => {
                count(blocks.len(), "join block", "join blocks")
            }
            (Stage::Fork, Some((_, block))) => block.fork_summary(),
            (Stage::Search, Some((searched, _))) => SearchSummary::of(searched).to_string(),
            (Stage::Run, _) => "estimate against actual".into(),
        }
    }
}

fn sections(timeline: &Timeline) -> Vec<Section> {
    let mut sections: Vec<Section> = Vec::new();
    let mut first = 0;
    for (stage, count) in timeline
        .segments
        .iter()
        .flat_map(|(_, segment)| segment.stages())
    {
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
    for (last, segment) in &timeline.segments {
        if let Segment::Pass(pass) = segment {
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
