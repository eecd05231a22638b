//! Writes the TypeScript types of the public API, and an index of them: `types DIRECTORY`.

use std::error::Error;
use std::fs;
use std::path::PathBuf;

use ts_rs::{Config, ExportError, TS};

type Export = fn(&Config) -> Result<(), ExportError>;

/// Each type that crosses into JavaScript. Those that it is made of are written with it.
const EXPORTS: &[Export] = &[
    engine::Explanation::export_all,
    engine::Scenario::export_all,
    engine::beliefs::Edit::export_all,
    engine::beliefs::EntryName::export_all,
    engine::counting::CountedSubset::export_all,
    engine::database::BlockCounts::export_all,
    engine::dataset::Example::export_all,
    engine::execution::Progress::export_all,
    engine::export::ExportFormat::export_all,
    engine::import::FolderFile::export_all,
    engine::import::LoadStep::export_all,
    engine::import::WorkloadFolder::export_all,
    engine::query_graph::GraphShape::export_all,
    engine::query_graph::Sandbox::export_all,
    experiments::real_plan::RealComparison::export_all,
    experiments::two_plans::TwoPlans::export_all,
    experiments::two_plans::TwoPlansRequest::export_all,
    experiments::workload::Assessment::export_all,
    experiments::workload::Pairings::export_all,
    io::TextColumn::export_all,
    io::csv::CsvOptions::export_all,
    io::explain::RealPlan::export_all,
    io::parquet::ParquetSlice::export_all,
    optimizer::settings::Profile::export_all,
    optimizer::settings::SettingInfo::export_all,
    plan::Inference::export_all,
    views::catalog::DatasetTable::export_all,
    views::catalog::TableView::export_all,
    views::diagnostic::Diagnostic::export_all,
    views::execution::RunReport::export_all,
    views::explain::ExplainView::export_all,
    views::passes::PassLoss::export_all,
    views::passes::PassRules::export_all,
    views::passes::PassView::export_all,
    views::plan_tree::PlanView::export_all,
    views::search::DphypView::export_all,
    views::search::Formula::export_all,
    views::search::GraphView::export_all,
    views::search::IkkbzView::export_all,
    views::search::Lattice::export_all,
    views::search::MemoListing::export_all,
    views::search::MemoTable::export_all,
    views::search::MemoWindow::export_all,
    views::search::AlgorithmView::export_all,
    views::search::SetPlan::export_all,
    views::search::PairFilter::export_all,
    views::search::PairWindow::export_all,
    views::search::PassWindow::export_all,
    views::search::SearchView::export_all,
    views::statistics::Change::export_all,
    views::statistics::Distribution::export_all,
    views::statistics::StorageView::export_all,
    views::statistics::TableBeliefs::export_all,
    views::statistics::Why::export_all,
    views::timeline::Outline::export_all,
    views::timeline::StepView::export_all,
    views::transfer::BloomExample::export_all,
    views::transfer::FalsePositives::export_all,
    views::transfer::TransferView::export_all,
];

fn main() -> Result<(), Box<dyn Error>> {
    let directory = PathBuf::from(std::env::args().nth(1).ok_or("usage: types DIRECTORY")?);
    let types = directory.join("types");
    // A type that Rust no longer has must not linger.
    if types.exists() {
        fs::remove_dir_all(&types)?;
    }
    fs::create_dir_all(&types)?;
    let config = Config::new().with_out_dir(&types).with_large_int("number");
    for export in EXPORTS {
        export(&config)?;
    }
    let mut by_name = String::new();
    for entry in experiments::EXPERIMENTS {
        let [request, report] = (entry.export_types)(&config)?;
        let name = entry.name;
        by_name += &format!("  {name:?}: {{ request: T.{request}; report: T.{report} }};\n");
    }
    let import = "import type * as T from \"../index\";";
    let text = format!("{import}\n\nexport type Experiments = {{\n{by_name}}};\n");
    fs::write(types.join("Experiments.ts"), text)?;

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
