//! Reads a scenario's files, and keeps them so that the scenario can travel without its disk.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sconce_rules::limits;
use sconce_store::format1;

use crate::place::Text;
use crate::{Place, Problem, Source, ensure_memory};

/// Where files are read from.
pub trait FileSource {
    /// Opens a file to be read.
    fn open(&self, path: &Path) -> io::Result<OpenFile>;

    /// The one spelling of the path of a file or a folder, if it exists.
    fn real_path(&self, path: &Path) -> Option<PathBuf>;

    /// `path`, read as Windows writes it if it leads somewhere only that way.
    fn locate<'a>(&self, path: &'a Path) -> Cow<'a, Path> {
        let exists = |path: &Path| self.real_path(path).is_some();
        let text = path.to_str().filter(|text| text.contains('\\') && !exists(path));
        let slashed = text.map(|text| PathBuf::from(text.replace('\\', "/")));
        let slashed = slashed.filter(|path| exists(path) || path.parent().is_some_and(exists));
        slashed.map_or(path.into(), Cow::Owned)
    }
}

/// A file that is ready to be read.
pub struct OpenFile {
    /// Its bytes.
    pub reader: Box<dyn Read>,
    /// How many there are, or 0 for a pipe or a device.
    pub size: u64,
}

/// Every file of a scenario, and the overrides given with it.
#[derive(Clone, Debug, Default)]
pub struct Bundle {
    /// The first is the scenario itself.
    pub(crate) files: Vec<Arc<Source>>,
    /// Which file a path means, for each file that names one.
    links: Vec<(u32, String, u32)>,
    pub(crate) overrides: Vec<String>,
}

impl Bundle {
    /// The names of the files, the scenario's own first.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(|file| file.name.as_str())
    }

    /// Whether a game of format 1 or 2 stored it first.
    pub fn is_of_format_2(&self) -> bool {
        self.files.first().is_some_and(|file| file.is_of_format_2)
    }

    pub fn from_stored(stored: format1::Bundle<'_>, is_of_format_2: bool) -> Self {
        let format1::Bundle { files, links, overrides } = stored;
        let files =
            files.into_iter().map(|(name, text)| Source::stored(name, text, is_of_format_2));
        Self { files: files.collect(), links, overrides }
    }

    pub fn stored(&self) -> format1::Bundle<'_> {
        let files = self.files.iter().map(|file| ((&file.name).into(), (&file.text).into()));
        let (links, overrides) = (self.links.clone(), self.overrides.clone());
        format1::Bundle { files: files.collect(), links, overrides }
    }
}

impl Source {
    /// Reads a file of text, in any encoding that a scenario may have.
    pub fn open(source: &dyn FileSource, path: &Path) -> Result<Arc<Self>, Problem> {
        Ok(Files::from_source(source, path)?.bundle.files.remove(0))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum FileKind {
    Scenario,
    Roster,
}

/// Opens files from a [`FileSource`] into a [`Bundle`], or from the bundle alone.
pub(crate) struct Files<'a> {
    pub bundle: Bundle,
    source: Option<&'a dyn FileSource>,
    /// The path that each file was opened by.
    paths: Vec<PathBuf>,
    by_real_path: HashMap<PathBuf, usize>,
    by_name: HashMap<String, usize>,
    by_link: HashMap<(usize, String), usize>,
}

impl<'a> Files<'a> {
    pub fn from_source(source: &'a dyn FileSource, path: &Path) -> Result<Self, Problem> {
        let mut files = Self { source: Some(source), ..Self::in_bundle(Bundle::default()) };
        files.fetch(source, path, FileKind::Scenario)?;
        Ok(files)
    }

    pub fn in_bundle(bundle: Bundle) -> Self {
        let links = bundle.links.iter().filter(|link| (link.2 as usize) < bundle.files.len());
        Self {
            source: None,
            paths: Vec::new(),
            by_real_path: HashMap::new(),
            by_name: bundle.names().map(str::to_owned).zip(0..).collect(),
            by_link: links
                .map(|(from, path, to)| ((*from as usize, path.clone()), *to as usize))
                .collect(),
            bundle,
        }
    }

    pub fn has_source(&self) -> bool {
        self.source.is_some()
    }

    /// The file that `path` means, which is relative to the file that holds it.
    pub fn open(&mut self, path: &Text, kind: FileKind) -> Result<usize, Problem> {
        let from = self.by_name.get(&path.place.source.name).copied().unwrap_or(0);
        let Some(source) = self.source else {
            return self.by_link.get(&(from, path.text.clone())).copied().ok_or_else(|| {
                Problem::at(&path.place, format!("`{}` did not come with this scenario", path.text))
                    .fix("open the scenario from a file, so that it can find its other files")
            });
        };
        let whole = self.paths[from].parent().unwrap_or(Path::new("")).join(&path.text);
        let file = self.fetch(source, &whole, kind).map_err(|problem| Problem {
            place: problem.place.or(Some(path.place.clone())),
            ..problem
        })?;
        self.bundle.links.push((from as u32, path.text.clone(), file as u32));
        Ok(file)
    }

