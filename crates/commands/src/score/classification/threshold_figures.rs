//! Figures of a classifier's metrics as functions of the threshold.

use evalcore::Evaluation;
use evalcore::probability::sigmoid;
use evalcore::ranking::ThresholdRule;
use report::Figure;

use crate::figures::create_curve;
use crate::score::options::ScoreOptions;

/// Plots precision, recall and F1, and the cost under a cost rule, with `threshold` marked.
pub(super) fn plot_thresholds(
    evaluation: &Evaluation<'_>,
    threshold: Option<f64>,
    options: &ScoreOptions,
) -> Vec<Figure> {
    let Some(ranking) = evaluation.ranking().ok().filter(|ranking| ranking.positives() > 0.0)
    else {
        return Vec::new();
    };
    let positives = ranking.positives();
    // `compute_value` takes the true and the false positives.
    let trace_curve = |name: &str, compute_value: &dyn Fn(f64, f64) -> f64| {
        let points = ranking.score_counts().scan((0.0, 0.0), |(tp, fp), counts| {
            *tp += counts.positives;
            *fp += counts.negatives;
            let score = if options.logits { sigmoid(counts.score) } else { counts.score };
            Some((score, compute_value(*tp, *fp)))
        });
        create_curve(name, points)
    };
    let curves = [
        trace_curve("precision", &|tp, fp| tp / (tp + fp)),
        trace_curve("recall", &|tp, _| tp / positives),
        trace_curve("f1", &|tp, fp| 2.0 * tp / (tp + fp + positives)),
    ];
    let mut figures = vec![Figure::thresholds(curves, threshold)];
    if let Some(ThresholdRule::Cost { false_positive, false_negative }) = options.threshold {
        let cost =
            trace_curve("cost", &|tp, fp| false_positive * fp + false_negative * (positives - tp));
        figures.push(Figure::cost([cost], threshold));
    }
    figures
}
