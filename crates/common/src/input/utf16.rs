//! Turns UTF-16, which PowerShell's `>` writes, into UTF-8.

/// Whether `bytes` starts with a byte-order mark of UTF-16, or is the first half of one.
pub fn may_start(bytes: &[u8]) -> bool {
    matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [0xff | 0xfe])
}

/// A file with no such mark stays as it is.
pub fn to_utf8(file: Vec<u8>) -> Vec<u8> {
    const INVALID: u16 = 0xd800;
    let decode = match file[..] {
        [0xff, 0xfe, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] => u16::from_be_bytes,
        _ => return file,
    };
    let units = file[2..].chunks(2).map(|unit| unit.try_into().map_or(INVALID, decode));
    let units = Vec::from_iter(units);
    String::from_utf16(&units).map(String::into_bytes).unwrap_or_else(|_| {
        // Invalid UTF-16 becomes invalid UTF-8, which is refused with its line when it is read.
        let text = String::from_utf16_lossy(&units);
        Vec::from_iter(text.split(char::REPLACEMENT_CHARACTER).map(str::as_bytes)).join(&0xff)
    })
}
