//! ALTER. An action that could change a row or a name is read or refused; only the others are stepped over.

use plan::{Error, NumberingKind};
use sqlparser::ast::Ident;
use sqlparser::keywords::Keyword::{self, *};
use sqlparser::parser::Parser;
use sqlparser::tokenizer::Token;

use super::element::{column, default, element};
use super::types::type_name;
use super::{
    Action, Definition, Element, Flavor, Result, at_element_end, create, object_name, parse_word,
    refuse_next_statement, sequence, skip_item,
};

/// The first words of the actions that bear on owners, storage, replication and the like.
const HARMLESS: &[&str] = &[
    "owner",
    "set",
    "reset",
    "enable",
    "disable",
    "force",
    "no",
    "cluster",
    "replica",
    "validate",
    "check",
    "of",
    "not",
    "options",
    "engine",
    "comment",
    "default",
    "character",
    "charset",
    "collate",
    "convert",
    "algorithm",
    "lock",
    "row_format",
    "rebuild",
    "depends",
];

pub(super) fn table(parser: &mut Parser, flavor: Flavor, if_exists: bool) -> Result<Definition> {
    let is_only = parser.parse_keyword(ONLY);
    let name = object_name(parser)?;
    let mut actions = Vec::new();
    loop {
        action(parser, flavor, &mut actions)?;
        while !at_element_end(parser) {
            refuse_next_statement(parser)?;
            skip_item(parser);
        }
        if !parser.consume_token(&Token::Comma) {
            break;
        }
    }
    Ok(if actions.is_empty() {
        Definition::Skipped
    } else {
        Definition::Alter {
            name,
            if_exists,
            is_only,
            actions,
        }
    })
}

fn action(parser: &mut Parser, flavor: Flavor, actions: &mut Vec<Action>) -> Result<()> {
    let _ = parser.parse_keywords(&[WITH, CHECK]) || parser.parse_keyword(WITH);
    if parse_word(parser, "nocheck") {
        actions.push(Action::StopChecking);
        if !parser.peek_keyword(ADD) {
            return Ok(());
        }
    }
    if parser.parse_keyword(ADD) {
        let _ = parser.parse_keyword(COLUMN);
        let if_not_exists = parser.parse_keywords(&[IF, NOT, EXISTS]);
        let mut elements = Vec::new();
        element(parser, flavor, &mut elements)?;
        if !elements.is_empty() {
            actions.push(Action::Add {
                elements,
                if_not_exists,
            });
        }
    } else if parser.parse_keyword(DROP) {
        actions.push(drop(parser)?);
    } else if parser.parse_keyword(RENAME) {
        actions.push(rename(parser)?);
    } else if parser.parse_keywords(&[ALTER, CONSTRAINT]) || parser.parse_keywords(&[ALTER, INDEX])
    {
        return Ok(());
    } else if parser.parse_keyword(ALTER) {
        let _ = parser.parse_keyword(COLUMN);
        alter_column(parser, flavor, actions)?;
    } else if let Some(verb) = parser.parse_one_of_keywords(&[MODIFY, CHANGE]) {
        let _ = parser.parse_keyword(COLUMN);
        if verb == CHANGE {
            actions.push(Action::RenameColumn(
                parser.parse_identifier()?,
                parser.parse_identifier()?,
            ));
            parser.prev_token();
        }
        restate_column(parser, flavor, actions)?;
    } else if parser.parse_keywords(&[ATTACH, PARTITION]) {
        actions.push(Action::Attach(
            object_name(parser)?,
            create::bounds(parser)?,
        ));
    } else if parser.parse_keywords(&[DETACH, PARTITION]) {
        actions.push(Action::Detach(object_name(parser)?));
    } else if parser.parse_keywords(&[NO, INHERIT]) {
        actions.push(Action::Disinherit(object_name(parser)?));
    } else if parser.parse_keyword(INHERIT) {
        actions.push(Action::Inherit(object_name(parser)?));
    } else if parser.parse_keywords(&[SET, SCHEMA]) {
        actions.push(Action::SetSchema(parser.parse_identifier()?));
    } else if parser.parse_keyword(AUTO_INCREMENT) {
        actions.push(add(Element::NextNumber(sequence::number(parser)?)));
    } else if let Some(switch) = parser.parse_one_of_keywords(&[ENABLE, DISABLE]) {
        let is_enabled = switch == ENABLE && !parser.parse_keyword(REPLICA);
        let _ = parser.parse_keyword(ALWAYS);
        if parser.parse_one_of_keywords(&[TRIGGER, RULE]).is_some() {
            // Foreign keys are checked by triggers.
            if !is_enabled && parser.peek_keyword(ALL) {
                actions.push(Action::StopChecking);
            }
            let is_all = parser.parse_one_of_keywords(&[ALL, USER]).is_some();
            let name = if is_all {
                None
            } else {
                Some(parser.parse_identifier()?)
            };
            actions.push(Action::SwitchTrigger { name, is_enabled });
        }
    } else if !HARMLESS.iter().any(|word| parse_word(parser, word)) {
        return Err(Error::unsupported(format!(
            "ALTER TABLE … {}",
            parser.next_token().to_string().to_uppercase()
        ))
        .into());
    }
    Ok(())
}

