//! An error on its way to JavaScript.

use sconce::Error;
use serde_json::json;
use wasm_bindgen::JsValue;

/// It is thrown as JSON text.
pub struct Failure(Error);

impl<E: Into<Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self(error.into())
    }
}

impl From<Failure> for JsValue {
    fn from(Failure(error): Failure) -> Self {
        let is_too_large =
            error.diagnostics().iter().any(|it| it.cause.ends_with("past the limit on memory"));
        let (message, errors) = (error.to_string(), error.diagnostics());
        json!({ "message": message, "errors": errors, "tooLarge": is_too_large }).to_string().into()
    }
}
