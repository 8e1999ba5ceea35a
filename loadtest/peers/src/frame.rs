//! Unfragmented WebSocket frames of less than 64 KiB.

use std::io;

// Opcodes, from RFC 6455.
pub const TEXT: u8 = 1;
pub const BINARY: u8 = 2;
pub const CLOSE: u8 = 8;
pub const PING: u8 = 9;
pub const PONG: u8 = 10;

const FINAL: u8 = 0x80;
const MASKED: u8 = 0x80;
/// The value of the length field that means "the real length is in the next two bytes".
const TWO_BYTE_LENGTH: u8 = 126;

/// A frame at the front of a buffer.
pub struct Frame<'a> {
    pub opcode: u8,
    /// The unmasked content.
    pub payload: &'a [u8],
    /// The frame's length in bytes, including its header.
    pub size: usize,
}

/// Appends a frame to `out`. Clients pass a `mask`, and servers do not.
pub fn encode(out: &mut Vec<u8>, opcode: u8, mask: Option<[u8; 4]>, payload: &[u8]) {
    let masked = if mask.is_some() { MASKED } else { 0 };
    let length = u16::try_from(payload.len()).expect("a payload is under 64 KiB");
    if length < TWO_BYTE_LENGTH.into() {
        out.extend([FINAL | opcode, masked | length as u8]);
    } else {
        out.extend([FINAL | opcode, masked | TWO_BYTE_LENGTH]);
        out.extend(length.to_be_bytes());
    }
    out.extend(mask.iter().flatten());
    let start = out.len();
    out.extend(payload);
    if let Some(mask) = mask {
        apply_mask(mask, &mut out[start..]);
    }
}

/// Parses the first frame and unmasks it in place. Returns `None` if the frame is incomplete.
pub fn decode(bytes: &mut [u8]) -> io::Result<Option<Frame<'_>>> {
    let [first, second, ..] = *bytes else { return Ok(None) };
    let length = second & !MASKED;
    if first & FINAL == 0 || length > TWO_BYTE_LENGTH {
        return Err(io::Error::other("a frame is fragmented or too long"));
    }
    let (length, mask_offset) = match (length, &bytes[2..]) {
        (TWO_BYTE_LENGTH, &[high, low, ..]) => (u16::from_be_bytes([high, low]).into(), 4),
        (TWO_BYTE_LENGTH, _) => return Ok(None),
        _ => (usize::from(length), 2),
    };
    let start = if second & MASKED == 0 { mask_offset } else { mask_offset + 4 };
    let size = start + length;
    let Some(frame) = bytes.get_mut(..size) else { return Ok(None) };
    let (header, payload) = frame.split_at_mut(start);
    if let Ok(mask) = header[mask_offset..].try_into() {
        apply_mask(mask, payload);
    }
    Ok(Some(Frame { opcode: first & !FINAL, payload, size }))
}

fn apply_mask(mask: [u8; 4], payload: &mut [u8]) {
    for (index, byte) in payload.iter_mut().enumerate() {
        *byte ^= mask[index % 4];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frame_decodes_only_when_it_is_complete() {
        for mask in [None, Some([1, 2, 3, 4])] {
            for length in [0, 125, 126, 1000] {
                let (payload, mut bytes) = (vec![7; length], Vec::new());
                encode(&mut bytes, BINARY, mask, &payload);
                let size = bytes.len();
                assert!((0..size).all(|cut| decode(&mut bytes[..cut]).unwrap().is_none()));
                let frame = decode(&mut bytes).unwrap().unwrap();
                assert_eq!((frame.opcode, frame.payload, frame.size), (BINARY, &*payload, size));
            }
        }
    }
}
