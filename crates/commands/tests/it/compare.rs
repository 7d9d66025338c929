//! `compare` infers the direction and the layout of a table, or refuses it.

use approx::assert_relative_eq;
use commands::{ErrorKind, compare};
use evalcore::Direction;

use crate::fixtures::*;

const TWO_FOLDS: &str = "--over folds --folds 2";

#[test]
fn direction_follows_the_metric_in_the_column_names() {
    let find_direction = |rows: &str, arguments: &str| {
        run_compare(rows, &format!("{TWO_FOLDS} {arguments}")).unwrap().direction
    };
    assert_eq!(find_direction("svm_rmse,forestRMSE 1,2 1.1,2.5", ""), Direction::Lower);
    assert_eq!(
        find_direction("svm_rmse,forest_rmse 1,2 1.1,2.5", "--higher-is-better"),
        Direction::Higher
    );
    assert_eq!(
        find_direction("a_neg_log_loss,b_neg_log_loss -1,-2 -1.1,-2.5", ""),
        Direction::Higher
    );
    assert_eq!(find_direction("svm,forest 0.7,0.8 0.6,0.9", ""), Direction::Higher);
    assert_eq!(find_direction("svm,forest 0.7,0.8 0.6,0.9", "--lower-is-better"), Direction::Lower);
    assert_eq!(
        find_direction("a_time,b_time 1,2 1.1,2.5", "--models a_time,b_time"),
        Direction::Lower
    );
    let ambiguous = run_compare("sgd_log_loss,forest 0.7,0.8 0.6,0.9", TWO_FOLDS);
    assert_error(ambiguous, ErrorKind::MissingOption, &["lower_is_better", "higher_is_better"]);
}

#[test]
fn direction_of_model_files_follows_the_value_column() {
    let inputs = vec![
        create_input("good.csv", "fold,mae 1,1 2,1.1"),
        create_input("bad.csv", "fold,mae 2,2.5 1,2"),
    ];
    let result =
        compare::run(inputs, &parse_options("--value mae --over folds --folds 2")).unwrap();
    assert_eq!(result.models[0].rank, 1.0);
    assert_eq!(result.models[1].scores, [2.0, 2.5]);
}

#[test]
fn columns_that_are_not_scores_in_one_metric_are_refused() {
    let tables = [
        "n_rows,a,b 0.1,0.7,0.8 0.2,0.6,0.9",
        "fit_time,a,b 0.1,0.7,0.8 0.2,0.6,0.9",
        "param_c,a,b 0.1,0.7,0.8 0.2,0.6,0.9",
        "TaskID,a,b 0,0.7,0.8 1,0.6,0.9",
        "k,a,b 3,0.7,0.8 5,0.6,0.9",
        "c,a,b 71.5,0.7,0.8 62.5,0.6,0.9",
        "accuracy,f1 0.7,0.8 0.6,0.9",
        "classifier,train,test svm,0.7,0.8 forest,0.6,0.9",
    ];
    for rows in tables {
        assert_error(
            run_compare(rows, "--over datasets"),
            ErrorKind::IncomparableScores,
            &["models"],
        );
    }
    assert_eq!(run_compare(tables[0], "--over datasets --models a,b").unwrap().models.len(), 2);
    let too_few_rows = run_compare("a,b 0.7,0.8 0.6,0.9", "--over folds --folds 5");
    assert_error(too_few_rows, ErrorKind::IncomparableScores, &["folds", "models"]);
}

#[test]
fn cv_results_has_a_model_in_each_row() {
    let table = "mean_fit_time,params,split0_test_mae,split1_test_mae,split0_test_r2,split1_test_r2,split0_train_r2\n\
                 0.1,{'alpha': 1},-3,-4,0.5,0.7,0.9\n\
                 0.2,{'alpha': 9},-2,-2.5,0.8,0.9,0.9\n";
    assert_error(run_compare(table, TWO_FOLDS), ErrorKind::MissingOption, &["value"]);
    for (metric, expected_mean) in [("r2", 0.85), ("mae", -2.25)] {
        let models = run_compare(table, &format!("{TWO_FOLDS} --value {metric}")).unwrap().models;
        assert_eq!(models[1].name, "{'alpha': 9}");
        assert_eq!(models[1].rank, 1.0);
        assert_relative_eq!(models[1].mean, expected_mean, max_relative = 1e-12);
    }
}
