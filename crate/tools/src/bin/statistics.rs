//! Writes the statistics that ship with the built-in datasets. Run it after changing a generator or ANALYZE.

use std::error::Error;

use engine::Database;
use engine::dataset::Dataset;

fn main() -> Result<(), Box<dyn Error>> {
    for dataset in Dataset::ALL {
        let name = dataset.name();
        let file = dataset.gather_statistics_file(Database::dataset(name, None)?.catalog())?;
        std::fs::write(
            format!(
                "{}/../exec/src/dataset/{name}/statistics.tsv",
                env!("CARGO_MANIFEST_DIR")
            ),
            file,
        )?;
    }
    Ok(())
}
