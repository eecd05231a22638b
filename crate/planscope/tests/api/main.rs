mod documented;
mod golden;
mod pipeline;
mod rules;
mod support;
