//! Excerpts of program output, in which a line `...` matches any number of lines.

const ELLIPSIS: &str = "...";

/// Returns `excerpt` updated to match `actual`. An excerpt that already matches is unchanged.
///
/// A segment between ellipses that no longer occurs in `actual` is replaced by the lines from the
/// closest match of its first line to the closest match of its last, in at most as many paragraphs.
pub(super) fn update_excerpt(excerpt: &str, actual: &str) -> String {
    let excerpt_lines: Vec<_> = excerpt.lines().collect();
    let actual_lines: Vec<_> = actual.trim_end().lines().map(str::trim_end).collect();
    let segments: Vec<_> = excerpt_lines.split(|line| *line == ELLIPSIS).collect();
    let mut remaining = &actual_lines[..];
    let mut updated_lines: Vec<&str> = Vec::new();
    for (index, &segment) in segments.iter().enumerate() {
        let is_first = index == 0;
        let is_last = index + 1 == segments.len();
        if !is_first {
            updated_lines.push(ELLIPSIS);
        }
        if segment.is_empty() && segments.len() > 1 {
            continue;
        }
        if !is_first {
            let start = (0..remaining.len())
                .find(|&start| remaining[start..].starts_with(segment))
                .unwrap_or_else(|| find_closest_line(segment[0], remaining));
            remaining = &remaining[start..];
        }
        let length = match segment.last() {
            Some(_) if !is_last && remaining.starts_with(segment) => segment.len(),
            Some(last_line) if !is_last => {
                let blank_count = segment.iter().filter(|line| line.is_empty()).count();
                let limit = (0..remaining.len())
                    .filter(|&index| remaining[index].is_empty())
                    .nth(blank_count)
                    .unwrap_or(remaining.len());
                remaining.len().min(find_closest_line(last_line, &remaining[..limit]) + 1)
            }
            _ => remaining.len(),
        };
        updated_lines.extend(remaining.split_off(..length).unwrap_or_default());
    }
    updated_lines.iter().flat_map(|line| [line, "\n"]).collect()
}

/// Returns the index of the first of `lines` with the smallest edit distance to `target`. Lines with
/// the same first word as `target` take precedence.
fn find_closest_line(target: &str, lines: &[&str]) -> usize {
    let collapse_whitespace = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
    let target = collapse_whitespace(target);
    let compute_distance = |&index: &usize| {
        let line = collapse_whitespace(lines[index]);
        (target.split(' ').next() != line.split(' ').next(), strsim::levenshtein(&target, &line))
    };
    (0..lines.len()).min_by_key(compute_distance).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::update_excerpt;

    const ACTUAL: &str = "Title\n\nmse  1.5\nmae  2.5\nr2   0.5\n\nEnd\n";

    #[test]
    fn matching_excerpt_is_unchanged() {
        for excerpt in [ACTUAL, "...\n", "Title\n...\n", "...\nmae  2.5\n...\nEnd\n"] {
            assert_eq!(update_excerpt(excerpt, ACTUAL), excerpt);
        }
    }

    #[test]
    fn stale_excerpt_is_replaced_by_the_closest_lines() {
        for (excerpt, expected) in [
            ("", ACTUAL),
            ("Title\n", ACTUAL),
            ("...\nmse 9\nr2 9\n...\n", "...\nmse  1.5\nmae  2.5\nr2   0.5\n...\n"),
            ("...\nr2   0.5\n", "...\nr2   0.5\n\nEnd\n"),
            ("...\nEnd\n...\nTitle\n", "...\nEnd\n...\n"),
            ("Title\nEnd.\n...\n", "Title\n...\n"),
        ] {
            assert_eq!(update_excerpt(excerpt, ACTUAL), expected);
        }
        assert_eq!(update_excerpt("Removed\n...\n", ""), "...\n");
    }
}
