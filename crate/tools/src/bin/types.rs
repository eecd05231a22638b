//! Writes the TypeScript types of the public API, and an index of them: `types DIRECTORY`.

use std::error::Error;
use std::fs;
use std::path::PathBuf;

fn main() -> Result<(), Box<dyn Error>> {
    let directory = PathBuf::from(std::env::args().nth(1).ok_or("usage: types DIRECTORY")?);
    let types = directory.join("types");
    // A type that Rust no longer has must not linger.
    if types.exists() {
        fs::remove_dir_all(&types)?;
    }
    fs::create_dir_all(&types)?;
    planscope::export_types(&types)?;
    planscope::experiment::export_types(&types)?;

    let mut lines = Vec::new();
    for entry in fs::read_dir(&types)? {
        if let Some(name) = entry?.file_name().to_string_lossy().strip_suffix(".ts") {
            lines.push(format!("export type * from \"./types/{name}\";\n"));
        }
    }
    lines.sort();
    fs::write(directory.join("index.ts"), lines.concat())?;
    Ok(())
}
