//! What a model may read, once the switches have had their say.

use crate::settings::{EstimateSettings, Model};

#[derive(Clone, Copy)]
pub struct Rules {
    pub model: Model,
    /// Any statistics of columns.
    pub columns: bool,
    pub histograms: bool,
    pub common_values: bool,
    pub null_fractions: bool,
    pub foreign_keys: bool,
    pub extended: bool,
    pub samples: bool,
    pub lookups: bool,
}

impl Rules {
    pub fn new(settings: &EstimateSettings) -> Rules {
        let model = if settings.model == Model::True {
            Model::Combined
        } else {
            settings.model
        };
        let detailed = matches!(model, Model::Combined | Model::Postgres);
        Rules {
            model,
            columns: model != Model::Fallback,
            histograms: detailed && settings.histograms,
            common_values: detailed && settings.common_values,
            null_fractions: (detailed || model == Model::Sampling) && settings.null_fractions,
            foreign_keys: (detailed || model == Model::Fallback) && settings.foreign_keys,
            extended: detailed && settings.extended,
            samples: matches!(model, Model::Combined | Model::Sampling) && settings.samples,
            lookups: model == Model::Combined && settings.lookups,
        }
    }

    pub fn combined(self) -> bool {
        self.model == Model::Combined
    }

    pub fn postgres(self) -> bool {
        self.model == Model::Postgres
    }

    pub fn duckdb(self) -> bool {
        self.model == Model::DuckDb
    }
}
