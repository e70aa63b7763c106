//! A result as a reader should meet it, in no particular format. All strings are plain text.

#[derive(Clone, Debug, Default)]
pub struct Page {
    pub title: String,
    /// The answer, in a sentence.
    pub finding: String,
    /// What a reader must know before trusting the figures.
    pub warnings: Vec<String>,
    pub blocks: Vec<Block>,
    /// How the figures were got, and what they mean.
    pub notes: Vec<String>,
    /// The seed, if luck played a part.
    pub seed: Option<u64>,
}

impl Page {
    pub fn saying(finding: impl Into<String>) -> Self {
        Self { finding: finding.into(), ..Self::default() }
    }
}

#[derive(Clone, Debug)]
pub enum Block {
    Chart(Chart),
    Table(Table),
    Paragraph(String),
    /// Lines whose layout matters, like a block of TOML.
    Listing {
        title: String,
        lines: Vec<String>,
    },
    /// A game's story. A terminal has already shown it, as it was played.
    Story(Vec<String>),
}

#[derive(Clone, Debug, Default)]
pub struct Table {
    pub title: String,
    pub headings: Vec<String>,
    /// How many columns, from the left, hold labels. The rest hold figures.
    pub labels: usize,
    pub rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new<S: Into<String>>(
        title: impl Into<String>,
        labels: usize,
        headings: impl IntoIterator<Item = S>,
    ) -> Self {
        Self {
            title: title.into(),
            headings: headings.into_iter().map(Into::into).collect(),
            labels,
            rows: Vec::new(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Chart {
    pub title: String,
    /// What the values are. A chance is given from 0 to 1, and shown as a percentage.
    pub unit: Unit,
    pub plot: Plot,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unit {
    Chance,
    Named(String),
}

#[derive(Clone, Debug)]
pub enum Plot {
    /// One labelled bar for each value, which may be negative.
    Bars(Vec<Bar>),
    /// The share of cases in each of some equal, adjoining bins, at most 60.
    Histogram { x_label: String, bins: Vec<Bin> },
    /// At most eight series.
    Lines { x_label: String, series: Vec<Series> },
    /// `values` has a row for each of `y_names`. NaN is a missing value.
    /// A `centre`, like an even chance, is the value that either side departs from.
    Heat {
        x_label: String,
        y_label: String,
        x_names: Vec<String>,
        y_names: Vec<String>,
        values: Vec<Vec<f64>>,
        centre: Option<f64>,
    },
}

#[derive(Clone, Debug)]
pub struct Bar {
    pub label: String,
    pub value: f64,
    /// The value in words, with the digits that it deserves.
    pub shown: String,
    pub interval: Option<[f64; 2]>,
}

#[derive(Clone, Debug)]
pub struct Bin {
    /// The least and the greatest value that it covers, which are equal if it covers just one.
    pub from: f64,
    pub to: f64,
    pub share: f64,
}

#[derive(Clone, Debug)]
pub struct Series {
    pub name: String,
    pub points: Vec<Point>,
}

#[derive(Clone, Copy, Debug)]
pub struct Point {
    pub x: f64,
    pub y: f64,
    /// The 95% interval of `y`.
    pub band: Option<[f64; 2]>,
}
