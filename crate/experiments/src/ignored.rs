//! Why a number moves no cost.

use engine::beliefs::Target;
use optimizer::Settings;

use crate::plans::costs;
use crate::prelude::*;

#[derive(Clone, Debug, Serialize, TS)]
pub struct Ignored {
    pub reason: String,
    /// An estimator that would heed the number.
    pub estimator: Option<&'static str>,
}

impl Ignored {
    /// The estimator is to blame if the default one would have moved a cost.
    pub(crate) fn explain(run: &Run, axis: &Axis, target: Target) -> Ignored {
        let mut settings = run.settings().clone();
        settings.estimate.model = Settings::default().estimate.model;
        let [own, default] = [run.settings(), &settings].map(|it| it.estimate.model.name());
        let is_to_blame = target == Target::Belief
            && own != default
            && (run.wants_counts() || moves_under(run, axis, settings).unwrap_or(false));
        let reason = if is_to_blame {
            format!("The {own} estimator ignores this number, so moving it changes no cost.")
        } else {
            "This number changes no cost in this query.".into()
        };
        Ignored {
            reason,
            estimator: is_to_blame.then_some(default),
        }
    }
}

fn moves_under(run: &Run, axis: &Axis, settings: Settings) -> Result<bool> {
    let planner = Planner::new(
        &run.with_settings(settings)?,
        Target::Belief,
        &[&axis.parameter],
    )?;
    let cost_at = |value| -> Result<_> {
        let situation = planner.with(&[(&axis.parameter, value)])?;
        Ok(costs(&[situation.priced(&planner.present())?]))
    };
    Ok(cost_at(axis.from)? != cost_at(axis.to)?)
}
