//! Messages between the page and the worker, as postcard bytes.
//!
//! Both ends are one program, so a message cannot be malformed.

use js_sys::Uint8Array;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub fn encode(message: &impl Serialize) -> Uint8Array {
    let bytes = postcard::to_allocvec(message).expect("postcard can write every message");
    Uint8Array::from(bytes.as_slice())
}

pub fn decode<T: DeserializeOwned>(bytes: &Uint8Array) -> T {
    postcard::from_bytes(&bytes.to_vec()).expect("the page and the worker agree on messages")
}
