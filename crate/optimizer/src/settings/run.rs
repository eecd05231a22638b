use plan::{DataType, Result, Session, Value};
use serde_json::Value as Json;

use super::{SettingType, SettingValue, settings};

settings!(RunSettings {
    /// The time that now() and current_date give, such as 2025-01-31 12:00. Without one, it is the real time.
    "run.clock" => clock: Option<Instant> = None,
    /// The seed of random() and gen_random_uuid().
    "run.seed" => seed: u64 = 0,
});

/// Microseconds since 1970.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Instant(i64);

impl SettingValue for Instant {
    fn ty() -> SettingType {
        SettingType::Text
    }

    fn read(json: &Json) -> Result<Instant> {
        let timestamp = Value::read(&String::read(json)?, DataType::TIMESTAMP_TZ)?;
        Ok(Instant(timestamp.as_timestamp().unwrap_or_default()))
    }

    fn write(&self) -> Json {
        Value::TimestampTz(self.0).to_string().into()
    }
}

impl RunSettings {
    /// The session under these settings. It keeps its count of statements.
    pub fn applied_to(&self, session: Session) -> Session {
        Session {
            clock: self.clock.map(|instant| instant.0),
            seed: self.seed,
            ..session
        }
    }
}
