mod documented;
mod estimator;
mod golden;
mod pipeline;
mod rules;
mod support;
