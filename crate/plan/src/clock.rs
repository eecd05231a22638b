//! The clocks. In WebAssembly the standard library has none, so they are the host's.

pub use host::*;

#[cfg(not(target_arch = "wasm32"))]
mod host {
    use std::sync::LazyLock;
    use std::time::{Instant, SystemTime, UNIX_EPOCH};

    /// Milliseconds from some fixed moment, for timing.
    pub fn now() -> f64 {
        static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);
        ORIGIN.elapsed().as_secs_f64() * 1e3
    }

    /// The date and time, in microseconds since 1970.
    pub fn timestamp() -> i64 {
        let since = SystemTime::now().duration_since(UNIX_EPOCH);
        since.map_or(0, |since| since.as_micros() as i64)
    }
}

#[cfg(target_arch = "wasm32")]
mod host {
    use web_sys::js_sys::{self, Date, Reflect};
    use web_sys::{Performance, wasm_bindgen::JsCast};

    thread_local! {
        /// Windows, workers and Node all have it, but on global objects of different classes.
        pub static PERFORMANCE: Performance = Reflect::get(&js_sys::global(), &"performance".into())
            .unwrap_or_default()
            .unchecked_into();
    }

    /// On the scale of the host's profiler.
    pub fn now() -> f64 {
        PERFORMANCE.with(Performance::now)
    }

    pub fn timestamp() -> i64 {
        Date::now() as i64 * 1000
    }
}
