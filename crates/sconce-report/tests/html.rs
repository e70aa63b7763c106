//! The HTML of pages with every kind of block, and with the values that are hard to draw.

use sconce_report::html::{self, Provenance};
use sconce_report::page::*;

const MARKUP: &str = "</title></svg><script>alert(\"&\")</script>\u{202e}";

fn render(page: &Page) -> String {
    html::page(page, &Provenance { command: "sconce sim 'a<b'.toml", version: "1.2.3" })
}

fn chart(plot: Plot) -> String {
    let chart = Chart { title: "A chart".into(), unit: Unit::Chance, plot };
    render(&Page { blocks: vec![Block::Chart(chart)], ..Page::default() })
}

fn heat(name: &str, columns: usize, values: &[f64]) -> Plot {
    let values: Vec<_> = values.chunks(columns).map(<[f64]>::to_vec).collect();
    Plot::Heat {
        x_label: name.into(),
        y_label: name.into(),
        x_names: vec![name.into(); columns],
        y_names: vec![name.into(); values.len()],
        values,
        centre: Some(0.5),
    }
}

fn series(name: &str, values: &[f64]) -> Series {
    let point = |(x, &y): (usize, &f64)| Point { x: x as f64, y, band: Some([y, y]) };
    Series { name: name.into(), points: values.iter().enumerate().map(point).collect() }
}

/// One plot of each kind, with `name` for every text.
fn plots(name: &str, values: &[f64]) -> Vec<Plot> {
    let bar = |&value| Bar { label: name.into(), value, shown: name.into(), interval: None };
    let bin = |&value| Bin { from: value, to: value, share: 0.5 };
    vec![
        Plot::Bars(values.iter().map(bar).collect()),
        Plot::Histogram { x_label: name.into(), bins: values.iter().map(bin).collect() },
        Plot::Lines { x_label: name.into(), series: vec![series(name, values)] },
        heat(name, values.len().max(1), values),
    ]
}

#[test]
fn every_text_stays_text() {
    let text = || MARKUP.to_owned();
    let chart = |plot| Block::Chart(Chart { title: text(), unit: Unit::Named(text()), plot });
    let mut blocks: Vec<_> = plots(MARKUP, &[0.2, 0.7]).into_iter().map(chart).collect();
    blocks.extend([
        Block::Table(Table { rows: vec![vec![text()]], ..Table::new(MARKUP, 1, [MARKUP]) }),
        Block::Paragraph(text()),
        Block::Listing { title: text(), lines: vec![text()] },
        Block::Story(vec![text(), format!("  {MARKUP}")]),
    ]);
    let (warnings, notes) = (vec![text()], vec![text()]);
    let page =
        render(&Page { title: text(), finding: text(), warnings, blocks, notes, seed: None });
    for live in ["<script", "alert(\"", "\u{202e}", "a<b"] {
        assert!(!page.contains(live), "{live}");
    }
    assert!(page.contains("&lt;script&gt;alert(&quot;&amp;&quot;)"));
    assert_eq!(page.matches("<svg").count(), page.matches("</svg>").count());
}

#[test]
fn the_finding_comes_first_and_the_provenance_last() {
    let page = render(&Page {
        finding: "The finding.".into(),
        warnings: vec!["A warning.".into()],
        blocks: vec![Block::Paragraph("A block.".into())],
        notes: vec!["A note.".into()],
        seed: Some(7),
        ..Page::default()
    });
    let parts = ["The finding", "A warning", "A block", "A note", "sconce sim", "Seed 7", "1.2.3"];
    assert!(parts.map(|part| page.find(part).unwrap()).is_sorted());
    assert!(!page.contains("http") && !page.contains("url("));
}

#[test]
fn awkward_values_are_drawn_at_real_positions() {
    let cases: [&[f64]; 8] = [
        &[0.5],
        &[0.0, 0.0],
        &[1.0, 1.0, 1.0],
        &[-3.0, 2.0],
        &[0.1, f64::NAN, 0.3, f64::INFINITY],
        &[1e-300, 2e-300],
        &[1e15, 1e15 + 1.0],
        &[-1e300, 1e300],
    ];
    for plot in cases.into_iter().flat_map(|values| plots("x", values)) {
        let page = chart(plot.clone());
        let body = page.split_once("<body>").unwrap().1;
        assert!(body.contains("<svg") && body.len() < 20_000, "{plot:?}");
        assert!(!body.contains("NaN") && !body.contains("inf"), "{plot:?}");
    }
}

#[test]
fn a_chart_without_values_says_so() {
    for plot in [plots("x", &[]), plots("x", &[f64::NAN])].concat() {
        assert!(chart(plot).contains("There are no values to draw."));
    }
}

#[test]
fn bars_grow_from_zero_either_way() {
    let page = chart(plots("x", &[-0.1, 0.4]).remove(0));
    assert!(page.contains(r#"class="bar negative" x="0.00%" y="3" width="20.00%""#));
    assert!(page.contains(r#"class="bar" x="20.00%" y="3" width="80.00%""#));
}

#[test]
fn a_missing_point_breaks_its_line() {
    let page = chart(plots("x", &[0.0, 0.5, f64::NAN, 0.5, 1.0]).remove(2));
    assert!(page.contains(r#"d="M0.00,100.00 25.00,50.00""#));
    assert!(page.contains(r#"d="M75.00,50.00 100.00,0.00""#));
}

#[test]
fn a_heat_map_shows_figures_only_while_they_fit() {
    assert!(chart(heat("x", 2, &[0.25, 0.75])).contains(">25.0%</text>"));
    let large = chart(heat("x", 60, &[0.25, 0.75].repeat(1_800)));
    assert!(!large.contains(">25.0%</text>"));
    assert_eq!(large.matches("<circle").count(), 1_800);
}
