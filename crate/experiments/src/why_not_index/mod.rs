//! "Why not my index?": what became of each index of the query's tables, and which new ones would help.
//!
//! Every answer is found by planning again: with the index forced, without it, or with a number moved.

mod additions;
mod obstacle;
mod subject;
mod verdict;
mod wins;

use std::collections::VecDeque;

use plan::{Caption, Name};
use views::statistics::{Knob, KnobKind};

pub use self::additions::Addition;
use self::additions::Candidate;
use self::subject::Subject;
use crate::prelude::*;

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct IndexRequest {
    /// Only the indexes with these names, and no new ones.
    pub index: Option<Vec<String>>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct IndexReport {
    /// Of the chosen plan.
    pub cost: f64,
    /// Those that lost come first, the nearest to winning at their head.
    pub indexes: Vec<IndexVerdict>,
    /// New indexes that the plan would use and statistics that would change its estimates, the best first.
    pub additions: Vec<Addition>,
    /// The statements that were tried and would change nothing.
    pub useless: Vec<String>,
    pub not_modelled: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum IndexStanding {
    /// A plan could use it, and costs more.
    Lost,
    /// The query tests one of its keys, but in a way that it cannot serve.
    Unusable,
    Used,
    NotModelled,
    /// The query tests none of its keys.
    Unrelated,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct IndexVerdict {
    pub name: Name,
    pub table: Name,
    /// Such as `(user_id, created_at DESC) WHERE paid`.
    pub definition: String,
    pub standing: IndexStanding,
    /// Of the best plan that uses it if it lost, and of the best that does not if it is used.
    pub cost: Option<f64>,
    pub verdict: Caption,
    /// If it lost: the numbers that would each make it win.
    pub wins: Vec<Win>,
    /// The statement that drops it, unless it belongs to a constraint.
    pub drop: Option<String>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Win {
    pub knob: Knob,
    /// The nearest value at which the plan uses the index, to three digits.
    pub value: f64,
}

enum Task {
    Judge(usize),
    Try(Candidate),
    /// For an index that lost: a number, and the end of the way along which it is moved.
    Move(usize, Knob, f64),
}

pub struct IndexExperiment {
    run: Run,
    subjects: Vec<Subject>,
    tasks: VecDeque<Task>,
    done: usize,
    /// Its verdicts are in the order of the subjects.
    report: IndexReport,
}

impl Experiment for IndexExperiment {
    const NAME: &str = "why-not-index";
    const DESCRIPTION: &str =
        "Say why PostgreSQL uses each index or does not, and which new ones would help";
    const OPTIONS: &[CommandOption] = &[CommandOption::new(
        "index",
        Takes::Names,
        "Only these indexes",
    )];

    type Request = IndexRequest;
    type Report = IndexReport;

    fn start(run: &Run, request: IndexRequest) -> Result<Self> {
        let cost = run.whole_plan()?.root.cost.total;
        let (mut subjects, mut candidates) = (Subject::all_of(run), Vec::new());
        match request.index {
            Some(names) => subjects = Subject::named(subjects, &names)?,
            None => candidates = additions::candidates(run)?,
        }
        let judged = (0..subjects.len()).map(Task::Judge);
        Ok(IndexExperiment {
            run: run.clone(),
            tasks: judged
                .chain(candidates.into_iter().map(Task::Try))
                .collect(),
            subjects,
            done: 0,
            report: IndexReport {
                cost,
                indexes: Vec::new(),
                additions: Vec::new(),
                useless: Vec::new(),
                not_modelled: run.gaps(),
            },
        })
    }

    fn advance(&mut self) -> Result<Progress> {
        let (run, report) = (&self.run, &mut self.report);
        match self.tasks.pop_front() {
            None => return Ok(Progress::DONE),
            Some(Task::Judge(number)) => {
                let verdict = verdict::judge(run, &self.subjects[number])?;
                if verdict.standing == IndexStanding::Lost {
                    let moves = wins::likely_moves(run, &self.subjects[number]).into_iter();
                    self.tasks
                        .extend(moves.map(|(knob, end)| Task::Move(number, knob, end)));
                }
                report.indexes.push(verdict);
            }
            Some(Task::Try(candidate)) => match candidate.tried(run) {
                Ok(Some(addition)) => report.additions.push(addition),
                Ok(None) => report.useless.push(candidate.statement),
                // Not every expression can be indexed, and a name may be taken.
                Err(_) => {}
            },
            Some(Task::Move(number, knob, end)) => {
                let win = wins::first_win(run, &self.subjects[number], knob, end)?;
                report.indexes[number].wins.extend(win);
            }
        }
        self.done += 1;
        // New tasks arise on the way, and the fraction must not fall.
        Ok(planning(
            self.done,
            self.done + self.tasks.len() + self.unjudged_moves(),
        ))
    }

    fn report(&self) -> IndexReport {
        let mut report = self.report.clone();
        let key = |verdict: &IndexVerdict| (verdict.standing, verdict.cost.map(f64::to_bits));
        report.indexes.sort_by_key(key);
        report.additions.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        report
    }
}

impl IndexExperiment {
    fn unjudged_moves(&self) -> usize {
        (self.subjects.len() - self.report.indexes.len()) * wins::MOST_MOVES
    }
}

impl Tabular for IndexReport {
    fn sheet(&self) -> Sheet {
        let mut sheet = Sheet::new(&[
            "index",
            "table",
            "standing",
            "other cost",
            "verdict",
            "wins at",
        ]);
        for index in &self.indexes {
            let verdict = index.verdict.to_string();
            let wins = index.wins_in_words().join("; ");
            sheet.rows.push(row![
                index.name,
                index.table,
                index.standing,
                index.cost,
                verdict,
                wins
            ]);
        }
        for Addition {
            statement,
            table,
            cost,
            verdict,
        } in &self.additions
        {
            sheet
                .rows
                .push(row![statement, table, "new", cost, verdict.to_string(), ""]);
        }
        sheet
    }

    fn text(&self) -> String {
        let mut text = format!("The plan costs {}.\n", number(self.cost));
        for index in &self.indexes {
            let IndexVerdict {
                name,
                table,
                definition,
                verdict,
                ..
            } = index;
            text += &format!("\n{name} on {table} {definition}\n  {verdict}\n");
            for win in index.wins_in_words() {
                text += &format!("  It wins with {win}.\n");
            }
        }
        for Addition {
            statement, verdict, ..
        } in &self.additions
        {
            text += &format!("\n{statement}\n  {verdict}\n");
        }
        if !self.useless.is_empty() {
            text += &format!(
                "\nThese would change nothing:\n  {}\n",
                self.useless.join("\n  ")
            );
        }
        for gap in &self.not_modelled {
            text += &format!("\nNot modelled: {gap}\n");
        }
        text
    }
}

impl IndexVerdict {
    fn wins_in_words(&self) -> Vec<String> {
        let words = |Win { knob, value }: &Win| {
            let way = if *value < knob.value { "down" } else { "up" };
            let article = if knob.kind == KnobKind::Setting {
                ""
            } else {
                "the "
            };
            let [value, now] = [*value, knob.value].map(number);
            format!("{article}{} at {value}, {way} from {now}", knob.label)
        };
        self.wins.iter().map(words).collect()
    }
}
