//! One party of a PQNoise connection, from clatter.

use crate::to_js;
use clatter::bytearray::ByteArray;
use clatter::constants::MAX_MESSAGE_LEN;
use clatter::crypto::cipher::AesGcm;
use clatter::crypto::hash::{Sha256, Sha512};
use clatter::crypto::kem::rust_crypto_ml_kem::{MlKem512, MlKem768};
use clatter::handshakepattern::{self as patterns, HandshakePattern};
use clatter::traits::{Hash, Kem};
use clatter::transportstate::TransportState;
use clatter::{Handshaker, KeyPair, PqHandshake};
use wasm_bindgen::prelude::*;

type Bytes = Result<Vec<u8>, JsError>;

/// Hides the suite's types, and whether the handshake is over.
trait Party {
    fn write(&mut self, payload: &[u8]) -> Bytes;
    fn read(&mut self, message: &[u8]) -> Bytes;
    fn rekey(&mut self, sending: bool) -> Result<(), JsError>;
    fn handshake_hash(&self) -> Option<Vec<u8>>;
    fn peer_public_key(&self) -> Option<Vec<u8>>;
}

struct Suite<Ephemeral: Kem, H: Hash> {
    handshake: Option<PqHandshake<Ephemeral, MlKem768, AesGcm, H>>,
    transport: Option<TransportState<AesGcm, H>>,
    peer_public_key: Option<Vec<u8>>,
}

impl<Ephemeral: Kem, H: Hash> Suite<Ephemeral, H> {
    fn step(&mut self, writing: bool, input: &[u8]) -> Bytes {
        let mut output = vec![0; MAX_MESSAGE_LEN];
        let length = match (&mut self.handshake, &mut self.transport, writing) {
            (Some(state), _, true) => state.write_message(input, &mut output).map_err(to_js),
            (Some(state), _, false) => state.read_message(input, &mut output).map_err(to_js),
            (_, Some(state), true) => state.send(input, &mut output).map_err(to_js),
            (_, Some(state), false) => state.receive(input, &mut output).map_err(to_js),
            _ => Err(JsError::new("The handshake failed")),
        }?;
        if let Some(done) = self.handshake.take_if(|state| state.is_finished()) {
            self.peer_public_key = done.get_remote_static().map(|key| key.as_slice().to_vec());
            self.transport = Some(done.finalize().map_err(to_js)?);
        }
        output.truncate(length);
        Ok(output)
    }
}

impl<Ephemeral: Kem, H: Hash> Party for Suite<Ephemeral, H> {
    fn write(&mut self, payload: &[u8]) -> Bytes {
        self.step(true, payload)
    }

    fn read(&mut self, message: &[u8]) -> Bytes {
        self.step(false, message)
    }

    fn rekey(&mut self, sending: bool) -> Result<(), JsError> {
        match (&mut self.transport, sending) {
            (Some(state), true) => state.rekey_sender().map_err(to_js),
            (Some(state), false) => state.rekey_receiver().map_err(to_js),
            (None, _) => Err(JsError::new("The handshake is not over")),
        }
    }

    fn handshake_hash(&self) -> Option<Vec<u8>> {
        let hash = self.transport.as_ref()?.get_handshake_hash();
        Some(hash.as_slice().to_vec())
    }

    fn peer_public_key(&self) -> Option<Vec<u8>> {
        self.peer_public_key.clone()
    }
}

fn pattern_named(name: &str) -> Result<HandshakePattern, JsError> {
    Ok(match name {
        "pqNN" => patterns::noise_pqnn(),
        "pqNK" => patterns::noise_pqnk(),
        "pqXX" => patterns::noise_pqxx(),
        "pqNNpsk2" => patterns::noise_pqnn_psk2(),
        "pqNKpsk2" => patterns::noise_pqnk_psk2(),
        "pqXXpsk3" => patterns::noise_pqxx_psk3(),
        _ => return Err(JsError::new(&format!("Unknown pattern {name}"))),
    })
}

/// Gathers a party's settings. Static keys are always ML-KEM-768.
#[wasm_bindgen]
pub struct NoiseBuilder {
    keys: KeyPair<<MlKem768 as Kem>::PubKey, <MlKem768 as Kem>::SecretKey>,
    prologue: Vec<u8>,
    psk: Option<Vec<u8>>,
    peer_public_key: Option<Vec<u8>>,
}

impl NoiseBuilder {
    fn start<Ephemeral: Kem + 'static, H: Hash + 'static>(
        &self,
        pattern: &str,
        initiator: bool,
    ) -> Result<NoiseParty, JsError> {
        let mut handshake = PqHandshake::<Ephemeral, MlKem768, AesGcm, H>::new(
            pattern_named(pattern)?,
            &self.prologue,
            initiator,
            Some(self.keys.clone()),
            None,
            self.peer_public_key.as_deref().map(ByteArray::from_slice),
            None,
        )
        .map_err(to_js)?;
        if let Some(psk) = &self.psk {
            handshake.push_psk(psk);
        }
        Ok(NoiseParty(Box::new(Suite {
            handshake: Some(handshake),
            transport: None,
            peer_public_key: None,
        })))
    }
}

#[wasm_bindgen]
impl NoiseBuilder {
    /// Makes a fresh static key pair.
    #[wasm_bindgen(constructor)]
    pub fn new(prologue: Vec<u8>, psk: Option<Vec<u8>>) -> Result<NoiseBuilder, JsError> {
        Ok(NoiseBuilder {
            keys: MlKem768::genkey().map_err(to_js)?,
            prologue,
            psk,
            peer_public_key: None,
        })
    }

    pub fn public_key(&self) -> Vec<u8> {
        self.keys.public.as_slice().to_vec()
    }

    pub fn pin_peer(&mut self, public_key: Vec<u8>) {
        self.peer_public_key = Some(public_key);
    }

    pub fn build(&self, protocol_name: &str, initiator: bool) -> Result<NoiseParty, JsError> {
        match protocol_name.split('_').collect::<Vec<_>>()[..] {
            ["Noise", pattern, "MLKEM768", "AESGCM", "SHA256"] => {
                self.start::<MlKem768, Sha256>(pattern, initiator)
            }
            ["Noise", pattern, "MLKEM768", "AESGCM", "SHA512"] => {
                self.start::<MlKem768, Sha512>(pattern, initiator)
            }
            ["Noise", pattern, "MLKEM512+MLKEM768", "AESGCM", "SHA256"] => {
                self.start::<MlKem512, Sha256>(pattern, initiator)
            }
            _ => Err(JsError::new(&format!("{protocol_name} is not built in"))),
        }
    }
}

#[wasm_bindgen]
pub struct NoiseParty(Box<dyn Party>);

#[wasm_bindgen]
impl NoiseParty {
    /// The next handshake message or, after the last one, a transport message.
    pub fn write(&mut self, payload: &[u8]) -> Bytes {
        self.0.write(payload)
    }

    pub fn read(&mut self, message: &[u8]) -> Bytes {
        self.0.read(message)
    }

    pub fn rekey(&mut self, sending: bool) -> Result<(), JsError> {
        self.0.rekey(sending)
    }

    /// Absent until the handshake is over.
    pub fn handshake_hash(&self) -> Option<Vec<u8>> {
        self.0.handshake_hash()
    }

    pub fn peer_public_key(&self) -> Option<Vec<u8>> {
        self.0.peer_public_key()
    }
}
