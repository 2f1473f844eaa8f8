//! FrodoKEM and eFrodoKEM from the crate frodo-kem.

use core::convert::Infallible;
use frodo_kem::Algorithm;
use rand_core::{TryCryptoRng, TryRng};
use wasm_bindgen::prelude::*;

/// Hands out the caller's bytes where the crate asks for random ones.
struct Given<'a>(&'a [u8]);

impl TryRng for Given<'_> {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        rand_core::utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        rand_core::utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, target: &mut [u8]) -> Result<(), Infallible> {
        let (drawn, rest) = self.0.split_at(target.len());
        target.copy_from_slice(drawn);
        self.0 = rest;
        Ok(())
    }
}

impl TryCryptoRng for Given<'_> {}

#[wasm_bindgen]
pub struct Frodo(Algorithm);

#[wasm_bindgen]
impl Frodo {
    #[wasm_bindgen(constructor)]
    pub fn new(name: &str) -> Result<Frodo, JsError> {
        Ok(Frodo(name.parse()?))
    }

    /// Returns the public key, then the secret key.
    pub fn key_pair(&self, seed: &[u8]) -> Vec<u8> {
        let (public_key, secret_key) = self.0.generate_keypair(&mut Given(seed));
        [public_key.value(), secret_key.value()].concat()
    }

    /// Returns the ciphertext, then the shared secret.
    pub fn encapsulate(&self, public_key: &[u8], coins: &[u8]) -> Result<Vec<u8>, JsError> {
        let public_key = self.0.encryption_key_from_bytes(public_key)?;
        let (ciphertext, secret) = public_key.encapsulate_with_rng(&mut Given(coins))?;
        Ok([ciphertext.value(), secret.value()].concat())
    }

    pub fn decapsulate(&self, ciphertext: &[u8], secret_key: &[u8]) -> Result<Vec<u8>, JsError> {
        let secret_key = self.0.decryption_key_from_bytes(secret_key)?;
        let ciphertext = self.0.ciphertext_from_bytes(ciphertext)?;
        let (secret, _) = self.0.decapsulate(&secret_key, &ciphertext)?;
        Ok(secret.value().to_vec())
    }
}
