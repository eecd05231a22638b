//! The 22 queries: `tpchgen`'s templates, filled with the standard's validation parameters.

use crate::dataset::Example;

/// Title, parameters (separated by `|`) and row limit.
const QUERIES: [(&str, &str, Option<u32>); 22] = [
    ("Pricing summary", "90", None),
    ("Minimum cost supplier", "15|BRASS|EUROPE", Some(100)),
    ("Shipping priority", "BUILDING|1995-03-15", Some(10)),
    ("Order priority checking", "1993-07-01", None),
    ("Local supplier volume", "ASIA|1994-01-01", None),
    ("Forecasting revenue change", "1994-01-01|0.06|24", None),
    ("Volume shipping", "FRANCE|GERMANY", None),
    (
        "National market share",
        "BRAZIL|AMERICA|ECONOMY ANODIZED STEEL",
        None,
    ),
    ("Product type profit", "green", None),
    ("Returned items", "1993-10-01", Some(20)),
    ("Important stock", "GERMANY|:fraction", None),
    (
        "Shipping modes and order priority",
        "MAIL|SHIP|1994-01-01",
        None,
    ),
    ("Customer distribution", "special|requests", None),
    ("Promotion effect", "1995-09-01", None),
    ("Top supplier", "1996-01-01", None),
    (
        "Parts and suppliers",
        "Brand#45|MEDIUM POLISHED|49|14|23|45|19|3|36|9",
        None,
    ),
    ("Small-quantity-order revenue", "Brand#23|MED BOX", None),
    ("Large volume customers", "300", Some(100)),
    (
        "Discounted revenue",
        "Brand#12|Brand#23|Brand#34|1|10|20",
        None,
    ),
    ("Potential part promotion", "forest|1994-01-01|CANADA", None),
    (
        "Suppliers who kept orders waiting",
        "SAUDI ARABIA",
        Some(100),
    ),
    ("Global sales opportunity", "13|31|23|29|30|18|17", None),
];

pub fn examples(scale: f64) -> Vec<Example> {
    let fill = |(number, &(title, parameters, limit)): (i32, &(&str, &str, Option<u32>))| {
        let template = tpchgen::q_and_a::queries::query(number)?;
        let mut sql = as_one_query(template.trim())
            .replace(" day (3)", " day")
            .replace('\t', "  ");
        let parameters: Vec<_> = parameters.split('|').collect();
        // Backwards, so that :1 does not eat the start of :10.
        for (index, value) in parameters.iter().enumerate().rev() {
            sql = sql.replace(&format!(":{}", index + 1), value);
        }
        sql = sql
            .replace(":fraction", &format!("{:.7}", 0.0001 / scale))
            .trim_end_matches(';')
            .to_owned();
        if let Some(limit) = limit {
            sql += &format!("\nlimit {limit}");
        }
        Some(Example {
            name: format!("q{number}"),
            title: title.to_owned(),
            sql,
        })
    };
    (1..).zip(&QUERIES).filter_map(fill).collect()
}

/// Q15 creates a view, reads it and drops it. A CTE says the same in one statement.
fn as_one_query(template: &str) -> String {
    let Some(view) = template.strip_prefix("create view ") else {
        return template.to_owned();
    };
    let view = view
        .replace("revenue:s", "revenue")
        .replacen(" as\n", " as (\n", 1);
    let parts: Vec<_> = view.split(';').collect();
    format!("with {}\n){}", parts[0], parts[1])
}
