//! Exposes other people's implementations to Node. `load.ts` is the typed view of these exports.
//! A call with two results returns them joined, so that it crosses into JavaScript only once.

mod frodo;
mod ml_kem;
mod noise;

use wasm_bindgen::JsError;

/// For the error types that implement only `Debug`.
fn to_js(error: impl std::fmt::Debug) -> JsError {
    JsError::new(&format!("{error:?}"))
}
