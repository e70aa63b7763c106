//! The encodings that editors and spreadsheets write. `encoding_rs` is the twin in the tests, since
//! its tables for other encodings would add a fifteenth to the site's download.

/// What Windows-1252 has from 0x80 on, until it agrees with Unicode again at 0xA0.
const WINDOWS: [char; 32] = [
    '€', '\u{81}', '‚', 'ƒ', '„', '…', '†', '‡', 'ˆ', '‰', 'Š', '‹', 'Œ', '\u{8d}', 'Ž', '\u{8f}',
    '\u{90}', '‘', '’', '“', '”', '•', '–', '—', '˜', '™', 'š', '›', 'œ', '\u{9d}', 'ž', 'Ÿ',
];

/// Reads UTF-8, UTF-16 or Windows-1252, and drops a byte-order mark.
pub(crate) fn text_of(bytes: Vec<u8>) -> String {
    match (&bytes[..], zero_halves(&bytes)) {
        ([0xef, 0xbb, 0xbf, rest @ ..], _) => String::from_utf8_lossy(rest).into_owned(),
        ([0xff, 0xfe, rest @ ..], _) => utf16(rest, u16::from_le_bytes),
        ([0xfe, 0xff, rest @ ..], _) => utf16(rest, u16::from_be_bytes),
        (all, [false, true]) => utf16(all, u16::from_le_bytes),
        (all, [true, false]) => utf16(all, u16::from_be_bytes),
        _ => String::from_utf8(bytes).unwrap_or_else(|error| windows_1252(error.as_bytes())),
    }
}

pub(crate) fn is_bare_utf16(bytes: &[u8]) -> bool {
    matches!(zero_halves(bytes), [true, false] | [false, true])
}

/// UTF-16 without a byte-order mark shows in the zero halves of its Latin letters.
fn zero_halves(bytes: &[u8]) -> [bool; 2] {
    let (pairs, _) = bytes[..bytes.len().min(256)].as_chunks::<2>();
    [0, 1].map(|half| 2 * pairs.iter().filter(|pair| pair[half] == 0).count() > pairs.len())
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let (pairs, odd) = bytes.as_chunks::<2>();
    let letters = char::decode_utf16(pairs.iter().map(|&pair| unit(pair))).map(Result::ok);
    let letters = letters.chain(odd.iter().map(|_| None));
    letters.map(|letter| letter.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}

fn windows_1252(bytes: &[u8]) -> String {
    let letter = |&byte: &u8| match byte {
        0x80..0xa0 => WINDOWS[usize::from(byte - 0x80)],
        _ => char::from(byte),
    };
    bytes.iter().map(letter).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_reads_as_encoding_rs_does() {
        let marks: [&[u8]; 4] = [b"", b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"];
        let every_byte = Vec::from_iter(0..=255);
        // Every byte, then surrogates in either order of bytes, both paired and alone, then half a unit.
        let bodies = [&every_byte[..], b"\x3d\xd8\x00\xde\xd8\x3d\xde\x00\xd8\xd8ab", b"\xe9ab"];
        for bytes in marks.iter().flat_map(|mark| bodies.map(|body| [*mark, body].concat())) {
            let expected = encoding_rs::WINDOWS_1252.decode(&bytes).0;
            assert_eq!(text_of(bytes.clone()), expected, "{bytes:x?}");
        }
    }
}
