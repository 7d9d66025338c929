use approx::assert_relative_eq;
use outsample_data::datasets::{self, ALL};

#[test]
fn shapes_and_sums_are_scikit_learns() {
    let classified = [
        (datasets::iris(), (150, 4), 2078.7, 150),
        (datasets::wine(), (178, 13), 159_975.295_999, 167),
        (datasets::breast_cancer(), (569, 30), 1_056_474.459_635_6, 357),
        (datasets::digits(), (1797, 64), 561_718.0, 8070),
    ];
    for (set, shape, features, target) in classified {
        assert_eq!((set.features.dim(), set.target.sum()), (shape, target));
        assert_relative_eq!(set.features.sum(), features, max_relative = 1e-13);
        assert_eq!(set.target.iter().max(), Some(&(set.about.class_names.len() - 1)));
    }
    let diabetes = datasets::diabetes();
    assert_relative_eq!(diabetes.features.sum(), 276_404.233_6, max_relative = 1e-13);
    assert_relative_eq!(diabetes.target.sum(), 67_243.0);
}

#[test]
fn the_boston_lesson_keeps_490_tracts_and_one_feature() {
    let boston = datasets::boston();
    assert_eq!(boston.features.dim(), (506, 13));
    let lesson = boston.select(&["rm"]).unwrap().filter(|_, price| price < 50.0);
    assert_eq!((lesson.features.dim(), &lesson.feature_names[..]), ((490, 1), &["RM"][..]));
    assert_eq!((lesson.column("RM").unwrap()[0], lesson.target[0]), (6.575, 24.0));
    let error = boston.select(&["LSAT"]).unwrap_err();
    assert_eq!(error.kind(), outsample_data::ErrorKind::NoSuchColumn);
    assert!(error.hint().unwrap().to_string().starts_with("did you mean \"LSTAT\"?"));
}

#[test]
fn each_set_is_found_by_its_name() {
    assert!(ALL.iter().all(|&about| datasets::find(about.name) == Some(about)));
    assert_eq!(datasets::find("Breast_Cancer").unwrap().target, "benign");
    assert_eq!(datasets::find("mnist"), None);
}

#[cfg(feature = "read")]
#[test]
fn the_reader_gives_the_same_sets() {
    use outsample_data::{Input, ReadOptions, Request, Rule, Source};

    for set in [datasets::iris(), datasets::wine(), datasets::breast_cancer(), datasets::digits()] {
        let mut source =
            Source::open([Input::path_or_dataset(set.about.name)], &ReadOptions::default())
                .unwrap();
        let mut request = Request::new();
        let features = request.matrix(&set.feature_names, Rule::Finite);
        let target = request.labels(source.dataset().unwrap().target);
        let mut table = source.read(&request).unwrap();
        assert_eq!(table.take(features), set.features);
        assert!(table.take(target).codes.into_iter().map(|code| code as usize).eq(set.target));
    }
}
