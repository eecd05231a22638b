//! `tpcds SCALE FOLDER`: writes TPC-DS's tables as `dsdgen` does, for the tests that run its queries.

use std::error::Error;
use std::fs;
use std::path::PathBuf;

use tpcdsgen::config::{SessionBuilder, Table};
use tpcdsgen::row::*;

/// This table has 1.9 million rows at any scale. The first 5,600 hold every combination that queries ask for.
const DEMOGRAPHICS: u64 = 5600;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [scale, folder] = arguments.as_slice() else {
        return Err("usage: tpcds SCALE FOLDER".into());
    };
    let (session, folder) = (
        SessionBuilder::new()
            .with_scale_factor(scale.parse()?)
            .build()?,
        PathBuf::from(folder),
    );
    fs::create_dir_all(&folder)?;
    // A table of returns is generated from the rows of its sales.
    let rows = |table| match table {
        Table::CustomerDemographics => DEMOGRAPHICS,
        Table::CatalogReturns => session.get_scaling().get_row_count(Table::CatalogSales),
        Table::StoreReturns => session.get_scaling().get_row_count(Table::StoreSales),
        Table::WebReturns => session.get_scaling().get_row_count(Table::WebSales),
        _ => session.get_scaling().get_row_count(table),
    };
    macro_rules! write_tables {
        ($($table:ident: $generator:ident,)*) => {$(
            let lines = $generator::new(session.clone(), rows(Table::$table)).map(|row| format!("{row}\n"));
            fs::write(folder.join(format!("{}.dat", Table::$table.get_name())), lines.collect::<String>())?;
        )*};
    }
    write_tables! {
        CallCenter: CallCenterRowGenerator,
        CatalogPage: CatalogPageRowGenerator,
        CatalogReturns: CatalogReturnsRowGenerator,
        CatalogSales: CatalogSalesRowGenerator,
        Customer: CustomerRowGenerator,
        CustomerAddress: CustomerAddressRowGenerator,
        CustomerDemographics: CustomerDemographicsRowGenerator,
        DateDim: DateDimRowGenerator,
        HouseholdDemographics: HouseholdDemographicsRowGenerator,
        IncomeBand: IncomeBandRowGenerator,
        Inventory: InventoryRowGenerator,
        Item: ItemRowGenerator,
        Promotion: PromotionRowGenerator,
        Reason: ReasonRowGenerator,
        ShipMode: ShipModeRowGenerator,
        Store: StoreRowGenerator,
        StoreReturns: StoreReturnsRowGenerator,
        StoreSales: StoreSalesRowGenerator,
        TimeDim: TimeDimRowGenerator,
        Warehouse: WarehouseRowGenerator,
        WebPage: WebPageRowGenerator,
        WebReturns: WebReturnsRowGenerator,
        WebSales: WebSalesRowGenerator,
        WebSite: WebSiteRowGenerator,
    }
    Ok(())
}
