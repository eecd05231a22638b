//! ALTER. An action that could change a row or a name is read or refused; only the others are stepped over.

use plan::NumberingKind::Identity;
use sqlparser::ast::Ident;
use sqlparser::keywords::Keyword::{self, *};
use sqlparser::parser::Parser;
use sqlparser::tokenizer::Token;

use super::element::{column, default, element};
use super::types::type_name;
use super::{
    Action, Definition, Element, Flavor, Result, at_any, at_element_end, create, name_after,
    object_name, parse_any, parse_word, refuse_next_statement, sequence, skip_item, unsupported,
};
use crate::names::Words;
use crate::syntax::words::Ahead;

/// The first words of the actions that bear on owners, storage, replication and the like.
const HARMLESS: Words = Words(
    "owner set reset enable disable force no cluster replica validate check of not options \
     engine comment default character charset collate convert algorithm lock row_format rebuild \
     depends",
);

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
    if actions.is_empty() {
        return Ok(Definition::Skipped);
    }
    Ok(Definition::Alter {
        name,
        if_exists,
        is_only,
        actions,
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
            let (old, new) = (parser.parse_identifier()?, parser.parse_identifier()?);
            actions.push(Action::RenameColumn(old, new));
            parser.prev_token();
        }
        restate_column(parser, flavor, actions)?;
    } else if parser.parse_keywords(&[ATTACH, PARTITION]) {
        let partition = object_name(parser)?;
        actions.push(Action::Attach(partition, create::bounds(parser)?));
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
        if parse_any(parser, &[TRIGGER, RULE]) {
            // Foreign keys are checked by triggers.
            if !is_enabled && parser.peek_keyword(ALL) {
                actions.push(Action::StopChecking);
            }
            let mut name = None;
            if !parse_any(parser, &[ALL, USER]) {
                name = Some(parser.parse_identifier()?);
            }
            actions.push(Action::SwitchTrigger { name, is_enabled });
        } else if parser.parse_keyword(ROW) {
            actions.push(Action::SwitchRowSecurity(is_enabled));
        }
    } else if !HARMLESS.iter().any(|word| parse_word(parser, word)) {
        let verb = parser.next_token().to_string().to_uppercase();
        return unsupported(format!("ALTER TABLE … {verb}"));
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
        return unsupported("ALTER TABLE … DROP PARTITION");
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
    let has_name =
        matches!(parser.token(1), Token::Word(_)) && !matches!(parser.keyword(1), TO | CASCADE);
    has_name && parse_any(parser, &[CONSTRAINT, INDEX, KEY, CHECK])
}

fn rename(parser: &mut Parser) -> Result<Action> {
    if parse_any(parser, &[TO, AS]) {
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
        actions.push(add(sequence::identity(parser, name, Identity)?));
    } else if parser.parse_keyword(DROP) {
        actions.push(Action::MakePlain(name));
    } else if parser.parse_keyword(TYPE) || parser.parse_keywords(&[SET, DATA, TYPE]) {
        let ty = type_name(parser, flavor)?;
        let collation = name_after(parser, COLLATE)?;
        let mut using = None;
        if parser.parse_keyword(USING) {
            using = Some(Box::new(parser.parse_expr()?));
        }
        actions.push(Action::ChangeType {
            name: name.clone(),
            ty,
            using,
        });
        actions.extend(collation.map(|collation| add(Element::Collation(name, collation))));
    } else if parser.parse_keyword(SET) && parse_word(parser, "expression") {
        return unsupported("ALTER COLUMN … SET EXPRESSION");
    } else if at_any(parser, &[RESTART, START, INCREMENT, MINVALUE, MAXVALUE])
        || at_any(parser, &[CYCLE, NO, GENERATED])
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
    parser.get_current_token().span != name.span || at_any(parser, &[RESET, OPTIONS])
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
    let after_name = if *parser.token(1) == Token::Period {
        3
    } else {
        1
    };
    *parser.token(after_name) == Token::LParen || parser.keyword(after_name) == AS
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
        return unsupported("ALTER SCHEMA … TRANSFER");
    }
    if object == INDEX && parser.parse_keywords(&[ATTACH, PARTITION]) {
        let part = object_name(parser)?;
        return Ok(Definition::AttachIndex { whole: name, part });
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
