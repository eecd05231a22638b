//! Values and errors across the boundary.

use engine::{Error, Scenario};
use serde::Serialize;
use serde::de::DeserializeOwned;
use views::diagnostic::Diagnostic;
use wasm_bindgen::prelude::*;

pub type Outcome<T = JsValue> = Result<T, Thrown>;

/// What a method throws. `?` makes one from an error of the engine.
pub struct Thrown(JsValue);

impl From<Error> for Thrown {
    fn from(error: Error) -> Thrown {
        let thrown = js_sys::Error::new(&error.to_string());
        thrown.set_name("PlanscopeError");
        if let Ok(fields) = to_js(&Diagnostic::from(&error)) {
            js_sys::Object::assign(&thrown, fields.unchecked_ref());
        }
        Thrown(thrown.into())
    }
}

impl From<JsValue> for Thrown {
    fn from(thrown: JsValue) -> Thrown {
        Thrown(thrown)
    }
}

impl From<Thrown> for JsValue {
    fn from(thrown: Thrown) -> JsValue {
        thrown.0
    }
}

/// One text crosses the boundary far faster than an object built a field at a time.
pub fn to_js(value: &(impl Serialize + ?Sized)) -> Outcome {
    let text = serde_json::to_string(value).map_err(|error| Error::internal(error.to_string()))?;
    Ok(js_sys::JSON::parse(&text)?)
}

/// Goes through JSON text, so that an unknown key is refused as it is in a file.
pub fn from_js<T: DeserializeOwned>(name: &str, value: &JsValue) -> Outcome<T> {
    Ok(engine::json::read(name, &stringify(value)?)?)
}

/// A scenario is an object, or the text of its file.
pub fn scenario(value: &JsValue) -> Outcome<Scenario> {
    let text = value.as_string().map_or_else(|| stringify(value), Ok)?;
    Ok(Scenario::from_json("scenario", &text)?)
}

fn stringify(value: &JsValue) -> Outcome<String> {
    Ok(js_sys::JSON::stringify(value)?
        .as_string()
        .unwrap_or_else(|| "null".into()))
}

/// JavaScript would wrap a negative or fractional number into a valid `usize`.
pub fn index(number: f64) -> Outcome<usize> {
    if number < 0.0 || number.fract() != 0.0 {
        return Err(Error::input(format!(
            "expected a whole number of at least 0, found {number}"
        ))
        .into());
    }
    Ok(number as usize)
}
