//! A run: one scenario planned against one database snapshot.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use optimizer::decisions::Decisions;
use optimizer::estimate::PlanEstimator;
use optimizer::pipeline::{Recorder, Step};
use optimizer::{Context, Environment, Findings, Settings};
use plan::{Error, Identities, Plan, Query, Result, Span, Statistics, TextRange, clock};

use crate::beliefs::{Fitted, SetAside};
use crate::{Database, Scenario, beliefs};

/// A plan, with what the passes that made it left behind.
#[derive(Clone)]
struct Planned {
    plan: Plan,
    ids: Identities,
    findings: Findings,
}

/// What no setting or belief can change.
struct Bound {
    /// The database that was given, before the statements that precede the query.
    given: Database,
    database: Database,
    text: String,
    /// Of the query in `text`.
    place: Span,
    query: Query,
}

/// What the passes before the fork leave. No belief can change it, so runs that differ only in beliefs share it.
#[derive(Default)]
struct Rewritten {
    planned: OnceCell<Planned>,
    /// The same, as it comes out when it is recorded.
    recorded: OnceCell<(Planned, Vec<Step>)>,
}

/// What the optimizer reported while it planned.
pub struct Recording {
    pub steps: Vec<Step>,
    /// The names of the columns in the steps' plans.
    pub ids: Identities,
}

#[derive(Clone)]
pub struct Run {
    bound: Rc<Bound>,
    fitted: Rc<Fitted>,
    settings: Settings,
    statistics: Statistics,
    planned: Planned,
    /// When planning began and ended, by [`clock::now`].
    time: Range<f64>,
    rewritten: Rc<Rewritten>,
    recording: Rc<OnceCell<Recording>>,
}

impl Run {
    /// Plans the scenario's query on `database`, whatever dataset and schema the scenario names.
    pub fn new(database: Database, scenario: Scenario) -> Result<Run> {
        let start = clock::now();
        let clock = scenario.resolve_settings()?.run;
        let text = scenario.query.clone().unwrap_or_default();
        let (bound_on, query, place) = bind(database.clone().with_clock(&clock), &text)
            .map_err(|error| error.in_source("query", &text))?;
        let settings = scenario.settings_under(bound_on.catalog().configuration())?;
        let (fitted, statistics) = Fitted::new(scenario, &bound_on)?;
        let bound = Rc::new(Bound {
            given: database,
            database: bound_on,
            text,
            place,
            query,
        });
        let plan = |fitted, settings| {
            Run::plan_bound(bound.clone(), fitted, settings, statistics.clone(), start)
        };
        let fitted = Rc::new(fitted);
        let run = plan(fitted.clone(), settings).or_else(|error| {
            let unforced = fitted.without_tree(error)?;
            let settings = unforced
                .scenario
                .settings_under(bound.database.catalog().configuration())?;
            plan(Rc::new(unforced), settings)
        })?;
        run.with_known_aliases()
    }

    fn plan_bound(
        bound: Rc<Bound>,
        fitted: Rc<Fitted>,
        settings: Settings,
        statistics: Statistics,
        start: f64,
    ) -> Result<Run> {
        let planned = bound.advance(
            bound.start(),
            optimizer::optimize,
            &settings,
            &statistics,
            None,
        )?;
        Ok(Run {
            bound,
            fitted,
            settings,
            statistics,
            planned,
            time: start..clock::now(),
            rewritten: Rc::default(),
            recording: Rc::default(),
        })
    }

    /// Which relations a query has is known only once it is planned, so stated cardinalities are checked last.
    fn with_known_aliases(self) -> Result<Run> {
        let unknown = beliefs::unknown_aliases(&self);
        match unknown.first() {
            None => Ok(self),
            Some((_, error)) if !self.scenario().sets_aside => Err(error.clone()),
            Some(_) => {
                let fitted = self.fitted.without_aliases(&unknown);
                let believed = fitted
                    .scenario
                    .statistics_of(beliefs::Target::Belief, self.database())?;
                self.resumed(fitted, believed)
            }
        }
    }

    fn resumed(&self, fitted: Fitted, believed: Statistics) -> Result<Run> {
        let mut run = self.with_statistics(believed)?;
        run.fitted = Rc::new(fitted);
        Ok(run)
    }

