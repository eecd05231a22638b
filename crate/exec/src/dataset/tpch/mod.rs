//! TPC-H, from `tpchgen`. Keys, quantities, prices and dates are the standard's; comments differ,
//! since they are cut from a smaller pool of text.

mod queries;

use std::sync::LazyLock;

use tpchgen::distribution::Distributions;
use tpchgen::generators::{
    CustomerGenerator, LineItemGenerator, NationGenerator, OrderGenerator, PartGenerator,
    PartSuppGenerator, RegionGenerator, SupplierGenerator,
};
use tpchgen::text::TextPool;

use super::Source;
use super::rows::{Cell, Rows, row};
pub use queries::examples;

/// The standard's pool of 300 MiB takes seconds to build.
const TEXT_POOL_BYTES: i32 = 1 << 20;
const ROWS_AT_SCALE_ONE: f64 = 8_661_245.0;

static TEXT: LazyLock<TextPool> =
    LazyLock::new(|| TextPool::new(TEXT_POOL_BYTES, Distributions::static_default()));

/// Writes a table's next row, or returns false at its end.
type TableSource = Box<dyn FnMut(&mut Rows) -> bool>;

pub struct Tpch {
    /// The tables still to be written, the next one last.
    pending: Vec<TableSource>,
    written: f64,
    expected: f64,
}

fn table<I: Iterator + 'static>(
    mut items: I,
    mut write: impl FnMut(I::Item, &mut Rows) + 'static,
) -> TableSource {
    Box::new(move |rows| items.next().map(|item| write(item, rows)).is_some())
}

impl Tpch {
    #[rustfmt::skip]
    pub fn new(scale: f64) -> Self {
        use Cell::Shown;
        let (words, text) = (Distributions::static_default(), &*TEXT);
        let mut recent_pairs = Vec::new();
        let mut pending = vec![
            table(RegionGenerator::new_with_distributions_and_text_pool(words, text).iter(), |r, rows| {
                rows.push(0, row![r.r_regionkey, r.r_name, r.r_comment]);
            }),
            table(NationGenerator::new_with_distributions_and_text_pool(words, text).iter(), |n, rows| {
                rows.push(1, row![n.n_nationkey, n.n_name, n.n_regionkey, n.n_comment]);
            }),
            table(PartGenerator::new_with_distributions_and_text_pool(scale, 1, 1, words, text).iter(), |p, rows| {
                rows.push(2, row![
                    p.p_partkey, Shown(&p.p_name), Shown(&p.p_mfgr), Shown(&p.p_brand), p.p_type, p.p_size,
                    p.p_container, p.p_retailprice.0, p.p_comment,
                ]);
            }),
            table(SupplierGenerator::new_with_distributions_and_text_pool(scale, 1, 1, words, text).iter(), |s, rows| {
                rows.push(3, row![
                    s.s_suppkey, Shown(&s.s_name), Shown(&s.s_address), s.s_nationkey, Shown(&s.s_phone),
                    s.s_acctbal.0, &s.s_comment,
                ]);
            }),
            table(PartSuppGenerator::new_with_text_pool(scale, 1, 1, text).iter(), move |ps, rows| {
                // With very few suppliers the standard's formula repeats a pair, which would break the key.
                let pair = (ps.ps_partkey, ps.ps_suppkey);
                recent_pairs.retain(|&(part, _)| part == ps.ps_partkey);
                if !recent_pairs.contains(&pair) {
                    recent_pairs.push(pair);
                    rows.push(4, row![pair.0, pair.1, ps.ps_availqty, ps.ps_supplycost.0, ps.ps_comment]);
                }
            }),
            table(CustomerGenerator::new_with_distributions_and_text_pool(scale, 1, 1, words, text).iter(), |c, rows| {
                rows.push(5, row![
                    c.c_custkey, Shown(&c.c_name), Shown(&c.c_address), c.c_nationkey, Shown(&c.c_phone),
                    c.c_acctbal.0, c.c_mktsegment, c.c_comment,
                ]);
            }),
            table(OrderGenerator::new_with_distributions_and_text_pool(scale, 1, 1, words, text).iter(), |o, rows| {
                rows.push(6, row![
                    o.o_orderkey, o.o_custkey, o.o_orderstatus.as_str(), o.o_totalprice.0,
                    o.o_orderdate.to_unix_epoch(), o.o_orderpriority, Shown(&o.o_clerk), o.o_shippriority, o.o_comment,
                ]);
            }),
            table(LineItemGenerator::new_with_distributions_and_text_pool(scale, 1, 1, words, text).iter(), |l, rows| {
                rows.push(7, row![
                    l.l_orderkey, l.l_partkey, l.l_suppkey, l.l_linenumber, l.l_quantity * 100, l.l_extendedprice.0,
                    l.l_discount.0, l.l_tax.0, l.l_returnflag, l.l_linestatus, l.l_shipdate.to_unix_epoch(),
                    l.l_commitdate.to_unix_epoch(), l.l_receiptdate.to_unix_epoch(), l.l_shipinstruct, l.l_shipmode,
                    l.l_comment,
                ]);
            }),
        ];
        pending.reverse();
        Self { pending, written: 0.0, expected: ROWS_AT_SCALE_ONE * scale }
    }
}

impl Source for Tpch {
    fn step(&mut self, rows: &mut Rows) -> bool {
        self.pending.pop_if(|table| !table(rows));
        self.written += 1.0;
        !self.pending.is_empty()
    }

    fn progress(&self) -> f64 {
        self.written / self.expected
    }
}
