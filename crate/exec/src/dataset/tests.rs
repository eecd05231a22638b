use super::Dataset;

#[test]
fn the_shipped_statistics_are_those_of_the_generated_rows() {
    for dataset in Dataset::ALL {
        let gathered = dataset
            .gather_statistics_file(&sql::catalog(dataset.schema()).unwrap())
            .unwrap();
        assert!(
            gathered == dataset.statistics_file(),
            "{} is out of date: run `npm run statistics`",
            dataset.name()
        );
    }
}
