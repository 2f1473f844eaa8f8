//! ML-KEM from libcrux.

use libcrux_ml_kem::{mlkem512, mlkem768, mlkem1024};
use wasm_bindgen::prelude::*;

/// Evaluates `$body` with `$set` naming the module of one parameter set.
macro_rules! with_set {
    ($size:expr, $set:ident => $body:expr) => {
        match $size {
            512 => {
                use mlkem512 as $set;
                $body
            }
            768 => {
                use mlkem768 as $set;
                $body
            }
            1024 => {
                use mlkem1024 as $set;
                $body
            }
            other => Err(JsError::new(&format!("There is no ML-KEM-{other}"))),
        }
    };
}

/// Returns the public key, then the secret key.
#[wasm_bindgen]
pub fn ml_kem_key_pair(size: u32, seed: &[u8]) -> Result<Vec<u8>, JsError> {
    with_set!(size, set => {
        let pair = set::generate_key_pair(seed.try_into()?);
        Ok([&pair.pk()[..], &pair.sk()[..]].concat())
    })
}

/// Checks the key as FIPS 203 requires. Returns the ciphertext, then the shared secret.
#[wasm_bindgen]
pub fn ml_kem_encapsulate(size: u32, public_key: &[u8], coins: &[u8]) -> Result<Vec<u8>, JsError> {
    with_set!(size, set => {
        let public_key = public_key.try_into()?;
        if !set::validate_public_key(&public_key) {
            return Err(JsError::new("The public key has an unreduced coefficient"));
        }
        let (ciphertext, secret) = set::encapsulate(&public_key, coins.try_into()?);
        Ok([ciphertext.as_ref(), &secret[..]].concat())
    })
}

#[wasm_bindgen]
pub fn ml_kem_decapsulate(size: u32, ciphertext: &[u8], key: &[u8]) -> Result<Vec<u8>, JsError> {
    with_set!(size, set => Ok(set::decapsulate(&key.try_into()?, &ciphertext.try_into()?).to_vec()))
}
