use super::settings;

settings!(PassSettings {
    /// The passes to skip, or `all` for every optional one.
    "passes.disabled" => disabled: Vec<String> = Vec::new(),
    /// The order in which passes run, where it is not the usual one.
    "passes.order" => order: Vec<String> = Vec::new(),
});
