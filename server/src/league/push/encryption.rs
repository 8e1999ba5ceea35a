//! Encrypts a message so that only one browser can read it, as RFC 8291 describes.
//!
//! The crates for Web Push would add a second cryptography library to the build, beside `ring`.

use ring::aead::{AES_128_GCM, Aad, LessSafeKey, Nonce, UnboundKey};
use ring::agreement::{ECDH_P256, EphemeralPrivateKey, UnparsedPublicKey, agree_ephemeral};
use ring::error::Unspecified;
use ring::hmac::{self, HMAC_SHA256};
use ring::rand::SystemRandom;

use crate::league::model::facts::BrowserKeys;

/// The record size that the header states. Every message is far smaller, so it is a single record.
const RECORD_SIZE: u32 = 4096;
/// The byte that follows the text of a message's last record.
const LAST_RECORD: u8 = 2;

/// Returns the body of a request with `Content-Encoding: aes128gcm`. Fails if the browser's public key is not
/// a point of the curve.
pub(super) fn encrypt(text: &[u8], browser: &BrowserKeys) -> Result<Vec<u8>, Unspecified> {
    let private_key = EphemeralPrivateKey::generate(&ECDH_P256, &SystemRandom::new())?;
    let public_key = private_key.compute_public_key()?;
    agree_ephemeral(private_key, &UnparsedPublicKey::new(&ECDH_P256, &browser.p256dh), |shared| {
        seal(text, browser, public_key.as_ref(), shared, rand::random())
    })?
}

/// Encrypts `text`, given the server's one-time public key and the secret that it shares with the browser's.
fn seal(
    text: &[u8],
    browser: &BrowserKeys,
    public_key: &[u8],
    shared_secret: &[u8],
    salt: [u8; 16],
) -> Result<Vec<u8>, Unspecified> {
    let key_info = [b"WebPush: info\0", &browser.p256dh[..], public_key].concat();
    let secret: [u8; 32] = hkdf(&browser.auth, shared_secret, &key_info);
    let key: [u8; 16] = hkdf(&salt, &secret, b"Content-Encoding: aes128gcm\0");
    let nonce = Nonce::assume_unique_for_key(hkdf(&salt, &secret, b"Content-Encoding: nonce\0"));

    let mut record = [text, &[LAST_RECORD]].concat();
    let key = LessSafeKey::new(UnboundKey::new(&AES_128_GCM, &key)?);
    key.seal_in_place_append_tag(nonce, Aad::empty(), &mut record)?;
    Ok([&salt[..], &RECORD_SIZE.to_be_bytes(), &[public_key.len() as u8], public_key, &record]
        .concat())
}

/// Derives up to 32 bytes with HKDF and SHA-256.
fn hkdf<const N: usize>(salt: &[u8], secret: &[u8], info: &[u8]) -> [u8; N] {
    let mac = |key, text: &[u8]| hmac::sign(&hmac::Key::new(HMAC_SHA256, key), text);
    let extracted = mac(salt, secret);
    let block = mac(extracted.as_ref(), &[info, &[1]].concat());
    *block.as_ref().first_chunk().expect("one block is enough")
}

#[cfg(test)]
mod tests {
    use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};

    use super::*;

    #[test]
    fn the_example_of_rfc_8291_gives_the_same_bytes() {
        let bytes = |text: &str| BASE64_URL_SAFE_NO_PAD.decode(text).unwrap();
        let browser = BrowserKeys {
            p256dh: bytes(
                "BCVxsr7N_eNgVRqvHtD0zTZsEc6-VV-JvLexhqUzORcxaOzi6-AYWXvTBHm4bjyPjs7Vd8pZGH6SRpkNtoIAiw4",
            ),
            auth: bytes("BTBZMqHH6r4Tts7J_aSIgg"),
        };
        let sealed = seal(
            b"When I grow up, I want to be a watermelon",
            &browser,
            &bytes(
                "BP4z9KsN6nGRTbVYI_c7VJSPQTBtkgcy27mlmlMoZIIgDll6e3vCYLocInmYWAmS6TlzAC8wEqKK6PBru3jl7A8",
            ),
            &bytes("kyrL1jIIOHEzg3sM2ZWRHDRB62YACZhhSlknJ672kSs"),
            bytes("DGv6ra1nlYgDCS1FRnbzlw").try_into().unwrap(),
        );
        let expected = "DGv6ra1nlYgDCS1FRnbzlwAAEABBBP4z9KsN6nGRTbVYI_c7VJSPQTBtkgcy27mlmlMoZIIgDll6e3vCYLoc\
            InmYWAmS6TlzAC8wEqKK6PBru3jl7A_yl95bQpu6cVPTpK4Mqgkf1CXztLVBSt2Ks3oZwbuwXPXLWyouBWLVWGNWQexSgSxsj_Qulcy4a-fN";
        assert_eq!(sealed.unwrap(), bytes(expected));
    }
}
