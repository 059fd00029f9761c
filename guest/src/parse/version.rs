//! Versions and ranges, more forgiving than semver: `v1.4` is 1.4.0, and a range may use spaces and `||`.

use semver::{Version, VersionReq};

pub fn parse(text: &str) -> Option<Version> {
    let text = text.trim().trim_start_matches(['v', 'V']);
    let (numbers, suffix) = text.split_at(text.find(['-', '+']).unwrap_or(text.len()));
    let padding = [".0.0", ".0", ""].get(numbers.matches('.').count())?;
    Version::parse(&format!("{numbers}{padding}{suffix}")).ok()
}

#[derive(Clone, Debug)]
pub struct Range {
    pub text: String,
    alternatives: Vec<VersionReq>,
}

impl Range {
    pub fn parse(text: &str) -> Option<Self> {
        let alternative = |text: &str| {
            let words = text.split([' ', ',']).filter(|word| !word.is_empty());
            let ends_bound =
                |word: &str| word.ends_with(|c: char| c.is_ascii_alphanumeric() || c == '*');
            let joined: String = words
                .flat_map(|word| [word, if ends_bound(word) { "," } else { "" }])
                .collect();
            VersionReq::parse(joined.trim_end_matches(',')).ok()
        };
        Some(Self {
            text: text.into(),
            alternatives: text.split("||").map(alternative).collect::<Option<_>>()?,
        })
    }

    /// `None` when `version` is not one. A pre-release counts as its release, except at a bound, which it comes before.
    pub fn contains(&self, version: &str) -> Option<bool> {
        let version = parse(version)?;
        let release = Version::new(version.major, version.minor, version.patch);
        Some(self.alternatives.iter().any(|range| {
            let mut bounds = range
                .comparators
                .iter()
                .map(|it| Version::new(it.major, it.minor.unwrap_or(0), it.patch.unwrap_or(0)));
            range.matches(&version)
                || range.matches(&release) && !bounds.any(|bound| bound == release)
        }))
    }
}
