//! Generates the TypeScript types.

use std::path::Path;

use ts_rs::{Config, ExportError, TS};

/// Writes each type that crosses into JavaScript, and those that it is made of.
pub fn export_types(directory: &Path) -> Result<(), ExportError> {
    let config = Config::new()
        .with_out_dir(directory)
        .with_large_int("number");
    let exports = [
        crate::Explanation::export_all,
        crate::Scenario::export_all,
        crate::counting::CountedSubset::export_all,
        crate::database::BlockCounts::export_all,
        crate::dataset::Example::export_all,
        crate::execution::Progress::export_all,
        crate::execution::RunReport::export_all,
        crate::export::ExportFormat::export_all,
        io::explain::RealPlan::export_all,
        crate::import::CsvOptions::export_all,
        crate::import::LoadStep::export_all,
        crate::import::TextColumn::export_all,
        crate::import::ParquetSlice::export_all,
        crate::beliefs::Change::export_all,
        crate::beliefs::Distribution::export_all,
        crate::beliefs::Edit::export_all,
        crate::beliefs::TableBeliefs::export_all,
        crate::beliefs::Why::export_all,
        crate::import::FolderFile::export_all,
        crate::import::WorkloadFolder::export_all,
        crate::passes::PassLoss::export_all,
        crate::passes::PassRules::export_all,
        crate::passes::PassView::export_all,
        plan::Inference::export_all,
        crate::beliefs::StorageView::export_all,
        crate::query_graph::GraphShape::export_all,
        crate::query_graph::Sandbox::export_all,
        crate::search::DphypView::export_all,
        crate::search::Formula::export_all,
        crate::search::GraphView::export_all,
        crate::search::IkkbzView::export_all,
        crate::search::Lattice::export_all,
        crate::search::PairFilter::export_all,
        crate::search::PairWindow::export_all,
        crate::search::PassWindow::export_all,
        crate::search::MemoWindow::export_all,
        crate::search::SearchView::export_all,
        crate::transfer::BloomExample::export_all,
        crate::transfer::FalsePositives::export_all,
        crate::transfer::TransferView::export_all,
        crate::view::Diagnostic::export_all,
        crate::view::Outline::export_all,
        crate::view::PlanView::export_all,
        crate::view::StepView::export_all,
        crate::view::TableView::export_all,
        optimizer::settings::Profile::export_all,
        optimizer::settings::SettingInfo::export_all,
    ];
    exports.iter().try_for_each(|export| export(&config))
}
