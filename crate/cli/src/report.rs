//! Tells the user what went wrong, and where.

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use engine::Error;

pub enum Failure {
    Engine(Error),
    Output(io::Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure::Engine(error)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Failure {
        Failure::Output(error)
    }
}

impl From<serde_json::Error> for Failure {
    fn from(error: serde_json::Error) -> Failure {
        Failure::Output(error.into())
    }
}

impl Failure {
    pub fn report(self) -> ExitCode {
        match self {
            // The reader has seen enough, as in `planscope trace … | head`.
            Failure::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                return ExitCode::SUCCESS;
            }
            Failure::Output(error) => eprintln!("error: cannot write the output: {error}"),
            Failure::Engine(error) => eprintln!("{}", render(&error)),
        }
        ExitCode::FAILURE
    }
}

fn render(error: &Error) -> String {
    let mut group = Group::with_title(Level::ERROR.primary_title(&error.message));
    if let Some(source) = &error.source
        && error.position().is_some()
        && source.text.get(error.span.range()).is_some()
    {
        let place = AnnotationKind::Primary.span(error.span.range());
        group = group.element(
            Snippet::source(&source.text)
                .path(&source.name)
                .annotation(place),
        );
    }
    if let Some(hint) = &error.hint {
        group = group.element(Level::HELP.message(hint));
    }
    let renderer = if io::stderr().is_terminal() {
        Renderer::styled()
    } else {
        Renderer::plain()
    };
    renderer.render(&[group])
}