fn add(element: Element) -> Action {
    Action::Add {
        elements: vec![element],
        if_not_exists: false,
    }
}

fn drop(parser: &mut Parser) -> Result<Action> {
    if parser.parse_keywords(&[PRIMARY, KEY]) {
        return Ok(Action::DropPrimaryKey);
    }
    if parser.parse_keyword(PARTITION) {
        return Err(Error::unsupported("ALTER TABLE … DROP PARTITION").into());
    }
    let is_constraint = parser.parse_keywords(&[FOREIGN, KEY]) || at_constraint(parser);
    let _ = parser.parse_keyword(COLUMN);
    let if_exists = parser.parse_keywords(&[IF, EXISTS]);
    let name = parser.parse_identifier()?;
    if is_constraint {
        return Ok(Action::DropConstraint(name));
    }
    Ok(Action::DropColumn {
        name,
        if_exists,
        cascades: parser.parse_keyword(CASCADE),
    })
}

/// Reads the word that announces a constraint or an index. `key` may also name a column.
fn at_constraint(parser: &mut Parser) -> bool {
    let has_name = matches!(&parser.peek_nth_token_ref(1).token, Token::Word(word) if ![TO, CASCADE].contains(&word.keyword));
    has_name
        && parser
            .parse_one_of_keywords(&[CONSTRAINT, INDEX, KEY, CHECK])
            .is_some()
}

fn rename(parser: &mut Parser) -> Result<Action> {
    if parser.parse_one_of_keywords(&[TO, AS]).is_some() {
        return Ok(Action::Rename(object_name(parser)?));
    }
    let is_constraint = at_constraint(parser);
    let _ = parser.parse_keyword(COLUMN);
    let old = parser.parse_identifier()?;
    if at_element_end(parser) {
        return Ok(Action::Rename(vec![old].into()));
    }
    parser.expect_keyword_is(TO)?;
    let new = parser.parse_identifier()?;
    Ok(if is_constraint {
        Action::RenameConstraint(old, new)
    } else {
        Action::RenameColumn(old, new)
    })
}