    /// Adds a file to the bundle, unless it is there under some name.
    fn fetch(
        &mut self,
        source: &dyn FileSource,
        path: &Path,
        kind: FileKind,
    ) -> Result<usize, Problem> {
        let path = source.locate(path).into_owned();
        let real = source.real_path(&path).unwrap_or_else(|| path.clone());
        if let Some(&known) = self.by_real_path.get(&real) {
            return Ok(known);
        }
        let (file, text) = (self.paths.len(), read(source, &path, kind)?);
        self.by_name.insert(text.name.clone(), file);
        self.by_real_path.insert(real, file);
        self.bundle.files.push(text);
        self.paths.push(path);
        Ok(file)
    }
}

fn read(source: &dyn FileSource, path: &Path, kind: FileKind) -> Result<Arc<Source>, Problem> {
    let name = path.display().to_string();
    let (limit, stated) = match kind {
        FileKind::Scenario => (limits::SCENARIO_BYTES, "a scenario file is 64 MiB"),
        FileKind::Roster => (limits::ROSTER_BYTES, "a roster is 1 GiB"),
    };
    let unreadable = |error: io::Error| {
        Problem::new(format!("cannot read `{name}`: {error}")).fix(match error.kind() {
            io::ErrorKind::OutOfMemory => "make it smaller, or give Sconce more memory",
            _ => "check the path; one inside a scenario is relative to that file",
        })
    };
    let too_large = || {
        Problem::new(format!("`{name}` is too large: the limit for {stated}"))
            .fix("describe many like players as one group, with `count`")
    };
    let OpenFile { mut reader, size } = source.open(path).map_err(unreadable)?;
    if size > limit {
        return Err(too_large());
    }
    let reading = || format!("reading `{name}`");
    ensure_memory(size as usize, reading)?;
    let bytes = read_at_most(&mut reader, size, limit + 1).map_err(unreadable)?;
    if bytes.len() as u64 > limit {
        return Err(too_large());
    }
    if is_stored(&bytes) {
        return Err(Problem::new(format!("`{name}` is a file that Sconce stored, not text"))
            .fix("a save goes to `play`, `replay` or --resume, a checkpoint to --checkpoint, and shards to `merge`"));
    }
    if kind == FileKind::Roster && is_spreadsheet(&bytes) {
        return Err(Problem::new(format!("`{name}` is a spreadsheet, not text"))
            .fix("save the sheet as CSV, and name that file"));
    }
    // A byte of another encoding can become three.
    ensure_memory(if bytes.is_ascii() { 2 } else { 3 } * bytes.len(), reading)?;
    let (text, is_sound) = decode(&bytes);
    let source = Source::new(&name, with_plain_line_ends(text.into_owned()));
    match source.text.find(|c| c == '\0' || c == char::REPLACEMENT_CHARACTER && !is_sound) {
        Some(at) => Err(Problem::at(
            &Place::new(&source, at..at),
            format!("`{name}` cannot be read as text"),
        )
        .fix("save it in the encoding UTF-8")),
        None => Ok(source),
    }
}

/// A pipe or a device has no size, so the buffer grows as it fills, but never past `most`.
fn read_at_most(file: &mut dyn Read, size: u64, most: u64) -> io::Result<Vec<u8>> {
    let (mut bytes, mut step) = (Vec::new(), size + 1);
    while step > 0 {
        bytes.try_reserve_exact(step as usize)?;
        if ((&mut *file).take(step).read_to_end(&mut bytes)? as u64) < step {
            break;
        }
        step = (bytes.len() as u64).min(most - bytes.len() as u64);
    }
    Ok(bytes)
}

/// A save, a checkpoint or a shard has zero bytes in its header, which text would not.
fn is_stored(bytes: &[u8]) -> bool {
    bytes.starts_with(b"SCONCE") && bytes.iter().take(12).any(|&byte| byte == 0)
}

/// A workbook is a zip archive, or in old Excel a compound file.
fn is_spreadsheet(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0")
}

/// Text in whichever encoding an editor or a spreadsheet chose, and whether every byte fitted that.
fn decode(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
    /// Enough to tell by. The detector is slow, once it has passed the ASCII at the start.
    const SAMPLE: usize = 1 << 20;
    /// A few names are little to go by, so it is told what to expect, in terms of a country's domain.
    const WESTERN: &[u8] = b"uk";
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let end = bytes.len().min(encoding_rs::Encoding::ascii_valid_up_to(bytes) + SAMPLE);
    detector.feed(&bytes[..end], end == bytes.len());
    let (text, _, had_errors) = detector.guess(Some(WESTERN), Utf8Detection::Allow).decode(bytes);
    (text, !had_errors)
}

pub(crate) fn with_plain_line_ends(text: String) -> String {
    if !text.contains('\r') && !text.starts_with('\u{feff}') && !text.ends_with('\u{1a}') {
        return text;
    }
    // Some tools write the byte-order mark twice, and old ones end a file with Ctrl-Z.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    let mut tidy = String::with_capacity(text.len());
    for (at, piece) in text.split('\r').enumerate() {
        if at > 0 && !piece.starts_with('\n') {
            tidy.push('\n');
        }
        tidy.push_str(piece);
    }
    tidy
}
