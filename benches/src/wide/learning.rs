//! Every splitter, and every model fitted directly and cross-validated.

use anyhow::{Context, Result, bail};
use outsample::models::{AnyLearner, Feature, ModelSpec};
use outsample::{
    Bootstrap, CrossValidation, GivenFolds, HoldOut, KFold, LeaveOneOut, Metric, Rows, Seed,
    Splitter, Target, TimeSeries, Training,
};

use super::recorder::Recorder;
use super::series::Series;
use crate::data::Data;

const REGRESSORS: &[&str] = &["mean", "linear", "ridge", "ridge:scale=true"];
const CLASSIFIERS: &[&str] = &["majority", "logistic", "svm", "logistic:scale=true"];

pub(super) fn list_series() -> Vec<Series> {
    let build_series = |name, specs: &'static [&str], generate_data: fn(usize) -> Data| {
        Series::new(name, move |row_count, recorder| {
            time_models(recorder, specs, &generate_data(row_count))
        })
    };
    vec![
        Series::new("splitters", |row_count, recorder| {
            time_splitters(recorder, Data::generate_labels(row_count, 5))
        }),
        Series::new("splitters/1000-classes", |row_count, recorder| {
            time_splitters(recorder, Data::generate_labels(row_count, 1000.min(row_count / 20)))
        }),
        build_series("regressors", REGRESSORS, |row_count| Data::generate_linear(row_count, 10)),
        build_series("regressors/weights", &["linear", "ridge"], |row_count| {
            Data::generate_linear(row_count, 10).with_weights()
        }),
        build_series("regressors/column-major", &["linear"], |row_count| {
            to_column_major(Data::generate_linear(row_count, 10))
        }),
        build_series("regressors/collinear", &["linear"], |row_count| {
            make_collinear(Data::generate_linear(row_count, 10))
        }),
        build_series("regressors/polynomial", &["linear:degree=2"], |row_count| {
            Data::generate_linear(row_count, 5)
        }),
        build_series("regressors/500-columns", &["linear", "ridge"], |row_count| {
            Data::generate_linear(row_count, 500)
        })
        .with_max_row_count(10_000),
        Series::new("leave-one-out", |row_count, recorder| {
            time_leave_one_out(recorder, REGRESSORS, &Data::generate_linear(row_count, 10))
        }),
        Series::new("leave-one-out/500-columns", |row_count, recorder| {
            time_leave_one_out(recorder, &["ridge"], &Data::generate_linear(row_count, 500))
        })
        .with_max_row_count(10_000),
        build_series("classifiers", CLASSIFIERS, |row_count| {
            Data::generate_blobs(row_count, 10, 2)
        }),
        build_series("classifiers/weights", &["logistic", "svm"], |row_count| {
            Data::generate_blobs(row_count, 10, 2).with_weights()
        })
        .with_max_row_count(100_000),
        build_series("classifiers/10-classes", &["logistic", "svm"], |row_count| {
            Data::generate_blobs(row_count, 10, 10)
        })
        .with_max_row_count(100_000),
        build_series("classifiers/500-columns", &["logistic", "svm"], |row_count| {
            Data::generate_blobs(row_count, 500, 2)
        })
        .with_max_row_count(10_000),
    ]
}

fn to_column_major(data: Data) -> Data {
    Data { matrix: data.matrix.t().as_standard_layout().into_owned().reversed_axes(), ..data }
}

fn make_collinear(mut data: Data) -> Data {
    data.matrix.outer_iter_mut().for_each(|mut row| row[0] = row[1] + row[2]);
    data
}

