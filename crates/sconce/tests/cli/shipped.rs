use crate::{Desk, shipped};

#[test]
fn every_ruling_example_and_study_passes() {
    let result = Desk::with(&[]).run(&["test", &shipped(""), "--json"]).json();
    assert_eq!(result["failed"], 0);
    assert!(result["passed"].as_u64().unwrap() > 50);
}
