//! The output for a seed is a compatibility guarantee: these values must never change.

use splits::{Plan, Rows, Scheme, Seed, Splitter, Stream};

/// The first words of ChaCha8 with a key and a nonce of zeros, from Strömbergson's test vectors.
#[test]
fn stream_matches_the_chacha8_test_vector() {
    let mut stream = Stream::new(0, "", 0);
    let words = [0x2fef_003e_u32, 0xd640_5f89, 0xe8b8_5b7f, 0xa1a5_091f];
    assert_eq!(words.map(|_| stream.below(1 << 31)), words.map(|word| word >> 1));
}

#[test]
fn seed_gives_the_same_splits_in_every_release() {
    let mut stream = Stream::new(7, "golden", 3);
    let bounded_draws = [1, 2, 1000, 3 << 30, u32::MAX].map(|bound| stream.below(bound));
    let mut lines = vec![format!("draws: {bounded_draws:?} {}", stream.uniform())];
    let ungrouped =
        Rows::new(24).with_strata(Vec::from_iter((0..24).map(|row| row * row % 7))).unwrap();
    let grouped =
        ungrouped.clone().with_groups(Vec::from_iter((0..24).map(|row| row * row % 29))).unwrap();
    for scheme in [Scheme::KFold, Scheme::HoldOut, Scheme::Bootstrap] {
        for (unit, rows) in [("rows", &ungrouped), ("groups", &grouped)] {
            for (stratify, shuffle) in [(false, true), (true, true), (false, false), (true, false)]
            {
                let repeats = Some(1 + usize::from(shuffle));
                let seed = Seed::new(7);
                let plan = Plan { scheme, stratify, shuffle, repeats, seed, ..Plan::default() };
                let splits = plan.split(rows).unwrap();
                let select_rows = |split: splits::Split| match scheme {
                    Scheme::Bootstrap => split.train(),
                    _ => split.test().to_vec(),
                };
                let row_sets = Vec::from_iter(splits.iter().map(select_rows));
                lines.push(format!(
                    "{scheme} of {unit}, stratify {stratify}, shuffle {shuffle}: {row_sets:?}"
                ));
            }
        }
    }
    assert_eq!(lines, Vec::from_iter(include_str!("golden.txt").lines()));
}
