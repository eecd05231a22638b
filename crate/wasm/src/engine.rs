use std::cell::RefCell;
use std::rc::Rc;

use engine::{Error, PROFILES};
use js_sys::{Function, Object, Reflect};
use views::catalog::{DatasetTable, TableView};
use wasm_bindgen::prelude::*;

use crate::convert::{self, JsResult, JsScenario, bulk_to_js, to_js};
use crate::run::Run;

/// Each hook, with the kind of step that it is called for.
const HOOKS: [(&str, &str); 5] = [
    ("onRule", "rule"),
    ("onPass", "pass"),
    ("onFork", "fork"),
    ("onPair", "pair"),
    ("onMemo", "memo"),
];

/// Plans scenarios. It keeps the databases of recent ones, and nothing of their queries.
#[wasm_bindgen]
#[derive(Default)]
pub struct Engine {
    pub(crate) engine: Rc<RefCell<engine::Engine>>,
    pub(crate) loading: RefCell<Option<crate::files::Loading>>,
}

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Engine {
        Engine::default()
    }

    /// Plans a scenario, given as an object or as JSON text. Hooks are called with their steps, in
    /// order, before this returns. Call `free()` on the run when you are done with it.
    pub fn optimize(
        &self,
        scenario: &JsScenario,
        #[wasm_bindgen(unchecked_optional_param_type = "import('../../api/types').Hooks")]
        hooks: Option<Object>,
    ) -> JsResult<Run> {
        let hooks = hooks.map_or(Ok(Vec::new()), read_hooks)?;
        let run = Run::new(self.plan(scenario)?, self);
        if !hooks.is_empty() {
            let timeline = run.timeline()?;
            for index in 0..timeline.step_count {
                let kind = timeline.step_kind(index)?;
                if let Some((_, hook)) = hooks.iter().find(|(wanted, _)| *wanted == kind) {
                    hook.call1(&JsValue::UNDEFINED, &to_js(&timeline.step(index)?)?)?;
                }
            }
        }
        Ok(run)
    }

    /// Gives what `optimize` would. If the scenario differs from `earlier`'s only in `statistics`, `truth` or
    /// `cardinalities`, planning resumes from the fork, and the query keeps the time at which it was bound.
    pub fn replan(&self, earlier: &Run, scenario: &JsScenario) -> JsResult<Run> {
        let scenario = convert::scenario(scenario)?;
        let run = self.engine.borrow_mut().replan(&earlier.run, &scenario)?;
        Ok(Run::new(run, self))
    }

    /// A name as SQL writes it.
    #[wasm_bindgen(js_name = quoteName)]
    pub fn quote_name(&self, name: &str) -> String {
        plan::quote::delimited(name)
    }

    /// Aliases as a join tree writes them, as in the setting `search.tree`.
    #[wasm_bindgen(js_name = quoteAliases)]
    pub fn quote_aliases(&self, aliases: Vec<String>) -> Vec<String> {
        aliases
            .iter()
            .map(|alias| engine::quote_alias(alias))
            .collect()
    }

    /// Checks a scenario's keys and version, and gives it back as an object.
    #[wasm_bindgen(js_name = readScenario, unchecked_return_type = "T.Scenario")]
    pub fn read_scenario(&self, scenario: &JsScenario) -> JsResult {
        bulk_to_js(&convert::scenario(scenario)?)
    }

    /// The tables and views that a scenario's query can use.
    #[wasm_bindgen(unchecked_return_type = "T.TableView[]")]
    pub fn catalog(&self, scenario: &JsScenario) -> JsResult {
        let scenario = convert::scenario(scenario)?;
        let database = self.engine.borrow_mut().database(&scenario)?;
        bulk_to_js(&TableView::list(database.catalog()))
    }

    /// The tables that a scenario's dataset brings, and which of them the scenario replaces.
    #[wasm_bindgen(js_name = datasetTables, unchecked_return_type = "T.DatasetTable[]")]
    pub fn dataset_tables(&self, scenario: &JsScenario) -> JsResult {
        let scenario = convert::scenario(scenario)?;
        bulk_to_js(&DatasetTable::list(
            &mut self.engine.borrow_mut(),
            &scenario,
        )?)
    }

    /// Where a script's last query is, if it has one and can be read.
    #[wasm_bindgen(js_name = lastQuery, unchecked_return_type = "T.TextRange | null")]
    pub fn last_query(&self, script: &str) -> JsResult {
        to_js(&engine::last_query(script))
    }

    /// Every setting, with its value under a scenario.
    #[wasm_bindgen(unchecked_return_type = "T.SettingInfo[]")]
    pub fn settings(&self, scenario: &JsScenario) -> JsResult {
        let scenario = convert::scenario(scenario)?;
        let settings = self.engine.borrow_mut().settings(&scenario)?;
        bulk_to_js(&settings.describe())
    }

    #[wasm_bindgen(unchecked_return_type = "T.Profile[]")]
    pub fn profiles(&self) -> JsResult {
        to_js(PROFILES)
    }
}

impl Engine {
    pub(crate) fn plan(&self, scenario: &JsValue) -> JsResult<engine::Run> {
        let scenario = convert::scenario(scenario)?;
        Ok(self.engine.borrow_mut().optimize(&scenario)?)
    }
}

fn read_hooks(hooks: Object) -> JsResult<Vec<(&'static str, Function)>> {
    let mut found = Vec::new();
    for key in Object::keys(&hooks) {
        let name = key.as_string().unwrap_or_default();
        if name.starts_with("on") && !HOOKS.iter().any(|(known, _)| *known == name) {
            return Err(Error::unknown("hook", &name, HOOKS.map(|(known, _)| known)).into());
        }
    }
    for (name, kind) in HOOKS {
        match Reflect::get(&hooks, &name.into())?.dyn_into::<Function>() {
            Ok(hook) => found.push((kind, hook.bind0(&hooks))),
            Err(other) if other.is_null_or_undefined() => {}
            Err(_) => return Err(Error::input(format!("the hook {name} is not a function")).into()),
        }
    }
    Ok(found)
}