    /// What [`Run::new`] gives. If only beliefs differ from this run's, planning resumes from the fork.
    pub(crate) fn replan(&self, database: Database, scenario: Scenario) -> Result<Run> {
        let mut settings = scenario.settings_under(self.database().catalog().configuration())?;
        // No belief can make a forced tree fit.
        let objection = self.fitted.objection_to_tree(&scenario);
        if objection.is_some() {
            settings.search.tree = None;
        }
        let resumes = database.is(&self.bound.given)
            && scenario.query.as_deref() == Some(self.text())
            && settings == self.settings;
        if !resumes {
            return Run::new(database, scenario);
        }
        let (mut fitted, believed) = Fitted::new(scenario, self.database())?;
        if let Some(error) = objection {
            fitted = fitted.without_tree(error.clone())?;
        }
        self.resumed(fitted, believed)?.with_known_aliases()
    }

    /// Whether this run resumed from `other`'s fork, or both from a third's.
    pub fn shares_fork_with(&self, other: &Run) -> bool {
        Rc::ptr_eq(&self.rewritten, &other.rewritten)
    }

    /// The same bound query under other settings.
    pub fn with_settings(&self, settings: Settings) -> Result<Run> {
        let (bound, fitted) = (self.bound.clone(), self.fitted.clone());
        Run::plan_bound(
            bound,
            fitted,
            settings,
            self.statistics.clone(),
            clock::now(),
        )
    }

    /// The same query, if a statement such as CREATE INDEX came just before it.
    pub fn after(&self, statement: &str) -> Result<Run> {
        let scenario = Scenario {
            query: Some(self.query_text().into()),
            sets_aside: true,
            ..self.scenario().clone()
        };
        Run::new(self.database().apply(statement)?, scenario)?.counted_if_wanted()
    }

    /// What the executor can run in place of `plan`, which is a part of this run's or an earlier form of it.
    pub(crate) fn runnable(&self, plan: &Plan, ids: &mut Identities) -> Plan {
        let mut cx = Context::new(self.environment(), std::mem::take(ids));
        cx.findings = self.findings().clone();
        let runnable = optimizer::runnable(plan, &mut cx);
        *ids = cx.ids;
        runnable
    }

    /// The same query under other beliefs. Everything up to the fork is reused.
    pub fn with_statistics(&self, statistics: Statistics) -> Result<Run> {
        let start = clock::now();
        let (bound, settings) = (&self.bound, &self.settings);
        let advance = |from, passes| bound.advance(from, passes, settings, &statistics, None);
        let rewritten = get_or_try(&self.rewritten.planned, || {
            advance(bound.start(), optimizer::rewrite)
        })?;
        let planned = advance(rewritten.clone(), optimizer::finish)?;
        Ok(Run {
            bound: bound.clone(),
            fitted: self.fitted.clone(),
            settings: settings.clone(),
            statistics,
            planned,
            time: start..clock::now(),
            rewritten: self.rewritten.clone(),
            recording: Rc::default(),
        })
    }

    /// What the optimizer would decide under other beliefs and, if there are any, other settings. With
    /// `repeats` it takes those decisions again, and only their rows and costs are new.
    pub fn decisions_under(
        &self,
        statistics: &Statistics,
        settings: Option<&Settings>,
        repeats: Option<&Decisions>,
    ) -> Result<Decisions> {
        let bound = &self.bound;
        let rewrite = |settings| {
            bound.advance(
                bound.start(),
                optimizer::rewrite,
                settings,
                statistics,
                None,
            )
        };
        let rewritten = match settings {
            Some(settings) => rewrite(settings)?,
            None => get_or_try(&self.rewritten.planned, || rewrite(&self.settings))?.clone(),
        };
        let settings = settings.unwrap_or(&self.settings);
        let mut cx = Context::new(
            bound.database.environment(settings, statistics),
            rewritten.ids,
        );
        (cx.findings, cx.repeats) = (rewritten.findings, repeats);
        optimizer::decide(rewritten.plan, &mut cx)?;
        Ok(Decisions::of(&cx.findings))
    }

    /// The scenario that was first planned, without what was set aside. `settings` and `statistics` say what this run used.
    pub fn scenario(&self) -> &Scenario {
        &self.fitted.scenario
    }

    /// The edits that did not fit the schema or the query.
    pub fn set_aside(&self) -> &[SetAside] {
        &self.fitted.set_aside
    }

