use super::{choices, settings};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Model {
    Textbook,
}

choices!(Model { Textbook = "textbook" });

settings!(EstimateSettings {
    /// The formulas that estimate rows.
    "estimate.model" => model: Model = Model::Textbook,
});
