//! Checks signatures for `jsonwebtoken` with `ring`, which TLS needs anyway.
//!
//! Either provider that comes with `jsonwebtoken` would add a second cryptography library to the build.

use jsonwebtoken::crypto::{CryptoProvider, JwtVerifier, KeyUtils};
use jsonwebtoken::errors::{ErrorKind, Result};
use jsonwebtoken::{Algorithm, AlgorithmFamily, DecodingKey};
use ring::hmac;

static RING_PROVIDER: CryptoProvider = CryptoProvider {
    verifier_factory: new_hs256_verifier,
    // The server signs no JWTs.
    signer_factory: |_, _| Err(ErrorKind::InvalidAlgorithm.into()),
    key_utils: KeyUtils::new_unimplemented(),
};

/// Registers the signature checker. Call this before decoding any JWT. Repeated calls do nothing.
pub(super) fn install() {
    RING_PROVIDER.install_default().ok();
}

fn new_hs256_verifier(algorithm: &Algorithm, key: &DecodingKey) -> Result<Box<dyn JwtVerifier>> {
    match (algorithm, key.family()) {
        (Algorithm::HS256, AlgorithmFamily::Hmac) => {
            Ok(Box::new(Hs256Verifier(hmac::Key::new(hmac::HMAC_SHA256, key.try_get_as_bytes()?))))
        }
        _ => Err(ErrorKind::InvalidAlgorithm.into()),
    }
}

struct Hs256Verifier(hmac::Key);

impl signature::Verifier<Vec<u8>> for Hs256Verifier {
    fn verify(&self, message: &[u8], signature: &Vec<u8>) -> signature::Result<()> {
        hmac::verify(&self.0, message, signature).map_err(|_| signature::Error::new())
    }
}

impl JwtVerifier for Hs256Verifier {
    fn algorithm(&self) -> Algorithm {
        Algorithm::HS256
    }
}
