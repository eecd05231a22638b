//! GROUP BY, and its grouping sets.

use plan::{Aggregate, Plan, Result};

use super::{Select, Stage, Writer, comma_separated};

impl Writer<'_> {
    pub(super) fn aggregate(&mut self, plan: &Plan, aggregate: &Aggregate) -> Result<Select> {
        let mut select = self.up_to(plan.input(), Stage::From)?;
        // A computed column might be a constant or hold a subquery, and neither groups like a column.
        if select.computes {
            select = self.wrap(select);
        }
        let (mut keys, mut definitions) = (Vec::new(), Vec::new());
        for group in &aggregate.groups {
            let key = self.scalars().atom(&group.expr);
            definitions.push((group.column, key.clone()));
            keys.push(key);
        }
        for call in &aggregate.aggregates {
            definitions.push((call.column, self.scalars().aggregate(call)));
        }
        let mut grouping = keys.join(", ");
        if keys.is_empty() {
            grouping = "()".into();
        }
        if let Some(sets) = &aggregate.grouping_sets {
            let (mut arms, mut lists) = (String::new(), Vec::new());
            for (id, set) in sets.sets.iter().enumerate() {
                // GROUPING has a bit for each key, which is set if the key is left out.
                let mut omitted = 0_u64;
                for key in 0..keys.len() {
                    omitted = omitted << 1 | u64::from(!set.contains(&key));
                }
                arms += &format!(" WHEN {omitted} THEN {id}");
                let own = set.iter().map(|&key| keys[key].clone());
                lists.push(format!("({})", comma_separated(own)));
            }
            definitions.push((sets.id, format!("(CASE GROUPING({grouping}){arms} END)")));
            grouping = format!("GROUPING SETS ({})", lists.join(", "));
        }
        select.columns.clear();
        self.define(&mut select, definitions);
        select.stage = Stage::Grouped;
        select.tail = vec![format!("GROUP BY {grouping}")];
        Ok(select)
    }
}