fn time_splitters(recorder: &mut Recorder, data: Data) -> Result<()> {
    let data = data.with_groups();
    recorder.register_data(&data)?;
    let row_count = data.row_count();
    let seed = Seed::new(0);
    let plain = || Ok(Rows::new(row_count));
    let strata = || Rows::new(row_count).with_strata(&data.labels);
    let groups = || Rows::new(row_count).with_groups(&data.groups);
    let strata_and_groups = || strata()?.with_groups(&data.groups);
    let times = || Rows::new(row_count).with_times(&data.groups);
    let folds = KFold::new(5)?;
    let hold_outs = HoldOut::new(0.2)?.repeats(5);
    type Case<'a, R> = (&'a str, Option<&'a str>, &'a dyn Splitter, &'a dyn Fn() -> R);
    let cases: [Case<'_, _>; _] = [
        ("folds", Some("KFold"), &folds, &plain),
        ("shuffled folds", Some("shuffled KFold"), &folds.shuffled(seed), &plain),
        ("NumPy's folds", Some("shuffled KFold"), &folds.shuffled(Seed::numpy(0)), &plain),
        ("stratified folds", Some("StratifiedKFold"), &folds.shuffled(seed).stratified(), &strata),
        (
            "NumPy's stratified folds",
            Some("StratifiedKFold"),
            &folds.shuffled(Seed::numpy(0)).stratified(),
            &strata,
        ),
        ("grouped folds", Some("GroupKFold"), &folds, &groups),
        (
            "stratified grouped folds",
            Some("StratifiedGroupKFold"),
            &folds.shuffled(seed).stratified(),
            &strata_and_groups,
        ),
        ("hold-outs", Some("ShuffleSplit"), &hold_outs.shuffled(seed), &plain),
        ("NumPy's hold-outs", Some("ShuffleSplit"), &hold_outs.shuffled(Seed::numpy(0)), &plain),
        (
            "stratified hold-outs",
            Some("StratifiedShuffleSplit"),
            &hold_outs.shuffled(seed).stratified(),
            &strata,
        ),
        ("grouped hold-outs", Some("GroupShuffleSplit"), &hold_outs.shuffled(seed), &groups),
        ("bootstrap", Some("resample"), &Bootstrap::new(5, seed)?, &plain),
        (
            "stratified bootstrap",
            Some("stratified resample"),
            &Bootstrap::new(5, seed)?.stratified(),
            &strata,
        ),
        ("time series", None, &TimeSeries::new(5)?, &times),
        ("given folds", Some("PredefinedSplit"), &GivenFolds::new(&data.groups % 5)?, &plain),
    ];
    for (name, peer_call, splitter, build_rows) in cases {
        recorder.time_case(name, peer_call, || -> Result<usize> {
            let splits = splitter.split_rows(&build_rows()?)?;
            Ok(splits
                .iter()
                .map(|split| std::hint::black_box(split.train()).len() + split.test().len())
                .sum())
        })?;
    }
    recorder.time_case("test rows of leave-one-out", None, || {
        LeaveOneOut
            .split(row_count)
            .map(|splits| splits.iter().map(|split| split.test()[0]).sum::<usize>())
    })
}

fn build_learner(spec: &str, data: &Data) -> Result<AnyLearner> {
    let features = (0..data.matrix.ncols()).map(|column| Feature::numeric(format!("x{column}")));
    Ok(spec.parse::<ModelSpec>()?.build_learner(&Vec::from_iter(features))?)
}

fn time_leave_one_out(recorder: &mut Recorder, specs: &[&str], data: &Data) -> Result<()> {
    recorder.register_data(data)?;
    for &spec in specs {
        let AnyLearner::Regression(learner) = build_learner(spec, data)? else {
            bail!("{spec} is not a regressor")
        };
        let validation = CrossValidation::new(LeaveOneOut).metrics([Metric::Mse]);
        recorder.time_case(spec, (spec == "ridge").then_some("RidgeCV"), || {
            validation.run(&*learner, &data.matrix, &data.truth)
        })?;
    }
    Ok(())
}

fn time_models(recorder: &mut Recorder, specs: &[&str], data: &Data) -> Result<()> {
    recorder.register_data(data)?;
    for spec in specs {
        match build_learner(spec, data)? {
            AnyLearner::Regression(learner) => {
                let truth = data.truth.as_slice().context("the truth is contiguous")?;
                let training = Training::regression(data.matrix.view(), truth)?;
                time_model(recorder, spec, &*learner, training, Target::values(truth)?, data)?;
            }
            AnyLearner::Classification(learner) => {
                let target = Target::labels(&data.labels);
                let training = Training::classification(
                    data.matrix.view(),
                    target.truth(),
                    target.label_names().len(),
                )?;
                time_model(recorder, spec, &*learner, training, target.clone(), data)?;
            }
        }
    }
    Ok(())
}

fn time_model<'a, T: outsample::Supervised>(
    recorder: &mut Recorder,
    spec: &str,
    learner: &dyn outsample::Learner<Task = T>,
    training: Training<'a, T>,
    target: Target<T>,
    data: &'a Data,
) -> Result<()> {
    let (training, target) = match data.weights.as_slice().filter(|weights| !weights.is_empty()) {
        Some(weights) => (training.with_weights(weights)?, target.with_weights(weights)?),
        None => (training, target),
    };
    let [fit_name, validate_name] = ["fit", "validate"].map(|step| format!("{step} {spec}"));
    recorder.time_case(&fit_name, Some(&fit_name), || {
        learner.fit(&training)?.predict(data.matrix.view())
    })?;
    let validation = CrossValidation::new(KFold::new(5)?.shuffled(Seed::new(0)));
    recorder.time_case(&validate_name, Some(&validate_name), || {
        validation.run(learner, &data.matrix, &target)
    })
}
