//! Reads a scenario's files, and keeps them so that the scenario can travel without its disk.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};
use sconce_rules::limits;
use sconce_store::format1;

use crate::place::Text;
use crate::{Problem, Source, ensure_memory};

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

    pub fn stored(&self) -> format1::Bundle<'_> {
        let files = self.files.iter().map(|file| ((&file.name).into(), (&file.text).into()));
        let (links, overrides) = (self.links.clone(), self.overrides.clone());
        format1::Bundle { files: files.collect(), links, overrides }
    }
}

impl From<format1::Bundle<'_>> for Bundle {
    fn from(format1::Bundle { files, links, overrides }: format1::Bundle<'_>) -> Self {
        let files = files.into_iter().map(|(name, text)| Source::new(name, text)).collect();
        Self { files, links, overrides }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum FileKind {
    Scenario,
    Roster,
}

/// Opens files from a disk into a [`Bundle`], or from the bundle alone.
pub(crate) struct Files {
    pub bundle: Bundle,
    /// For each file, the path that it was opened by and its real path. `None` without a disk.
    disk: Option<Vec<(PathBuf, PathBuf)>>,
}

impl Files {
    pub fn on_disk(path: &Path) -> Result<Self, Problem> {
        let root = read(path, FileKind::Scenario)?;
        let bundle = Bundle { files: vec![root], ..Bundle::default() };
        Ok(Self { bundle, disk: Some(vec![(path.to_owned(), real_path(path))]) })
    }

    pub fn in_bundle(bundle: Bundle) -> Self {
        Self { bundle, disk: None }
    }

    /// The file that `path` means, which is relative to the file that holds it.
    pub fn open(&mut self, path: &Text, kind: FileKind) -> Result<usize, Problem> {
        let Bundle { files, links, .. } = &mut self.bundle;
        let from = files.iter().position(|file| Arc::ptr_eq(file, &path.place.source)).unwrap_or(0);
        let Some(disk) = &mut self.disk else {
            let link = links.iter().find(|link| link.0 as usize == from && link.1 == path.text);
            let found = link.map(|link| link.2 as usize).filter(|&file| file < files.len());
            return found.ok_or_else(|| {
                Problem::at(&path.place, format!("`{}` did not come with this scenario", path.text))
                    .fix("open the scenario from a file, so that it can find its other files")
            });
        };
        let folder = disk[from].0.parent().unwrap_or(Path::new(""));
        let opened = folder.join(&path.text);
        let real = real_path(&opened);
        let file = match disk.iter().position(|(_, known)| *known == real) {
            Some(file) => file,
            None => {
                files.push(read(&opened, kind).map_err(|problem| problem.placed(&path.place))?);
                disk.push((opened, real));
                files.len() - 1
            }
        };
        links.push((from as u32, path.text.clone(), file as u32));
        Ok(file)
    }
}

fn real_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

fn read(path: &Path, kind: FileKind) -> Result<Arc<Source>, Problem> {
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
    let file = File::open(path).map_err(unreadable)?;
    let size = file.metadata().map_err(unreadable)?.len();
    if size > limit {
        return Err(too_large());
    }
    let reading = || format!("reading `{name}`");
    ensure_memory(size as usize, reading)?;
    let bytes = read_at_most(&file, size, limit + 1).map_err(unreadable)?;
    if bytes.len() as u64 > limit {
        return Err(too_large());
    }
    if is_stored(&bytes) {
        return Err(Problem::new(format!("`{name}` is a file that Sconce stored, not text"))
            .fix("a save goes to `play`, `replay` or --resume, a checkpoint to --checkpoint, and shards to `merge`"));
    }
    ensure_memory(memory_to_decode(&bytes), reading)?;
    Ok(Source::new(name, decode(bytes)))
}

/// A pipe or a device has no size, so the buffer grows as it fills, but never past `most`.
fn read_at_most(file: &File, size: u64, most: u64) -> io::Result<Vec<u8>> {
    let (mut bytes, mut step) = (Vec::new(), size + 1);
    while step > 0 {
        bytes.try_reserve_exact(step as usize)?;
        if (file.take(step).read_to_end(&mut bytes)? as u64) < step {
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

/// What [`decode`] takes besides the bytes themselves.
fn memory_to_decode(bytes: &[u8]) -> usize {
    let is_plain = Encoding::for_bom(bytes).is_none() && bare_utf16(bytes).is_none();
    match str::from_utf8(bytes) {
        Ok(text) if is_plain && is_tidy(text) => 0,
        Ok(_) if is_plain => bytes.len(),
        // A byte of another encoding can become three.
        _ => 3 * bytes.len(),
    }
}

fn is_tidy(text: &str) -> bool {
    !text.contains('\r') && !text.starts_with('\u{feff}') && !text.ends_with('\u{1a}')
}

/// Text in whichever encoding an editor or a spreadsheet chose, with plain line ends.
pub(crate) fn decode(bytes: Vec<u8>) -> String {
    let text = match Encoding::for_bom(&bytes).map(|found| found.0).or_else(|| bare_utf16(&bytes)) {
        Some(encoding) => encoding.decode(&bytes).0.into_owned(),
        None => String::from_utf8(bytes)
            .unwrap_or_else(|error| WINDOWS_1252.decode(error.as_bytes()).0.into_owned()),
    };
    if is_tidy(&text) {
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

/// UTF-16 without a byte-order mark shows in the zero halves of its Latin letters.
fn bare_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let (pairs, _) = bytes[..bytes.len().min(256)].as_chunks::<2>();
    let mostly_zero =
        |half: usize| 2 * pairs.iter().filter(|pair| pair[half] == 0).count() > pairs.len();
    match (mostly_zero(0), mostly_zero(1)) {
        (false, true) => Some(UTF_16LE),
        (true, false) => Some(UTF_16BE),
        _ => None,
    }
}
