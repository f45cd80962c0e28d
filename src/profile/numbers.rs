//! Numbers in and out of text, which is most of the work in every format.

const DIGIT_VALUES: [u8; 256] = {
    let mut values = [u8::MAX; 256];
    let mut value = 0;
    while value < 16 {
        values[b"0123456789abcdef"[value] as usize] = value as u8;
        values[b"0123456789ABCDEF"[value] as usize] = value as u8;
        value += 1;
    }
    values
};

/// The value and number of the hex digits that eight bytes start with. Addresses are most of `perf script`'s text.
#[inline(always)]
fn leading_hex(bytes: [u8; 8]) -> (u64, usize) {
    let each = |byte: u8| u64::from_ne_bytes([byte; 8]);
    let word = u64::from_be_bytes(bytes);
    // Sets the top bit of each byte that lies in the range.
    let within = |word: u64, first: u8, last: u8| (word + each(0x80 - first)) & !(word + each(0x7F - last));
    let ascii = word & each(0x7F);
    let letters = within(ascii | each(0x20), b'a', b'f') & each(0x80);
    let length = ((!(within(ascii, b'0', b'9') | letters) | word) & each(0x80)).leading_zeros() / 8;
    let digits = (word & each(0x0F)) + (letters >> 7) * 9;
    let pairs = (digits | digits >> 4) & 0x00FF_00FF_00FF_00FF;
    let quads = (pairs | pairs >> 8) & 0x0000_FFFF_0000_FFFF;
    (((quads | quads >> 16) & 0xFFFF_FFFF) >> (32 - 4 * length), length as usize)
}

/// The number that `text` starts with, and what follows it. `None` if there is no digit or the number overflows.
#[inline(always)]
pub fn leading_number<const RADIX: u8>(text: &[u8]) -> Option<(u64, &[u8])> {
    let (mut value, mut length) = (0u64, 0);
    while let (16, ..=8, Some(&bytes)) = (RADIX, length, text[length..].first_chunk()) {
        let (digits, count) = leading_hex(bytes);
        (value, length) = (value << (4 * count) | digits, length + count);
        if count < 8 {
            return (length > 0).then(|| (value, &text[length..]));
        }
    }
    while let Some(digit) = text.get(length).map(|&byte| DIGIT_VALUES[byte as usize]).filter(|&digit| digit < RADIX) {
        value = value.checked_mul(RADIX.into())?.checked_add(digit.into())?;
        length += 1;
    }
    (length > 0).then(|| (value, &text[length..]))
}

pub fn number<const RADIX: u8>(text: &[u8]) -> Option<u64> {
    leading_number::<RADIX>(text).and_then(|(value, rest)| rest.is_empty().then_some(value))
}

pub fn push_decimal(out: &mut Vec<u8>, value: impl itoa::Integer) {
    out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes());
}

pub fn push_hex(out: &mut Vec<u8>, value: u64, digits: &[u8; 16]) {
    let length = value.max(1).ilog2() / 4 + 1;
    out.extend((0..length).rev().map(|place| digits[(value >> (4 * place)) as usize & 15]));
}

#[cfg(test)]
mod tests {
    #[test]
    fn hex_is_read_as_the_standard_library_reads_it() {
        let digits = b"0f1E2d3C4b5A69788F";
        for (length, byte) in (0..digits.len()).flat_map(|length| (0..=255).map(move |byte| (length, byte))) {
            let text = [&digits[..length], &[byte], b"/0x1234567"].concat();
            let end = text.iter().take_while(|byte| byte.is_ascii_hexdigit()).count();
            let expected = u64::from_str_radix(str::from_utf8(&text[..end]).unwrap(), 16).ok();
            assert_eq!(super::leading_number::<16>(&text), expected.map(|value| (value, &text[end..])));
        }
    }
}
