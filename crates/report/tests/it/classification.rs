//! Expected reports are the output of scikit-learn 1.9.1's `classification_report`.

use std::assert_matches;

use evalcore::classification::Confusion;
use evalcore::multilabel::{LabelSets, Multilabel};
use evalcore::{Error, InputError};
use report::{ClassificationReport, Table};

const TRUTH: [u8; 8] = [0, 1, 2, 2, 2, 1, 0, 2];
const PREDICTED: [u8; 8] = [0, 0, 2, 2, 1, 1, 0, 0];

#[test]
fn layout_matches_scikit_learn() {
    let counts = Confusion::new(TRUTH, PREDICTED).unwrap();
    let expected = "
              precision    recall  f1-score   support

           0       0.50      1.00      0.67         2
           1       0.50      0.50      0.50         2
           2       1.00      0.50      0.67         4

    accuracy                           0.62         8
   macro avg       0.67      0.67      0.61         8
weighted avg       0.75      0.62      0.62         8
";
    assert_eq!(ClassificationReport::new(&counts).to_string(), expected[1..]);
}

#[test]
fn excluding_a_class_replaces_accuracy_with_the_micro_average() -> evalcore::Result<()> {
    let counts = Confusion::new(TRUTH, PREDICTED)?.with_labels(&[2, 0])?;
    let report = ClassificationReport::new(&counts);
    let expected = "
                    precision    recall  f1-score   support

a rather long name     1.0000    0.5000    0.6667         4
              zero     0.5000    1.0000    0.6667         2

         micro avg     0.6667    0.6667    0.6667         6
         macro avg     0.7500    0.7500    0.6667         6
      weighted avg     0.8333    0.6667    0.6667         6
";
    assert_eq!(
        report.with_names(["a rather long name", "zero"])?.with_digits(4).to_string(),
        expected[1..]
    );
    Ok(())
}

#[test]
fn weighted_counts_give_a_weighted_report() {
    let counts =
        Confusion::weighted(TRUTH, PREDICTED, [0.5, 1.0, 2.0, 1.25, 1.0, 0.5, 1.0, 1.0]).unwrap();
    let expected = "
              precision    recall  f1-score   support

           0       0.43      1.00      0.60       1.5
           1       0.33      0.33      0.33       1.5
           2       1.00      0.62      0.76      5.25

    accuracy                           0.64      8.25
   macro avg       0.59      0.65      0.57      8.25
weighted avg       0.77      0.64      0.66      8.25
";
    assert_eq!(ClassificationReport::new(&counts).to_string(), expected[1..]);
}

#[test]
fn multilabel_report_has_the_micro_and_samples_averages() {
    let truth = LabelSets::new([vec!["art", "news"], vec!["sport"], vec!["news"]]);
    let predicted = LabelSets::new([vec!["news"], vec!["sport", "art"], vec!["art", "news"]]);
    let counts = Multilabel::new(&truth, &predicted).unwrap();
    let expected = "
              precision    recall  f1-score   support

         art       0.00      0.00      0.00         1
        news       1.00      1.00      1.00         2
       sport       1.00      1.00      1.00         1

   micro avg       0.60      0.75      0.67         4
   macro avg       0.67      0.67      0.67         4
weighted avg       0.75      0.75      0.75         4
 samples avg       0.67      0.83      0.67         4
";
    assert_eq!(ClassificationReport::multilabel(&counts).to_string(), expected[1..]);
}

#[test]
fn undefined_class_value_has_a_footnote() {
    let counts = Confusion::new(["猫", "狗", "狗"], ["狗", "狗", "bird"]).unwrap();
    let report = ClassificationReport::new(&counts);
    insta::assert_snapshot!("marked", format!("{report}\n{}", report.to_table()));
}

#[test]
fn name_count_must_equal_class_count() {
    let counts = Confusion::new(TRUTH, PREDICTED).unwrap();
    assert_matches!(
        ClassificationReport::new(&counts).with_names(["a", "b"]),
        Err(Error::Input(InputError::Length { argument: "names", found: 2, expected: 3 }))
    );
}

#[test]
fn averages_of_empty_counts_are_undefined() {
    let report = ClassificationReport::new(&Confusion::<u8>::default()).to_string();
    assert!(report.contains("undefined") && !report.contains("0.00"), "{report}");
}

#[test]
fn large_matrix_lists_its_largest_cells() {
    let labels: Vec<String> = (0..21_841).map(|class| format!("c{class}")).collect();
    let diagonal = (0..labels.len()).map(|class| (class, class, 30.0));
    let cells = diagonal.chain([(7, 9, 2.0), (20_000, 3, 10.0)]);
    let expected = "\
The 2 largest of 2 confusions
true    predicted  rows  share of class
──────  ─────────  ────  ──────────────
c20000  c3           10          0.2500
c7      c9            2          0.0625
";
    assert_eq!(Table::confusion(&labels, cells.clone()).to_string(), expected);
    let overlaps = Table::contingency(&labels, &labels, cells).to_string();
    assert!(overlaps.starts_with("The 15 largest of 21,843 overlaps"));
}
