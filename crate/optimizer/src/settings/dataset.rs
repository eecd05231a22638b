use super::settings;

settings!(DatasetSettings {
    /// The size of a built-in dataset. Each has its own default.
    "dataset.scale" => scale: Option<f64> = None,
});
