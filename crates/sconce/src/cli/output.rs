//! Where a report goes, and in which formats.

use std::io::Write;
use std::path::{Path, PathBuf};

use crate::disk;
use clap::Args;
use sconce_report::html::Provenance;
use sconce_report::{Page, Report, csv, html, text};
use sconce_scenario::{Draft, Problem};

use super::{Error, Host};

#[derive(Args, Clone, Default)]
pub(super) struct Output {
    /// Print JSON instead of text
    #[arg(long)]
    pub json: bool,
    /// Also write the result as tidy CSV; `-` prints it instead of the text
    #[arg(long, value_name = "F")]
    pub csv: Option<PathBuf>,
    /// Also write the result as one self-contained page
    #[arg(long, value_name = "F")]
    pub html: Option<PathBuf>,
    /// Show no progress and no remarks
    #[arg(long, short)]
    pub quiet: bool,
}

impl Output {
    fn prints_csv(&self) -> bool {
        self.csv.as_deref() == Some(Path::new("-"))
    }

    pub fn writes_files(&self) -> bool {
        self.html.is_some() || self.csv.is_some() && !self.prints_csv()
    }

    /// Whether standard output is for a reader, not a program.
    pub fn prints_text(&self) -> bool {
        !self.json && !self.prints_csv()
    }

    /// Makes sure, before the work starts, that the reports and the `others` can be written, and
    /// that none of them would replace one of the `inputs` or another of them.
    pub fn prepare<'a>(
        &self,
        host: &mut Host,
        inputs: impl IntoIterator<Item = &'a Path>,
        others: &[&Option<PathBuf>],
    ) -> Result<(), Problem> {
        host.quiet = self.quiet;
        if self.json && self.prints_csv() {
            return Err(Problem::new("--json and `--csv -` would both print the result")
                .fix("give --csv a file"));
        }
        let mut taken: Vec<PathBuf> = inputs.into_iter().map(real_path).collect();
        let csv = self.csv.iter().filter(|_| !self.prints_csv());
        for path in csv.chain(&self.html).chain(others.iter().copied().flatten()) {
            if path == Path::new("-") {
                let problem = Problem::new("only --csv takes `-` for standard output");
                return Err(problem.fix("give a file, or /dev/stdout"));
            }
            disk::check_writable(path)?;
            let is_device = path.metadata().is_ok_and(|file| !file.is_file());
            if taken.contains(&real_path(path)) && !is_device {
                let cause = format!(
                    "`{}` would be overwritten while this command still needs it",
                    path.display()
                );
                return Err(Problem::new(cause).fix("give each output a path of its own"));
            }
            taken.push(real_path(path));
        }
        Ok(())
    }

    /// Files come first, so that a closed pipe does not cost them.
    pub fn deliver(
        &self,
        host: &mut Host,
        report: impl Report + Send + 'static,
    ) -> Result<(), Error> {
        if host.is_embedded {
            host.kept = Some(Box::new(report));
            return Ok(());
        }
        let report = &report;
        let page = (self.html.is_some() || self.prints_text()).then(|| report.page());
        if let Some(path) = self.csv.as_deref().filter(|_| !self.prints_csv()) {
            let mut bytes = Vec::new();
            csv::write(&mut bytes, report)?;
            disk::write(path, &bytes)?;
        }
        if let (Some(path), Some(page)) = (&self.html, &page) {
            disk::write(path, html_page(page, &host.command).as_bytes())?;
        }
        match page.filter(|_| self.prints_text()) {
            Some(page) => host.out.write_all(text::page(&page).as_bytes())?,
            None if self.json => report.json(&mut host.out)?,
            None => csv::write(&mut host.out, report)?,
        }
        Ok(())
    }
}

/// The page, with a `command` that states the seed even if it was drawn afresh.
pub(super) fn html_page(page: &Page, command: &str) -> String {
    let takes_seed = !command.contains(" --seed")
        && !command.starts_with("sconce merge")
        && !command.starts_with("sconce replay");
    let command = match page.seed.filter(|_| takes_seed) {
        Some(seed) => format!("{command} --seed {seed}"),
        None => command.to_owned(),
    };
    html::page(page, &Provenance { command: &command, version: env!("CARGO_PKG_VERSION") })
}

/// The files that a scenario was read from.
pub(super) fn inputs(draft: &Draft) -> impl Iterator<Item = &Path> {
    draft.bundle().names().map(Path::new)
}

/// One spelling for a path, whether or not its file exists yet.
pub(super) fn real_path(path: &Path) -> PathBuf {
    let in_folder = || {
        Some(std::path::absolute(path).ok()?.parent()?.canonicalize().ok()?.join(path.file_name()?))
    };
    path.canonicalize().ok().or_else(in_folder).unwrap_or_else(|| path.to_owned())
}
