use models::ndarray::{Array2, array};

use crate::fixtures::{assert_close, compute_scores, fit_classifier, generate_uniform};

#[test]
fn svm_finds_the_maximum_margin_for_any_scale_and_offset() {
    for (offset, scale) in [(0.0, 1.0), (1.7e9, 1.0), (0.0, 1e9), (5e20, 1e18)] {
        let features = array![[-7.0], [-2.0], [2.0], [3.0], [4.0]] * scale + offset;
        let model = fit_classifier("svm", &features, &[0, 0, 1, 1, 1], 2);
        let decisions = model.scores(features.view()).unwrap().unwrap().values.column(1).to_vec();
        assert_close(&decisions, &[-3.5, -1.0, 1.0, 1.5, 2.0], 1e-6, "margin");
    }
}

#[test]
fn large_scale_noise_does_not_mask_an_informative_feature() {
    for (class_count, scale) in [(2, 1e5), (3, 1e5), (2, 1e15), (3, 1e15)] {
        let labels: Vec<u32> = (0..30).map(|row| row % class_count).collect();
        let mut features =
            generate_uniform(5, 30, 2) * array![scale, 1.0] + array![3.0 * scale, 1.7e9];
        features
            .column_mut(1)
            .iter_mut()
            .zip(&labels)
            .for_each(|(x, &label)| *x += 12.0 * f64::from(label));
        for spec in ["svm", "logistic", "svm:c=1e9", "logistic:c=1e9"] {
            let model = fit_classifier(spec, &features, &labels, class_count as usize);
            assert_eq!(model.predict(features.view()).unwrap(), labels, "{spec}");
        }
    }
}

#[test]
fn class_with_a_single_row_is_separated() {
    let features =
        Array2::from_shape_fn(
            (22, 1),
            |(row, _)| if row == 6 { 10.0 } else { -10.0 - (row % 4) as f64 },
        );
    let labels: Vec<u32> = (0..22).map(|row| u32::from(row == 6)).collect();
    for spec in ["svm", "logistic"] {
        let predicted =
            fit_classifier(spec, &features, &labels, 2).predict(array![[11.0], [-9.0]].view());
        assert_eq!(predicted.unwrap(), [1, 0]);
    }
}

#[test]
fn class_without_training_rows_has_the_lowest_score() {
    let features = array![[0.0], [1.0], [8.0], [9.0]];
    for (spec, absent_score) in [("svm", -1.0), ("logistic", 0.0)] {
        for labels in [[0, 0, 2, 2], [2, 2, 2, 2]] {
            let model = fit_classifier(spec, &features, &labels, 3);
            assert_eq!(model.predict(features.view()).unwrap(), labels);
            let scores = model.scores(features.view()).unwrap().unwrap();
            assert_eq!(scores.to_labels(), labels);
            assert_eq!(scores.values.column(1).to_vec(), [absent_score; 4]);
        }
    }
}

#[test]
fn replicating_rows_across_blocks_equals_multiplying_c() {
    let features = generate_uniform(6, 60, 20);
    let labels: Vec<u32> = (0..60).map(|row| row % 2).collect();
    let replicated =
        Array2::from_shape_fn((1_800, 20), |(row, column)| features[[row % 60, column]]);
    for name in ["svm", "logistic"] {
        let original_model = fit_classifier(&format!("{name}:c=3"), &features, &labels, 2);
        let replicated_model =
            fit_classifier(&format!("{name}:c=0.1"), &replicated, &labels.repeat(30), 2);
        assert_close(
            &compute_scores(&replicated_model, features.view()),
            &compute_scores(&original_model, features.view()),
            1e-6,
            name,
        );
    }
}

/// Columns of zeros leave the optimum unchanged, but make the solver start with a Jacobi preconditioner.
#[test]
fn jacobi_phase_does_not_change_the_logistic_fit() {
    for (class_count, spec, common_scale) in
        [(2, "logistic", 0.0), (3, "logistic", 0.0), (2, "logistic:c=1e6", 1e3)]
    {
        let random = generate_uniform(7, 140, 13);
        let labels =
            Vec::from_iter(random.outer_iter().map(|x| (2.0 + x[0] + x[1]) as u32 % class_count));
        let compute_value = |(row, column)| {
            if column < 12 { random[[row, column]] + common_scale * random[[row, 12]] } else { 0.0 }
        };
        let [narrow_scores, padded_scores] = [12, 130].map(|column_count| {
            let features = Array2::from_shape_fn((140, column_count), compute_value);
            compute_scores(
                &fit_classifier(spec, &features, &labels, class_count as usize),
                features.view(),
            )
        });
        assert_close(&padded_scores, &narrow_scores, 1e-8, spec);
    }
}

#[test]
fn majority_predicts_the_first_most_frequent_class() {
    let features = Array2::zeros((5, 0));
    let model = fit_classifier("majority", &features, &[2, 1, 2, 1, 0], 3);
    assert_eq!(model.predict(features.view()).unwrap(), [1; 5]);
    assert_eq!(compute_scores(&model, features.view())[..3], [0.2, 0.4, 0.4]);
}

#[test]
fn svm_converges_where_long_steps_would_cycle() {
    let features = array![
        [1.3835518335, 1.8988765015],
        [10.2526801319, 1.2815439211],
        [2.9972798615, 2.3743283057],
        [10.8528533449, 0.7387744111],
        [12.7283164302, 0.2420884881],
        [2.8573653846, 0.509106156]
    ];
    let labels = [0, 1, 0, 1, 1, 0];
    assert_eq!(
        fit_classifier("svm", &features, &labels, 2).predict(features.view()).unwrap(),
        labels
    );
}