    pub fn database(&self) -> &Database {
        &self.bound.database
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// What the optimizer believed.
    pub fn statistics(&self) -> &Statistics {
        &self.statistics
    }

    /// The query as it was bound, before any pass.
    pub fn query(&self) -> &Query {
        &self.bound.query
    }

    pub fn text(&self) -> &str {
        &self.bound.text
    }

    /// Without the statements round it.
    pub fn query_text(&self) -> &str {
        &self.text()[self.bound.place.range()]
    }

    pub fn range(&self, span: Span) -> Option<TextRange> {
        TextRange::of(span, self.text())
    }

    /// The chosen plan.
    pub fn plan(&self) -> &Plan {
        &self.planned.plan
    }

    pub fn ids(&self) -> &Identities {
        &self.planned.ids
    }

    pub fn findings(&self) -> &Findings {
        &self.planned.findings
    }

    /// How long planning took, with nothing recording.
    pub fn milliseconds(&self) -> f64 {
        self.time.end - self.time.start
    }

    /// When planning began, by [`clock::now`].
    pub fn started(&self) -> f64 {
        self.time.start
    }

    pub fn environment(&self) -> Environment<'_> {
        self.database()
            .environment(&self.settings, &self.statistics)
    }

    /// Estimates the chosen plan's operators.
    pub fn estimator(&self) -> PlanEstimator<'_> {
        PlanEstimator::new(self.environment(), self.findings(), self.plan())
    }

    /// Planning is deterministic, so the steps are got by planning again with a recorder.
    pub fn recording(&self) -> Result<&Recording> {
        get_or_try(&self.recording, || {
            let (bound, settings, statistics) = (&self.bound, &self.settings, &self.statistics);
            let record = |from, passes, steps: &mut Vec<Step>| {
                bound.advance(from, passes, settings, statistics, Some(steps))
            };
            let recorded = get_or_try(&self.rewritten.recorded, || {
                let mut steps = Vec::new();
                Ok((
                    record(bound.start(), optimizer::rewrite, &mut steps)?,
                    steps,
                ))
            })?;
            let (mut rewritten, mut steps) = recorded.clone();
            rewritten.findings.expect_repeat_of(self.findings());
            let planned = record(rewritten, optimizer::finish, &mut steps)?;
            Ok(Recording {
                steps,
                ids: planned.ids,
            })
        })
    }
}

impl Bound {
    fn start(&self) -> Planned {
        Planned {
            plan: self.query.plan.clone(),
            ids: self.query.identities.clone(),
            findings: Findings::default(),
        }
    }

    fn advance<'a>(
        &'a self,
        from: Planned,
        passes: fn(Plan, &mut Context) -> Result<Plan>,
        settings: &'a Settings,
        statistics: &'a Statistics,
        recorder: Option<&'a mut dyn Recorder>,
    ) -> Result<Planned> {
        let mut cx = Context::new(self.database.environment(settings, statistics), from.ids);
        (cx.findings, cx.recorder) = (from.findings, recorder);
        let plan =
            passes(from.plan, &mut cx).map_err(|error| error.in_source("query", &self.text))?;
        Ok(Planned {
            plan,
            ids: cx.ids,
            findings: cx.findings,
        })
    }
}

/// Binds the last query of `text`, on the database as the statements before it leave it.
pub(crate) fn bind(database: Database, text: &str) -> Result<(Database, Query, Span)> {
    let (database, last) = up_to_query(database, text)?;
    let query = sql::bind_query(&last, database.catalog()).map_err(|error| {
        let rest = &text[last.span.end as usize..];
        let would_bind = |later: Database| sql::bind_query(&last, later.catalog()).is_ok();
        if database.apply(rest).is_ok_and(would_bind) {
            return error.with_hint("statements run in order, so move the query to the end");
        }
        error
    })?;
    Ok((database, query, last.span))
}

/// The database as the statements before the last query of `text` leave it, and that query.
pub(crate) fn up_to_query(database: Database, text: &str) -> Result<(Database, sql::Parsed)> {
    let mut statements = sql::parse(text)?;
    let has_others = !statements.iter().all(sql::Parsed::is_query);
    let Some(place) = statements.iter().rposition(sql::Parsed::is_query) else {
        return Err(Error::input("there is no query to plan").with_hint("write a SELECT"));
    };
    // The statements run without the query, so they cannot tell that a SET is meant for it.
    for assignment in statements[..place]
        .iter()
        .filter_map(sql::Parsed::assignment)
    {
        assignment.check_name()?;
    }
    let last = statements.swap_remove(place);
    if has_others {
        return Ok((database.apply(&text[..last.span.start as usize])?, last));
    }
    Ok((database, last))
}

/// Where a script's last query is, if it has one and can be read.
pub fn last_query(script: &str) -> Option<TextRange> {
    let statements = sql::parse(script).ok()?;
    let last = statements.into_iter().rfind(sql::Parsed::is_query)?;
    TextRange::of(last.span, script)
}

fn get_or_try<T>(cell: &OnceCell<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(value) => Ok(value),
        None => make().map(|value| cell.get_or_init(|| value)),
    }
}
