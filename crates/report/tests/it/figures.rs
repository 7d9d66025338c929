use proptest::prelude::*;
use report::{Document, Figure};

use crate::gallery;
use crate::strategies::{arbitrary_figures, create_seeded_config};

/// Returns the position of the first text element with `content`.
fn find_text_position(svg: &str, content: &str) -> (f64, f64) {
    let document = roxmltree::Document::parse(svg).unwrap();
    let text = document.descendants().find(|node| node.text() == Some(content)).unwrap();
    ["x", "y"].map(|name| text.attribute(name).unwrap().parse().unwrap()).into()
}

#[test]
fn figures_match_their_snapshots() {
    for figure in gallery::build_typical_document().figures() {
        insta::assert_snapshot!(figure.stem(), figure.to_svg());
    }
}

#[test]
fn true_labels_are_rows() {
    let cells = [(0, 0, 11.0), (0, 1, 77.0), (1, 0, 33.0), (1, 1, 55.0)];
    let svg = Figure::confusion(&["cat", "dog"], cells).to_svg();
    let [cat_as_cat, cat_as_dog, dog_as_cat] =
        ["11", "77", "33"].map(|count| find_text_position(&svg, count));
    assert!(cat_as_dog.0 > cat_as_cat.0 && cat_as_dog.1 == cat_as_cat.1);
    assert!(dog_as_cat.0 == cat_as_cat.0 && dog_as_cat.1 > cat_as_cat.1);
    let row_label = find_text_position(&svg, "cat");
    let title = find_text_position(&svg, "Predicted label");
    assert!(row_label.0 < cat_as_cat.0 && (row_label.1 - cat_as_dog.1).abs() < 5.0);
    assert!(title.1 > dog_as_cat.1);
}

#[test]
fn large_confusion_matrix_shows_the_most_confused_classes() {
    let labels: Vec<String> = (0..21_841).map(|class| format!("c{class}")).collect();
    let cells = (0..labels.len()).map(|class| (class, class, 50.0)).chain([(20_000, 777, 9.0)]);
    let figure = Figure::confusion(&labels, cells);
    assert!(figure.caption().ends_with("It shows the most confused 25 of 21,841 classes."));
    assert!(
        find_text_position(&figure.to_svg(), "c777").1
            < find_text_position(&figure.to_svg(), "c20000").1
    );
}

#[test]
fn stems_are_safe_and_distinct() {
    let mut document = Document::default();
    for subject in ["../A b", "a-b-2", "a/B", "模型", &"x".repeat(300)] {
        document.figure(Figure::roc([]).of(subject));
    }
    let stems: Vec<_> = document.figures().map(Figure::stem).collect();
    assert_eq!(stems[..4], ["roc-a-b", "roc-a-b-2", "roc-a-b-2-2", "roc-模型"]);
    assert_eq!(stems[4].len(), 48);
}

#[test]
fn edge_case_figures_are_well_formed() {
    gallery::build_edge_case_document().figures().for_each(assert_well_formed);
}

fn assert_well_formed(figure: &Figure) {
    let svg = figure.to_svg();
    for node in
        roxmltree::Document::parse(&svg).unwrap().descendants().filter(|node| node.is_element())
    {
        assert!(["svg", "rect", "g", "path", "text"].contains(&node.tag_name().name()));
        for attribute in node.attributes().filter(|attribute| attribute.name() != "aria-label") {
            assert!(
                !attribute.value().contains("NaN") && !attribute.value().contains("inf"),
                "{svg}"
            );
        }
    }
}

proptest! {
    #![proptest_config(create_seeded_config(150))]

    #[test]
    fn any_input_gives_a_well_formed_figure(figures in arbitrary_figures()) {
        figures.iter().for_each(assert_well_formed);
    }
}