fn alter_column(parser: &mut Parser, flavor: Flavor, actions: &mut Vec<Action>) -> Result<()> {
    let name = parser.parse_identifier()?;
    if parser.parse_keywords(&[SET, DEFAULT]) {
        actions.push(add(default(parser, name)?));
    } else if parser.parse_keywords(&[DROP, DEFAULT]) {
        actions.push(add(Element::Default(name, None)));
    } else if parser.parse_keywords(&[SET, NOT, NULL]) {
        actions.push(add(Element::Nullable(name, false)));
    } else if parser.parse_keywords(&[DROP, NOT, NULL]) {
        actions.push(add(Element::Nullable(name, true)));
    } else if parser.parse_keywords(&[ADD, GENERATED]) {
        super::skip_until(parser, &[IDENTITY]);
        parser.expect_keyword_is(IDENTITY)?;
        actions.push(add(Element::Numbered(
            name,
            NumberingKind::Identity,
            sequence::identity_options(parser)?,
        )));
    } else if parser.parse_keyword(DROP) {
        actions.push(Action::MakePlain(name));
    } else if parser.parse_keyword(TYPE) || parser.parse_keywords(&[SET, DATA, TYPE]) {
        let ty = type_name(parser, flavor)?;
        let collation = if parser.parse_keyword(COLLATE) {
            Some(object_name(parser)?)
        } else {
            None
        };
        let using = if parser.parse_keyword(USING) {
            Some(Box::new(parser.parse_expr()?))
        } else {
            None
        };
        actions.push(Action::ChangeType {
            name: name.clone(),
            ty,
            using,
        });
        actions.extend(collation.map(|collation| add(Element::Collation(name, collation))));
    } else if parser.parse_keyword(SET) && parse_word(parser, "expression") {
        return Err(Error::unsupported("ALTER COLUMN … SET EXPRESSION").into());
    } else if parser
        .peek_one_of_keywords(&[
            RESTART, START, INCREMENT, MINVALUE, MAXVALUE, CYCLE, NO, GENERATED,
        ])
        .is_some()
    {
        actions.push(Action::AlterNumbering(name, sequence::options(parser)?));
    } else if !is_setting(parser, &name) {
        // SQL Server restates the type.
        parser.prev_token();
        restate_column(parser, flavor, actions)?;
    }
    Ok(())
}

/// Whether SET or RESET follows the column's name, for its storage or statistics.
fn is_setting(parser: &Parser, name: &Ident) -> bool {
    parser.get_current_token().span != name.span
        || parser.peek_one_of_keywords(&[RESET, OPTIONS]).is_some()
}

/// A column's whole definition, which takes the place of the one that it had.
fn restate_column(parser: &mut Parser, flavor: Flavor, actions: &mut Vec<Action>) -> Result<()> {
    let mut elements = Vec::new();
    column(parser, flavor, &mut elements)?;
    if let Element::Column { name, ty } = elements.remove(0) {
        elements.insert(0, Element::Nullable(name.clone(), true));
        if flavor != Flavor::SqlServer {
            elements.insert(0, Element::Default(name.clone(), None));
        }
        actions.push(Action::ChangeType {
            name,
            ty,
            using: None,
        });
    }
    actions.push(Action::Add {
        elements,
        if_not_exists: false,
    });
    Ok(())
}

/// Whether ALTER VIEW goes on to a new query, as in MySQL and SQL Server.
pub(super) fn restates_view(parser: &Parser) -> bool {
    let token = |n| &parser.peek_nth_token_ref(n).token;
    let after_name = if *token(1) == Token::Period { 3 } else { 1 };
    matches!(token(after_name), Token::LParen)
        || matches!(token(after_name), Token::Word(word) if word.keyword == AS)
}

/// ALTER INDEX, SCHEMA or SEQUENCE.
pub(super) fn other(parser: &mut Parser, object: Keyword) -> Result<Definition> {
    let name = object_name(parser)?;
    if parser.peek_keyword(OWNER) || parser.peek_keyword(OWNED) {
        return Ok(Definition::Skipped);
    }
    if object == SEQUENCE {
        return Ok(Definition::AlterSequence(name, sequence::options(parser)?));
    }
    if object == SCHEMA && parse_word(parser, "transfer") {
        return Err(Error::unsupported("ALTER SCHEMA … TRANSFER").into());
    }
    if !parser.parse_keywords(&[RENAME, TO]) {
        return Ok(Definition::Skipped);
    }
    let new = parser.parse_identifier()?;
    Ok(match object {
        INDEX => Definition::Indexes {
            names: vec![name],
            table: None,
            new_name: Some(new),
        },
        _ => Definition::RenameSchema(crate::names::last(&name).clone(), new),
    })
}
