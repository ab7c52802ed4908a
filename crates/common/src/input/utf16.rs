//! Turns UTF-16, which PowerShell's `>` writes, into UTF-8.

/// Whether `bytes` starts with a byte-order mark of UTF-16, or is the first half of one.
pub fn may_start(bytes: &[u8]) -> bool {
    matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [0xff | 0xfe])
}

/// A file with no such mark stays as it is.
pub fn to_utf8(file: Vec<u8>) -> Vec<u8> {
    let decode = match file[..] {
        [0xff, 0xfe, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] => u16::from_be_bytes,
        _ => return file,
    };
    // What is invalid, even half a unit, becomes invalid UTF-8 and is refused when it is read.
    let units = file[2..].chunks(2).map(|unit| unit.try_into().map_or(0xd800, decode));
    let mut text = Vec::new();
    for character in char::decode_utf16(units) {
        match character {
            Ok(character) => text.extend(character.encode_utf8(&mut [0; 4]).bytes()),
            Err(_) => text.push(0xff),
        }
    }
    text
}
