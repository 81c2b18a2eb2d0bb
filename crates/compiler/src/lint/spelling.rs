//! Finding the name that a misspelt one was meant to be.

/// How many names one speller compares in all, which bounds the time that a program full of faults can take.
const MOST_COMPARISONS: usize = 200_000;
/// Comparing two names takes time in proportion to the product of their lengths.
const LONGEST_NAME: usize = 64;

#[derive(Default)]
pub(crate) struct Speller {
    comparisons: usize,
}

impl Speller {
    /// The nearest other name, if at most a third of the letters differ. Of equally near ones, the first.
    pub(crate) fn nearest<'a>(&mut self, name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
        let (lower, tolerance) = (name.to_ascii_lowercase(), name.trim_start_matches('.').len() / 3);
        let mut best = None;
        for candidate in known {
            self.comparisons += 1;
            if self.comparisons > MOST_COMPARISONS || name.len() > LONGEST_NAME {
                return None;
            }
            if candidate != name && candidate.len().abs_diff(name.len()) <= tolerance {
                let distance = strsim::osa_distance(&lower, &candidate.to_ascii_lowercase());
                if distance <= tolerance && best.is_none_or(|(least, _)| distance < least) {
                    best = Some((distance, candidate));
                }
            }
        }
        best.map(|(_, candidate)| candidate)
    }
}
