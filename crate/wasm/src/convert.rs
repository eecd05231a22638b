//! Values and errors across the boundary.
//!
//! A value is first made a [`Json`], and `serde-wasm-bindgen` carries that. So it is what the command line would print:
//! `null` for `None` and for a number that is not finite, and an object for a map. An unknown key is refused as it
//! is in a file, where the library alone would not read it.
//!
//! From about a kilobyte on, one JSON text crosses in half to two thirds of the time that building the object a
//! field at a time takes, and comes back in two fifths. Bulk replies and arguments therefore go as text.

use engine::{Error, Scenario};
use js_sys::Reflect;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;
use views::diagnostic::Diagnostic;
use wasm_bindgen::prelude::*;

pub type JsResult<T = JsValue> = Result<T, Thrown>;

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

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "T.Scenario | string")]
    pub type JsScenario;
    #[wasm_bindgen(typescript_type = "T.CsvOptions")]
    pub type JsCsvOptions;
    #[wasm_bindgen(typescript_type = "T.PairFilter")]
    pub type JsPairFilter;
    #[wasm_bindgen(typescript_type = "T.MemoListing")]
    pub type JsMemoListing;
}

pub fn to_js(value: &(impl Serialize + ?Sized)) -> JsResult {
    json_to_js(serde_json::to_value(value).map_err(internal)?)
}

fn json_to_js(json: Json) -> JsResult {
    match json.serialize(&serde_wasm_bindgen::Serializer::json_compatible()) {
        Ok(value) => Ok(value),
        // It refuses an integer beyond 2⁵³, which JSON rounds.
        Err(_) => bulk_to_js(&json),
    }
}

pub fn bulk_to_js(value: &(impl Serialize + ?Sized)) -> JsResult {
    let text = serde_json::to_string(value).map_err(internal)?;
    Ok(js_sys::JSON::parse(&text)?)
}

fn internal(error: serde_json::Error) -> Error {
    Error::internal(error.to_string())
}

/// `name` is what an error calls the argument.
pub fn from_js<T: DeserializeOwned>(name: &str, value: &JsValue) -> JsResult<T> {
    Ok(io::json::from_value(name, json_from_js(name, value)?)?)
}

fn json_from_js(name: &str, value: &JsValue) -> JsResult<Json> {
    let Ok(mut json) = serde_wasm_bindgen::from_value(value.clone()) else {
        return Err(Error::input(format!("{name} must be plain data")).into());
    };
    drop_undefined(&mut json, value);
    Ok(json)
}

/// The library reads `undefined` as `null`, but a key that is set to it is meant to be absent.
fn drop_undefined(json: &mut Json, value: &JsValue) {
    match json {
        Json::Object(members) => members.retain(|key, member| {
            let given = Reflect::get(value, &key.into()).unwrap_or_default();
            drop_undefined(member, &given);
            !given.is_undefined()
        }),
        Json::Array(items) => {
            for (at, item) in (0..).zip(items) {
                drop_undefined(item, &Reflect::get_u32(value, at).unwrap_or_default());
            }
        }
        _ => {}
    }
}

pub fn bulk_from_js<T: DeserializeOwned>(name: &str, value: &JsValue) -> JsResult<T> {
    Ok(io::json::read(name, &stringify(value)?)?)
}

/// A scenario is an object, or the text of its file. It may be large, and one reader serves both.
pub fn scenario(value: &JsValue) -> JsResult<Scenario> {
    let text = value.as_string().map_or_else(|| stringify(value), Ok)?;
    Ok(Scenario::from_json("scenario", &text)?)
}

fn stringify(value: &JsValue) -> JsResult<String> {
    let text = js_sys::JSON::stringify(value)?.as_string();
    Ok(text.unwrap_or_else(|| "null".into()))
}

/// JavaScript would wrap a negative or fractional number into a valid `usize`.
pub fn index(number: f64) -> JsResult<usize> {
    if number < 0.0 || number.fract() != 0.0 {
        let message = format!("expected a whole number of at least 0, found {number}");
        return Err(Error::input(message).into());
    }
    Ok(number as usize)
}
